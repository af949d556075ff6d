"""Shapes a run of text with HarfBuzz, and returns its outline in ems."""

import unicodedata
from functools import cache, lru_cache
from itertools import groupby
from operator import itemgetter
from pathlib import Path as File
from typing import Any

import numpy
import uharfbuzz
from rendercv_fonts import path_of

from workbook.render.plot_paths import CLOSE, CURVE, LINE, MOVE, Path, joined, moved


def has_glyph(sign: str) -> bool:
    return _font_for(sign) is not None


def outline(text: str) -> Path:
    """The path starts at the origin, on its baseline. Every character must have a glyph."""
    fonts: list[Any] = []
    for sign in text:
        # A space or an accent stays with the letter before it, so that a phrase is shaped whole.
        follows = fonts and (sign == " " or unicodedata.combining(sign)) and fonts[-1].get_nominal_glyph(ord(sign))
        fonts.append(fonts[-1] if follows else _font_for(sign))
    glyphs, along = [], 0.0
    for font, signs in groupby(zip(fonts, text, strict=True), itemgetter(0)):
        shaped, em = uharfbuzz.Buffer(), font.face.upem
        shaped.add_str("".join([sign for _, sign in signs]))
        # Left unset, the language would be the locale's, which can choose other glyphs.
        shaped.language = "und"
        shaped.guess_segment_properties()
        uharfbuzz.shape(font, shaped)
        for glyph, place in zip(shaped.glyph_infos, shaped.glyph_positions, strict=True):
            glyphs.append(moved(_glyph(font, glyph.codepoint), along + place.x_offset / em, place.y_offset / em))
            along += place.x_advance / em
    return joined(glyphs)


def _font_for(sign: str) -> Any:
    return next((font for load in (_noto_sans, _dejavu) if (font := load()).get_nominal_glyph(ord(sign))), None)


@cache
def _noto_sans() -> Any:
    return _loaded(File(path_of["Noto Sans"], "NotoSansSC-Regular.ttf"))


@cache
def _dejavu() -> Any:
    """Returns the font for the letters and accents that the first one lacks."""
    import matplotlib

    return _loaded(File(matplotlib.get_data_path(), "fonts", "ttf", "DejaVuSans.ttf"))


def _loaded(file: File) -> Any:
    return uharfbuzz.Font(uharfbuzz.Face(uharfbuzz.Blob(file.read_bytes())))


@lru_cache(maxsize=1024)
def _glyph(font: Any, number: int) -> Path:
    """TrueType's curves are all quadratic."""
    stops: list[tuple[bytes, float, float]] = []
    pen = uharfbuzz.DrawFuncs()
    pen.set_move_to_func(lambda x, y, _: stops.append((MOVE, x, y)))
    pen.set_line_to_func(lambda x, y, _: stops.append((LINE, x, y)))
    pen.set_quadratic_to_func(lambda u, v, x, y, _: stops.extend([(CURVE, u, v), (CURVE, x, y)]))
    pen.set_close_path_func(lambda _: stops.append((CLOSE, *stops[-1][1:])))
    font.draw_glyph(number, pen, None)
    places = numpy.reshape([stop[1:] for stop in stops], (-1, 2))
    return Path(places / font.face.upem, b"".join([code for code, _, _ in stops]))
