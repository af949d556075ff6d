"""Spells text and maths as Typst, and compiles that to PDF."""

import re
import threading
import unicodedata
from collections.abc import Sequence
from functools import cache, lru_cache
from pathlib import Path
from typing import Any

import typst
from markupsafe import Markup
from rendercv_fonts import path_of

from workbook.errors import InputError
from workbook.render.arithmetic import as_text, split_tail
from workbook.render.chinese import spaced
from workbook.render.dialect import Dialect
from workbook.render.mathml import as_written, string, to_typst
from workbook.render.pictures import PICTURE_FORMS, drawn
from workbook.render.template_folder import TEMPLATES
from workbook.render.view import GAP, Aligned, Line, Maths, Picture, Row, Text
from workbook.render.widths import is_tall

_STYLES = {"plain": "#{};", "bold": "#strong({});", "italic": "#emph({});", "code": "#typed({});"}
_STYLES["bold-italic"] = "#strong(emph({}));"
_BESIDE_CHINESE = "#h(0.25em, weak: true);"
_BOLD = re.compile(r"\\mathbf\{(.*)\}")
_NO_GLYPH = re.compile(r'the text `?"(.+?)"`? could not be displayed')
# What a font draws for these is its own affair, and not what the writer saw.
_PRIVATE_USE = re.compile("[\ue000-\uf8ff]")
_NO_PDF = "or leave out the PDF with `--format md,tex`."
# A compiler serves one thread at a time. All of them share Typst's cache.
_THREAD = threading.local()


class Typst(Dialect):
    folder = "pdf"

    def line(self, line: Line) -> str:
        return spaced(line, self.run, _BESIDE_CHINESE)

    def text(self, run: Text) -> str:
        return _words(run.text, run.style)

    def maths(self, run: Maths) -> str:
        return _inline(run.latex)

    def own_maths(self, latex: str, *, displayed: bool) -> str:
        maths = as_written(latex)
        return f"$ {maths} $" if displayed else _boxed(latex, maths)

    def code(self, text: str) -> str:
        return f"#code({string(text)})"

    def image(self, picture: Picture) -> Markup:
        svg = drawn(picture, PICTURE_FORMS[self.folder]).decode()
        return Markup(f"image(bytes({string(svg)}), alt: {string(picture.alt)})")

    def display(self, block: Aligned) -> str:
        return "$ " + " \\\n  ".join(map(self._row, block.rows)) + " $"

    def _row(self, row: Row) -> str:
        if not row.right:
            return f"& wide {self._reason(row.reason)}"
        head, tail = split_tail(row.right)
        maths = f"{to_typst(row.left)} & {to_typst(head)} {string(tail) if tail else ''}"
        return f"{maths} && wide {self._reason(row.reason)}" if row.reason else maths

    def _reason(self, line: Line) -> str:
        words = spaced(line, lambda run: self.maths(run) if isinstance(run, Maths) else self.run(run), _BESIDE_CHINESE)
        return f"#reason[{words}]"


@lru_cache(maxsize=8192)
def _words(text: str, style: str) -> str:
    parts = (_STYLES[style].format(string(part)) if part else "" for part in text.split(GAP))
    return "#h(1.5em, weak: true) ".join(parts)


@lru_cache(maxsize=8192)
def _inline(latex: str) -> str:
    bold = _BOLD.fullmatch(latex)
    if text := as_text(bold[1] if bold else latex):
        return _STYLES["bold" if bold else "plain"].format(string(text))
    return _boxed(latex, to_typst(latex))


def _boxed(latex: str, maths: str) -> str:
    if "matrix}" in latex:
        # Along a line, Typst would set the entries as small as subscripts.
        maths = f"display({maths})"
    # A box keeps a formula on one line, and the layout has displayed those that are too wide for one.
    return f"#{'tall' if is_tall(latex) else 'box'}(${maths}$);"


def compiled(source: str, own_templates: Sequence[Path] = ()) -> bytes:
    """Other threads run meanwhile, and may compile too. PDF/A makes a missing glyph an error rather than a box."""
    if private := _PRIVATE_USE.search(source):
        raise _no_glyph(private[0])
    # Typst can number only 65,535 files. Bare bytes would take a new number in each compiler, and a name takes one.
    main: Any = {"main.typ": f'#import "/pdf/typeset.typ": typeset\n#typeset({string(source)})'.encode()}
    if not hasattr(_THREAD, "compiler"):
        _THREAD.compiler = typst.Compiler(main, root=TEMPLATES, font_paths=_fonts())
    try:
        pdf = _THREAD.compiler.compile(main, format="pdf", timestamp=0, pdf_standards="a-2b", pdf_tags=False)
    except typst.TypstError as error:
        if missing := _NO_GLYPH.search(error.message):
            raise _no_glyph(re.sub(r"\\u\{(\w+)\}", lambda escape: chr(int(escape[1], 16)), missing[1])) from None
        if own_templates:
            raise InputError(
                f"{', '.join(map(str, own_templates))}: Typst cannot set the page: {error.message}. "
                "Correct the template, or remove it to use the bundled one."
            ) from None
        raise InputError(
            f"Typst cannot set the page: {error.message}. Shorten or simplify the longest title or formula, {_NO_PDF}"
        ) from None
    assert isinstance(pdf, bytes)
    return pdf


def _no_glyph(text: str) -> InputError:
    names = "; ".join(f"U+{ord(character):04X}, {unicodedata.name(character, 'unnamed')}" for character in text)
    return InputError(f"The PDF's fonts have no `{text}` ({names}). Replace that character, {_NO_PDF}")


@cache
def _fonts() -> typst.Fonts:
    return typst.Fonts(include_system_fonts=False, font_paths=[path_of["Noto Sans"]])
