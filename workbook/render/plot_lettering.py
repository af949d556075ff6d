"""Turns a figure's text into outlines, so that no reader needs the fonts."""

import os
import re
import threading
import unicodedata
from functools import lru_cache
from pathlib import Path as File
from typing import Any

import matplotlib
import numpy
from matplotlib.font_manager import get_font
from matplotlib.ft2font import FT2Font
from matplotlib.path import Path
from matplotlib.textpath import TextToPath
from rendercv_fonts import path_of

from workbook.errors import InputError
from workbook.frozen import Frozen
from workbook.render.plot_marks import joined, moved

# Points.
WORDS, NUMERALS, _SMALLEST = 9.0, 8.0, 7.0
# Shares of the type size.
DIGIT_HEIGHT, _SCRIPT_SIZE, _RAISED, _LOWERED, _BETWEEN_RUNS = 0.73, 0.72, 0.38, -0.16, 0.03
SUPERSCRIPTS = "⁰¹²³⁴⁵⁶⁷⁸⁹⁻"
_RUNS = re.compile(f"([{SUPERSCRIPTS}]+)|([₀-₉]+)|([^{SUPERSCRIPTS}₀-₉]+)")
_LOADED_SIZE = 100


class Lettering(Frozen):
    """The path starts at the origin, on its baseline."""

    path: Path
    width: float

    def centred(self, x: float, baseline: float) -> Path:
        return moved(self.path, x - self.width / 2, baseline)

    def upwards(self, baseline: float, y: float) -> Path:
        """Returns the text on its side, with its middle at `y`."""
        along, up = numpy.transpose(self.path.vertices)
        return Path(numpy.column_stack((baseline - up, y - self.width / 2 + along)), self.path.codes)


@lru_cache(maxsize=512)
def lettered(text: str, size: float) -> Lettering:
    # Each font has only some of the raised and lowered digits, so they are made from ordinary ones.
    runs, width = [], 0.0
    for raised, lowered, ordinary in _RUNS.findall(text):
        scale = size if ordinary else size * _SCRIPT_SIZE
        baseline = size * (_RAISED if raised else _LOWERED if lowered else 0)
        outline = _outline(ordinary or unicodedata.normalize("NFKC", raised + lowered), text)
        places = numpy.add(numpy.multiply(outline.vertices, scale / _LOADED_SIZE), (width, baseline))
        runs.append(Path(places, outline.codes))
        width = float(places[:, 0].max(initial=width)) + size * _BETWEEN_RUNS
    return Lettering(joined(runs), width)


def fitted(text: str, room: float) -> Lettering:
    """Words that are too long are set smaller and, if that is not enough, cut short."""
    if (whole := lettered(text, WORDS)).width <= room:
        return whole
    if (size := WORDS * room / whole.width) >= _SMALLEST:
        return lettered(text, size)
    kept = int(len(text) * size / _SMALLEST)
    while (cut := lettered(text[:kept].rstrip() + "…", _SMALLEST)).width > room and kept:
        kept -= 1
    return cut


def _outline(run: str, text: str) -> Path:
    fonts = _fonts(os.getpid(), threading.get_ident())
    for sign in run:
        if not any(font.get_char_index(ord(sign)) for font in fonts):
            raise InputError(
                f"the figures' fonts have no character `{sign}` (U+{ord(sign):04X}), which is in `{text}`. "
                "Replace it, or set `figures = false`."
            )
    placed, glyphs, _ = TextToPath().get_glyphs_with_font(fonts[0], run)
    return joined(moved(Path(*glyphs[name]), x, y) for name, x, y, _ in placed)


@lru_cache(maxsize=1)
def _fonts(_process: int, _thread: int) -> tuple[FT2Font, FT2Font]:
    """Returns Noto Sans SC, and DejaVu, from which it takes the letters and accents that it lacks.

    A font reads its open file as it goes, so no two processes or threads may share one.
    """
    noto = File(path_of["Noto Sans"]) / "NotoSansSC-Regular.ttf"
    dejavu = File(matplotlib.get_data_path()) / "fonts" / "ttf" / "DejaVuSans.ttf"
    # A user's matplotlibrc must not change the kerning.
    defaults: Any = {key: matplotlib.rcParamsDefault[key] for key in matplotlib.rcParamsDefault if key[:5] == "text."}
    with matplotlib.rc_context(defaults):
        fonts = get_font([noto, dejavu]), get_font(dejavu)
    fonts[0].set_size(_LOADED_SIZE, 72)
    return fonts
