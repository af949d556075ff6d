"""Turns a figure's text into outlines, so that no reader needs the fonts."""

import re
import unicodedata
from functools import lru_cache

import numpy

from workbook.frozen import Frozen
from workbook.render.figures.plot_glyphs import outline
from workbook.render.figures.plot_paths import Path, joined, moved

# Points.
WORDS, NUMERALS, _SMALLEST = 9.0, 8.0, 7.0
# Shares of the type size.
DIGIT_HEIGHT, _SCRIPT_SIZE, _RAISED, _LOWERED, _BETWEEN_RUNS = 0.73, 0.72, 0.38, -0.16, 0.03
SUPERSCRIPTS = "⁰¹²³⁴⁵⁶⁷⁸⁹⁻"
_RUNS = re.compile(f"([{SUPERSCRIPTS}]+)|([₀-₉]+)|([^{SUPERSCRIPTS}₀-₉]+)")


class Lettering(Frozen):
    """The path starts at the origin, on its baseline."""

    path: Path
    width: float

    def centred(self, x: float, baseline: float) -> Path:
        return moved(self.path, x - self.width / 2, baseline)

    def upwards(self, baseline: float, y: float) -> Path:
        """Returns the text on its side, with its middle at `y`."""
        along, up = self.path.places.T
        return Path(numpy.column_stack((baseline - up, y - self.width / 2 + along)), self.path.codes)


@lru_cache(maxsize=512)
def lettered(text: str, size: float) -> Lettering:
    # Each font has only some of the raised and lowered digits, so they are made from ordinary ones.
    runs, width = [], 0.0
    for raised, lowered, ordinary in _RUNS.findall(text):
        scale = size if ordinary else size * _SCRIPT_SIZE
        baseline = size * (_RAISED if raised else _LOWERED if lowered else 0)
        path = outline(ordinary or unicodedata.normalize("NFKC", raised + lowered), text)
        runs.append(moved(Path(path.places * scale, path.codes), width, baseline))
        width = float(runs[-1].places[:, 0].max(initial=width)) + size * _BETWEEN_RUNS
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
