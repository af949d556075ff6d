"""Spells text and maths as Markdown that GitHub and Jupyter both display."""

import re
from base64 import b64encode
from typing import TypeGuard

from markupsafe import Markup

from workbook.render.alignment import aligned_rows, within_maths
from workbook.render.chinese import has_wide
from workbook.render.dialect import Dialect
from workbook.render.pictures import drawn
from workbook.render.view import GAP, TIE, Aligned, Line, Maths, Picture, Run, Text

# An escaped `[` would open maths, and with every `]` escaped it cannot open a link.
_SPECIAL = re.compile(r"[\\`*_\]<>#|~$]|&(?=#?\w+;)")
_WORDS = re.compile(r"\w.*\w[.:]?(?=\s|$)|\w.*\w|\w")
# GitHub reads Markdown before maths, and there this underscore could open emphasis.
_OPENING_UNDERSCORE = re.compile(r"(?<=\W)_")
_STYLES = {"plain": "", "bold": "**", "italic": "*", "bold-italic": "***"}
# Markdown would take these signs of a formula for its own. Words and an array's columns are passed over.
_EATEN = re.compile(r"\\(?:text\w*|begin\{array\})\{[^{}]*\}|\\.|[|*<>]")
_BY_NAME = {r"\{": "lbrace", r"\}": "rbrace", r"\|": "Vert", "|": "vert", "*": "ast", "<": "lt", ">": "gt"}
_BY_NAME |= {r"\,": "thinspace", r"\:": "", r"\;": "", r"\!": "negthinspace", r"\\": "cr"}
_OPENS_A_LIST = re.compile(r"^(\d*)((?<=\d)[.)]|(?<!\d)[-+])(?= )")


class Markdown(Dialect):
    folder = "md"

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
        if text.count("$") > 1:
            # GitHub pairs up even escaped dollars, unless they are in elements of their own.
            text = text.replace(r"\$", r"<span>\$</span>")
        mark = _STYLES[run.style]
        return _WORDS.sub(rf"{mark}\g<0>{mark}", text) if mark else text

    def maths(self, run: Maths) -> str:
        # Along a line, Markdown would take one backslash of the two that end a matrix's row.
        return "$" + _OPENING_UNDERSCORE.sub("_ ", run.latex).replace(r"\\", r"\cr") + "$"

    def own_maths(self, latex: str, *, displayed: bool) -> str:
        if displayed:
            return f"$$\n{latex}\n$$"
        named = _EATEN.sub(lambda sign: f"\\{_BY_NAME[sign[0]]} " if sign[0] in _BY_NAME else sign[0], latex)
        # A space may not come before the closing dollar.
        return self.maths(Maths(named + "{}" if named.endswith("\\ ") else named.rstrip(), None))

    def paragraph(self, line: Line) -> Markup:
        return Markup(_OPENS_A_LIST.sub(r"\1\\\2", self.line(line)))

    def cell(self, line: Line) -> Markup:
        # A bar ends a cell even inside code.
        runs = (Text(run.text.replace("|", r"\|"), "code") if _is_code(run) else run for run in line.runs)
        return Markup(self.line(Line(tuple(runs))))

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
            return "$$\n" + f"{block.rows[0].left} {block.rows[0].right}".lstrip() + "\n$$"
        return f"$$\n\\begin{{aligned}}\n{aligned_rows(block, within_maths)}\n\\end{{aligned}}\n$$"


def _is_code(run: Run) -> TypeGuard[Text]:
    return isinstance(run, Text) and run.style == "code"


def _ticks(code: str, least: int) -> str:
    return max(["`" * (least - 1), *re.findall("`+", code)], key=len) + "`"
