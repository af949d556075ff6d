"""Writes text and maths as Typst."""

import re
from functools import lru_cache

from markupsafe import Markup

from workbook.render.dialect import Dialect
from workbook.render.figures.pictures import PICTURE_FORMS, drawn
from workbook.render.layout.beside import in_bands
from workbook.render.layout.view import GAP, Aligned, Formula, Maths, Picture, Row, Text
from workbook.render.layout.widths import is_tall
from workbook.render.pdf.alt_text import alt_text
from workbook.render.pdf.arithmetic_as_text import as_text, split_tail
from workbook.render.pdf.typst_maths import chain_to_typst, string, to_typst

_STYLES = {"plain": "#{};", "bold": "#strong({});", "italic": "#emph({});", "code": "#typed({});"}
_STYLES["bold-italic"] = "#strong(emph({}));"
_BOLD = re.compile(r"\\mathbf\{(.*)\}")


class Typst(Dialect):
    folder = "pdf"
    chinese_space = "#h(0.25em, weak: true);"
    in_bands = staticmethod(in_bands)

    def text(self, run: Text) -> str:
        return _words(run.text, run.style)

    def maths(self, run: Maths) -> str:
        return _inline(run)

    def own_maths(self, latex: str, *, displayed: bool) -> str:
        maths = to_typst(latex)
        return f"$ {maths} $" if displayed else _boxed(Maths(latex, None), maths)

    def code(self, text: str) -> str:
        return f"#code({string(text)})"

    def image(self, picture: Picture) -> Markup:
        svg = drawn(picture, PICTURE_FORMS[self.folder]).decode()
        return Markup(f"image(bytes({string(svg)}), alt: {string(picture.alt)})")

    def alt(self, piece: Aligned | Formula) -> Markup:
        return Markup(string(alt_text(piece)))

    def display(self, block: Aligned) -> str:
        return "$ " + " \\\n  ".join(map(self._row, block.rows)) + " $"

    def _row(self, row: Row) -> str:
        reason = f"wide #reason[{self._reason(row.reason, self.chinese_space)}]"
        if not row.right:
            return f"& {reason}"
        head, tail = split_tail(row.right)
        maths = f"{chain_to_typst(row.left)} & {chain_to_typst(head)} {string(tail) if tail else ''}"
        return f"{maths} && {reason}" if row.reason else maths


@lru_cache(maxsize=8192)
def _words(text: str, style: str) -> str:
    parts = (_STYLES[style].format(string(part)) if part else "" for part in text.split(GAP))
    return "#h(1.5em, weak: true) ".join(parts)


# Each entry keeps a chain alive, with its whole scope.
@lru_cache(maxsize=1024)
def _inline(run: Maths) -> str:
    bold = _BOLD.fullmatch(run.latex)
    if text := as_text(bold[1] if bold else run.latex):
        return _STYLES["bold" if bold else "plain"].format(string(text))
    return _boxed(run, chain_to_typst(run.latex))


def _boxed(run: Maths, maths: str) -> str:
    if "matrix}" in run.latex:
        # Along a line, Typst would set the entries as small as subscripts.
        maths = f"display({maths})"
    # A box keeps a formula on one line, and the layout has displayed those that are too wide for one.
    return f"#{'tall' if is_tall(run.latex) else 'box'}(said({string(alt_text(run))}, ${maths}$));"
