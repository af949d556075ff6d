"""What Chinese text needs: it has no italics and no spaces, and some of its signs may not start or end a line."""

import re
from collections.abc import Callable

from workbook.render.layout.view import Line, Run, Text

_HAN = "\u2e80-\u2fdf\u3040-\u9fff\uf900-\ufaff"
WIDE = f"{_HAN}\u3000-\u303f\uff00-\uffef"
_OPENING, _CLOSING = "（《〈【「『“‘", "，。、；：？！）》〉】」』”’"
_WORD = rf"[{_OPENING}(\[]*(?:[{WIDE}]|[^ {WIDE}]+)[{_CLOSING})\],.;:]* *| +"


def has_han(text: str) -> bool:
    return not text.isascii() and bool(re.search(f"[{_HAN}]", text))


def has_wide(text: str) -> bool:
    """Counts full-width punctuation too."""
    return not text.isascii() and bool(re.search(f"[{WIDE}]", text))


def words(text: str) -> list[str]:
    """Splits text at each place where a line may end. A word keeps the spaces after it."""
    return re.findall(_WORD, text)


def closes(text: str) -> bool:
    """Tells whether text starts with a sign that may not start a line."""
    return text.startswith((*_CLOSING, *"),.;:"))


def with_chinese_spacing(line: Line, spell: Callable[[Run], str], space: str) -> str:
    """Writes each run of a line with `spell`, and puts `space` wherever maths or code touches a Chinese character."""
    if len(line.runs) == 1 or not has_han("".join([run.text for run in line.runs if type(run) is Text])):
        return "".join(map(spell, line.runs))
    pieces = []
    for index, run in enumerate(line.runs):
        if index and (_touches(line.runs[index - 1], -1, run) or _touches(run, 0, line.runs[index - 1])):
            pieces.append(space)
        pieces.append(spell(run))
    return "".join(pieces)


def _touches(run: Run, edge: int, other: Run) -> bool:
    stands_apart = not isinstance(other, Text) or other.style == "code"
    return stands_apart and isinstance(run, Text) and bool(run.text) and has_han(run.text[edge])


def without_italics(line: Line) -> Line:
    """Emphasises a line of Chinese in bold, because a slanted character is a distortion."""
    if not any(isinstance(run, Text) and "italic" in run.style and has_han(run.text) for run in line.runs):
        return line
    return Line(
        tuple(Text(run.text, "bold") if isinstance(run, Text) and "italic" in run.style else run for run in line.runs)
    )
