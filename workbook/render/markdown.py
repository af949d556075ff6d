"""Spells text and maths as Markdown that GitHub and Jupyter both display."""

import re
from base64 import b64encode

from markupsafe import Markup

from workbook.render.alignment import aligned_rows, within_maths
from workbook.render.dialect import Dialect
from workbook.render.pictures import drawn
from workbook.render.view import GAP, TIE, Aligned, Line, Maths, Picture, Text

# An escaped `[` would open maths, and with every `]` escaped it cannot open a link.
_SPECIAL = re.compile(r"[\\`*_\]<>#|~$]|&(?=#?\w+;)")
_WORDS = re.compile(r"\w.*\w[.:]?(?=\s|$)|\w.*\w|\w")
# GitHub reads Markdown before maths, and there this underscore could open emphasis.
_OPENING_UNDERSCORE = re.compile(r"(?<=\W)_")
_STYLES = {"plain": "", "bold": "**", "italic": "*"}


class Markdown(Dialect):
    folder = "md"

    def line(self, line: Line) -> str:
        text, after_maths = "", False
        for run in line.runs:
            spelled = self.run(run)
            # GitHub sees maths only after a space or a bracket, and not before a letter.
            opens_badly = isinstance(run, Maths) and text[-1:] not in ("", " ", "(")
            text += " " * (opens_badly or (after_maths and spelled[:1].isalnum())) + spelled
            after_maths = isinstance(run, Maths)
        return text.strip()

    def text(self, run: Text) -> str:
        text = _SPECIAL.sub(r"\\\g<0>", run.text.replace(TIE, " ").replace(GAP, " "))
        if text.count("$") > 1:
            # GitHub pairs up even escaped dollars, unless they are in elements of their own.
            text = text.replace(r"\$", r"<span>\$</span>")
        mark = _STYLES[run.style]
        return _WORDS.sub(rf"{mark}\g<0>{mark}", text) if mark else text

    def maths(self, run: Maths) -> str:
        # Along a line, Markdown would take one backslash of the two that end a matrix's row.
        return "$" + _OPENING_UNDERSCORE.sub("_ ", run.latex).replace(r"\\", r"\cr") + "$"

    def code(self, text: str) -> str:
        fence = max(["``", *re.findall("`+", text)], key=len) + "`"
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
