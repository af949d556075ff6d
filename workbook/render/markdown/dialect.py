"""Writes text and maths as Markdown that GitHub and Jupyter both display."""

import re
from base64 import b64encode
from itertools import groupby
from typing import TypeGuard

from markupsafe import Markup

from workbook.frozen import replace
from workbook.render.dialect import Dialect
from workbook.render.figures.pictures import drawn
from workbook.render.layout.alignment import aligned_rows, within_maths
from workbook.render.layout.chinese import has_wide
from workbook.render.layout.view import GAP, TIE, Aligned, Line, Maths, Picture, Run, Text
from workbook.render.markdown.github_maths import displayed_maths, has_rows, inline_maths

# An escaped `[` would open maths, and with every `]` escaped it cannot open a link.
_SPECIAL = re.compile(r"[\\`*_\]<>#|~$]|&(?=#?\w+;)")
_WORDS = re.compile(r"\w.*\w[.:]?(?=\s|$)|\w.*\w|\w")
_STYLES = {"plain": "", "bold": "**", "italic": "*", "bold-italic": "***"}
# After a display, a stop would stand at the start of a line.
_STRANDED = re.compile(r"^(?:[.,;:](?!\S)|[。，、；：])")
_BARE_BAR = re.compile(r"(?<!\\)\|")
_OPENS_A_LIST = re.compile(r"^(\d*)((?<=\d)[.)]|(?<!\d)[-+])(?= )")


class Markdown(Dialect):
    """`up` is put before the path of each figure, and is `../` for a page in a subfolder."""

    folder = "md"

    def __init__(self, up: str = "") -> None:
        super().__init__()
        self._up = up

    def attached(self, picture: Picture, folder: str) -> Markup:
        return Markup(self._up + super().attached(picture, folder))

    def line(self, line: Line) -> str:
        text, after_maths = "", False
        for run in line.runs:
            spelled = self.run(run)
            # GitHub sees maths only after a space or a bracket, and not before a letter or a Chinese sign.
            opens_badly = isinstance(run, Maths) and text[-1:] not in ("", " ", "(")
            closes_badly = after_maths and (spelled[:1].isalnum() or has_wide(spelled[:1]) or spelled[:1] == "*")
            text += " " * (opens_badly or closes_badly) + spelled
            after_maths = isinstance(run, Maths)
        return text.strip()

    def text(self, run: Text) -> str:
        if run.style == "code":
            ticks = _ticks(run.text, 1)
            return ticks + (f" {run.text} " if "`" in run.text else run.text) + ticks
        text = _SPECIAL.sub(r"\\\g<0>", run.text.replace(TIE, " ").replace(GAP, " "))
        if mark := _STYLES[run.style]:
            text = _WORDS.sub(rf"{mark}\g<0>{mark}", text)
        # GitHub pairs up even escaped dollars, unless they are in elements of their own.
        return text.replace(r"\$", r"<span>\$</span>") if text.count("$") > 1 else text

    def maths(self, run: Maths) -> str:
        return inline_maths(run.latex)

    def own_maths(self, latex: str, *, displayed: bool) -> str:
        return displayed_maths(latex) if displayed else inline_maths(latex)

    def prose(self, line: Line) -> Markup:
        """Displays each matrix, since along a line no way of ending its rows suits both GitHub and pandoc."""
        blocks: list[str] = []
        for are_matrices, group in groupby(line.runs, _has_rows):
            runs = list(group)
            if are_matrices:
                blocks += (self.run(run, displayed=True) for run in runs)
                continue
            if blocks and isinstance(first := runs[0], Text) and first.style != "code":
                runs[0] = replace(first, text=_STRANDED.sub("", first.text))
            blocks.append(self.paragraph(Line(tuple(runs))))
        return Markup("\n\n".join(filter(None, blocks)))

    def paragraph(self, line: Line) -> Markup:
        return Markup(_OPENS_A_LIST.sub(r"\1\\\2", self.line(line)))

    def cell(self, line: Line) -> Markup:
        # A bar ends a cell even inside code. In maths, only an array's rule is left as one, and it can be dashed.
        runs = (Text(run.text.replace("|", r"\|"), "code") if _is_code(run) else run for run in line.runs)
        return Markup(_BARE_BAR.sub(":", self.line(Line(tuple(runs)))))

    def code(self, text: str) -> str:
        fence = _ticks(text, 3)
        return f"{fence}python\n{text}\n{fence}"

    def alt(self, picture: Picture) -> str:
        # A `[` that nothing closes would keep the image from being one.
        return picture.alt.replace("[", "(").replace("]", ")")

    def embedded(self, picture: Picture) -> Markup:
        return Markup(f"data:image/png;base64,{b64encode(drawn(picture, 'png')).decode()}")

    def display(self, block: Aligned) -> str:
        if len(block.rows) == 1 and not block.rows[0].reason:
            return displayed_maths(f"{block.rows[0].left} {block.rows[0].right}")
        return displayed_maths(f"\\begin{{aligned}}\n{aligned_rows(block, within_maths)}\n\\end{{aligned}}")


def _has_rows(run: Run) -> bool:
    return isinstance(run, Maths) and has_rows(run.latex)


def _is_code(run: Run) -> TypeGuard[Text]:
    return isinstance(run, Text) and run.style == "code"


def _ticks(code: str, least: int) -> str:
    return max(["`" * (least - 1), *re.findall("`+", code)], key=len) + "`"
