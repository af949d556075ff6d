"""Shapes a run of text, and returns its outline in ems."""

import unicodedata
from functools import cache, lru_cache
from pathlib import Path as File
from typing import Any

import numpy
import uharfbuzz
from rendercv_fonts import path_of

from workbook.errors import InputError
from workbook.render.figures.plot_paths import CLOSE, CURVE, LINE, MOVE, Path, joined, moved

_NOTO_SANS = File(path_of["Noto Sans"], "NotoSansSC-Regular.ttf")
_LOADED_SIZE = 100


def outline(run: str, label: str) -> Path:
    """The path starts at the origin, on its baseline. `label` is the whole text, for a message."""
    run, font = unicodedata.normalize("NFC", run), _noto_sans()
    if not all(font.get_nominal_glyph(ord(sign)) and not unicodedata.combining(sign) for sign in run):
        return _in_two_fonts(run, label)
    shaped, em = uharfbuzz.Buffer(), font.face.upem
    shaped.add_str(run)
    # Left unset, the language would be the locale's, which can choose other glyphs.
    shaped.language = "und"
    shaped.guess_segment_properties()
    uharfbuzz.shape(font, shaped)
    glyphs, along = [], 0.0
    for glyph, place in zip(shaped.glyph_infos, shaped.glyph_positions, strict=True):
        glyphs.append(moved(_glyph(font, glyph.codepoint), along + place.x_offset / em, place.y_offset / em))
        along += place.x_advance / em
    return joined(glyphs)


def _in_two_fonts(run: str, label: str) -> Path:
    """DejaVu has more letters and accents. matplotlib mixes fonts and directions, but is slow to load."""
    import matplotlib
    from matplotlib.font_manager import get_font
    from matplotlib.textpath import TextToPath

    dejavu = File(matplotlib.get_data_path(), "fonts", "ttf", "DejaVuSans.ttf")
    # A user's matplotlibrc must not change the kerning.
    defaults: Any = {key: matplotlib.rcParamsDefault[key] for key in matplotlib.rcParamsDefault if key[:5] == "text."}
    with matplotlib.rc_context(defaults):
        fonts = get_font([dejavu, _NOTO_SANS])
        for sign in run:
            if not (fonts.get_char_index(ord(sign)) or _noto_sans().get_nominal_glyph(ord(sign))):
                raise InputError(
                    f"the figures' fonts have no character `{sign}` (U+{ord(sign):04X}), which is in `{label}`. "
                    "Replace it, or set `figures = false`."
                )
        fonts.set_size(_LOADED_SIZE, 72)
        placed, glyphs, _ = TextToPath().get_glyphs_with_font(fonts, run)
    paths = {name: Path(numpy.reshape(places, (-1, 2)), bytes(codes)) for name, (places, codes) in glyphs.items()}
    whole = joined(moved(paths[name], x, y) for name, x, y, _ in placed)
    return Path(whole.places / _LOADED_SIZE, whole.codes)


@cache
def _noto_sans() -> Any:
    return uharfbuzz.Font(uharfbuzz.Face(uharfbuzz.Blob(_NOTO_SANS.read_bytes())))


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
