"""The words of prose that change how maths is read. They are data, in this folder's TOML files.

Each wording is a regular expression in lower case, which matches in any. In one, # stands for a number, in digits or as
a word of [numbers], and <name> for any wording of [name]. A word that ordinary prose also uses is no cue by itself: its
wording ties it to a statement, or the maths must agree.
"""

import re
from functools import cache
from pathlib import Path
from typing import Any

from workbook.maths.expr import Span

_LONGEST_NUMBER = 30
_BLOCK = 400
_LONGEST_WORDING = 60
_REFERENCE = r"<([a-z-]+)>"


class Cues:
    """Finds the cues in one text. Each block is searched once for a cue, however many statements ask about it."""

    def __init__(self, text: str) -> None:
        self.text = text
        self._blocks: dict[tuple[str, int], list[tuple[int, re.Match[str]]]] = {}

    def found(self, name: str, span: Span) -> list[re.Match[str]]:
        """Returns the wordings that start within the span."""
        start, end = span
        blocks = range(start - start % _BLOCK, end, _BLOCK)
        return [found for block in blocks for at, found in self._in_block(name, block) if start <= at < end]

    def numbers(self, name: str, span: Span) -> list[int]:
        """Returns the number that each wording gives, such as the 7 of "modulo seven"."""
        words = (next(filter(None, found.groups()), "") for found in self.found(name, span))
        known = table("numbers") | table(name).get("implied", {})
        return list(dict.fromkeys(int(word) if word.isdigit() else known[word] for word in words if word))

    def _in_block(self, name: str, block: int) -> list[tuple[int, re.Match[str]]]:
        if (wordings := self._blocks.get((name, block))) is None:
            first = max(0, block - _LONGEST_WORDING)
            lowered = self.text[first : block + _BLOCK + _LONGEST_WORDING].lower()
            placed = ((first + found.start(), found) for found in cue(name, re.NOFLAG).finditer(lowered))
            wordings = self._blocks[name, block] = [pair for pair in placed if block <= pair[0] < block + _BLOCK]
        return wordings


@cache
def cue(name: str, flags: int = re.IGNORECASE) -> re.Pattern[str]:
    """Returns a pattern for any wording of a cue, in any language.

    A search is several times as quick with no flag, in text that has been put in lower case.
    """
    wordings = table(name)
    english = [rf"(?<![a-z])(?:{_any_of(name, 'en')})(?![a-z])"] if "en" in wordings else []
    pattern = "|".join([*english, *(_any_of(name, key) for key in ("zh", "symbols") if key in wordings)])
    number = "|".join([rf"\d{{1,{_LONGEST_NUMBER}}}", *sorted(table("numbers"), key=len, reverse=True)])
    return re.compile(pattern.replace("#", f"({number})"), flags)


def _any_of(name: str, language: str) -> str:
    return re.sub(_REFERENCE, lambda part: f"(?:{_any_of(part[1], language)})", "|".join(table(name)[language]))


def table(name: str) -> dict[str, Any]:
    return _tables()[name]


@cache
def _tables() -> dict[str, dict[str, Any]]:
    import tomllib

    files = sorted(Path(__file__).parent.glob("*.toml"))
    return tomllib.loads("\n".join(file.read_text(encoding="utf-8") for file in files))
