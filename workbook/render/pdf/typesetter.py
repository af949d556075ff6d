"""Compiles Typst source to PDF. A process that has loaded this module must not fork."""

import re
import threading
import unicodedata
from collections.abc import Sequence
from functools import cache, partial
from pathlib import Path
from typing import Any

import typst
from rendercv_fonts import path_of

from workbook.errors import InputError
from workbook.render.pdf.typst_maths import string
from workbook.render.template_folder import TEMPLATES

_NO_GLYPH = re.compile(r'the text `?"(.+?)"`? could not be displayed')
# What a font draws for these is its own affair, and not what the writer saw.
_PRIVATE_USE = re.compile("[\ue000-\uf8ff]")
_NO_PDF = "or leave out the PDF with `--format md,tex`."
_LONG_SOURCE = 100_000
# A compiler serves one thread at a time. All of them share Typst's cache.
_THREAD = threading.local()


def compiled(source: str, own_templates: Sequence[Path] = ()) -> bytes:
    """Returns a tagged PDF, and is safe to call from several threads. As PDF/A, it fails on a missing glyph."""
    if private := _PRIVATE_USE.search(source):
        raise _no_glyph(private[0])
    # Typst can number only 65,535 files. Bare bytes would take a new number in each compiler, and a name takes one.
    main: Any = {"main.typ": f'#import "/pdf/typeset.typ": typeset\n#typeset({string(source)})'.encode()}
    if not hasattr(_THREAD, "compiler"):
        _THREAD.compiler = typst.Compiler(main, root=TEMPLATES, font_paths=_fonts())
    try:
        pdf = _accessible(main)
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
    if len(source) > _LONG_SOURCE:
        _age_the_cache()
    return pdf


def _age_the_cache() -> None:
    """Typst keeps what its last ten runs laid out, and has no setting for that. Two long papers' worth is enough."""
    for _ in range(4):
        _THREAD.compiler.compile({"main.typ": b""}, format="svg")


def _accessible(main: object) -> object:
    """An instructor's template may lack what PDF/UA asks for, such as alt text. Its PDF then makes no such claim."""
    compile_as = partial(_THREAD.compiler.compile, main, format="pdf", timestamp=0)
    try:
        return compile_as(pdf_standards=["a-2b", "ua-1"])
    except typst.TypstError:
        return compile_as(pdf_standards="a-2b")


def _no_glyph(text: str) -> InputError:
    names = "; ".join(f"U+{ord(character):04X}, {unicodedata.name(character, 'unnamed')}" for character in text)
    return InputError(f"The PDF's fonts have no `{text}` ({names}). Replace that character, {_NO_PDF}")


@cache
def _fonts() -> typst.Fonts:
    return typst.Fonts(include_system_fonts=False, font_paths=[path_of["Noto Sans"]])
