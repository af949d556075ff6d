"""Draws a figure with matplotlib: its panels side by side, over one legend.

Lengths are in points. The margins are worked out here, because matplotlib's layout engines draw everything twice.
"""

import math
import unicodedata
from collections.abc import Iterator
from contextlib import contextmanager
from io import BytesIO
from threading import Lock
from typing import Any

import matplotlib.figure
import numpy
from matplotlib.axes import Axes
from matplotlib.font_manager import fontManager
from matplotlib.lines import Line2D

from workbook.exercise.steps import Figure, Inline, Panel
from workbook.render.figures.labels import FONTS, NUMERALS, WORDS, fitted, shortened, width_of
from workbook.render.figures.scales import Scale, scales
from workbook.render.figures.traces import draw_traces
from workbook.render.phrasebook import phrasebook
from workbook.render.text.plain_line import plain_line

_HEIGHT, _LONE_WIDTH, _FULL_WIDTH = 150, 255, 446
_EDGE, _GAP, _BELOW_AXES, _LINE = 3, 8, 31, 16
# What an entry of the legend takes beside its words.
_LEGEND_KEY = 3.6 * WORDS
_SETTINGS: Any = {key: value for key, value in matplotlib.rcParamsDefault.items() if key != "backend"} | {
    "font.family": [font.name for font in FONTS],
    "font.size": WORDS,
    "text.parse_math": False,
    "text.hinting": "no_hinting",
    "xtick.labelsize": NUMERALS,
    "xtick.major.pad": 1,
    "ytick.labelsize": NUMERALS,
    "ytick.alignment": "center",
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.axisbelow": True,
    "grid.color": "0.88",
    "grid.linewidth": 0.5,
    "lines.linewidth": 1.3,
    "lines.markeredgewidth": 0.7,
    "legend.borderaxespad": 0,
    "legend.frameon": False,
    "legend.columnspacing": 1.2,
    "legend.handletextpad": 0.5,
    "savefig.dpi": 200,
    # With no salt, the ids in an SVG are random.
    "svg.hashsalt": "workbook",
}
# Each form's backend, and the metadata to leave out, which would differ from one build to the next.
_FORMS = {
    "svg": ("svg", ["Creator", "Date", "Format", "Type"]),
    "pdf": ("pdf", ["Creator", "CreationDate", "Producer"]),
    "png": ("agg", ["Software"]),
}
_LOCK = Lock()


def draw(figure: Figure, language: str, form: str) -> bytes:
    backend, omitted = _FORMS[form]
    with own_settings(), BytesIO() as file:
        laid_out(figure, language).savefig(file, format=form, backend=backend, metadata=dict.fromkeys(omitted))
        return file.getvalue()


@contextmanager
def own_settings() -> Iterator[None]:
    """matplotlib keeps its settings and fonts for the whole process, so the caller's are put back afterwards."""
    with _LOCK, matplotlib.rc_context(_SETTINGS):
        installed, fontManager.ttflist = fontManager.ttflist, FONTS + fontManager.ttflist
        try:
            yield
        finally:
            fontManager.ttflist = installed


def laid_out(figure: Figure, language: str) -> matplotlib.figure.Figure:
    def worded(label: Inline | None) -> str:
        return "" if label is None else unicodedata.normalize("NFC", plain_line(phrasebook(language).line(label)))

    def framed(panel: Panel, width: float) -> tuple[Scale, Scale, float, float]:
        x, y = scales(panel, width, _HEIGHT)
        return x, y, *_margins(x, y, worded(panel.y_label))

    panels, width = figure.panels, float(_LONE_WIDTH)
    frames = [framed(panel, width) for panel in panels]
    if len(panels) > 1:
        width = max((_FULL_WIDTH - sum(left + right for *_, left, right in frames)) / len(panels), _HEIGHT / 2)
        frames = [framed(panel, width) for panel in panels]
    full_width = math.ceil(sum(left + width + right for *_, left, right in frames))

    room = full_width - 2 * _EDGE
    labels = list(dict.fromkeys(filter(None, (worded(trace.label) for panel in panels for trace in panel.traces))))
    names = [shortened(label, WORDS, room - _LEGEND_KEY) for label in labels]
    rows = _legend_rows(names, room)
    bottom = _BELOW_AXES + _LINE * rows
    full_height = bottom + _HEIGHT + _GAP + _LINE * any(panel.title is not None for panel in panels)

    drawing = matplotlib.figure.Figure((full_width / 72, full_height / 72), dpi=72)
    start = 0.0
    lines: dict[str, Line2D] = {}
    for panel, (x, y, left, right) in zip(panels, frames, strict=True):
        place = (start + left) / full_width, bottom / full_height, width / full_width, _HEIGHT / full_height
        axes = drawing.add_axes(place, yscale="log" if panel.logarithmic else None, xlim=x.ends, ylim=y.ends)
        for axis, scale in ((axes.xaxis, x), (axes.yaxis, y)):
            axis.set_ticks(list(scale.ticks), list(scale.ticks.values()))
        axes.minorticks_off()
        _label(axes, worded(panel.x_label), worded(panel.y_label), worded(panel.title), left)
        lines |= {worded(trace.label): line for trace, line in zip(panel.traces, draw_traces(axes, panel), strict=True)}
        start += left + width + right
    if rows:
        # Under the axes, it covers nothing.
        columns = math.ceil(len(names) / rows)
        drawing.legend([lines[label] for label in labels], names, loc="lower center", ncols=columns)
    return drawing


def _margins(x: Scale, y: Scale, y_label: str) -> tuple[float, float]:
    """Returns the room to the left and to the right of the axes."""
    label = width_of(y_label, WORDS) if _stands_upright(y_label) else WORDS
    overhang = x.widest / 2 + _EDGE
    return max(_EDGE + label + y.widest + 2 * _GAP, overhang), max(_GAP, overhang)


def _stands_upright(y_label: str) -> bool:
    """A lone symbol is hard to read on its side."""
    return width_of(y_label, WORDS) <= 2 * WORDS


def _label(axes: Axes, x_label: str, y_label: str, title: str, margin: float) -> None:
    """Each place is given, or matplotlib would measure every tick again to find one."""
    width = axes.bbox.width
    axes.set_xlabel(*fitted(x_label, width + 2 * _GAP), va="baseline")
    axes.xaxis.set_label_coords(0.5, (5 - _BELOW_AXES) / _HEIGHT)
    turned = {"rotation": 0, "ha": "left", "va": "center"} if _stands_upright(y_label) else {"va": "top"}
    axes.set_ylabel(*fitted(y_label, _HEIGHT + _GAP), **turned)
    axes.yaxis.set_label_coords((_EDGE - margin) / width, 0.5)
    axes.set_title(*fitted(title, width + 2 * _GAP), y=1)


def _legend_rows(names: list[str], room: float) -> int:
    """Returns the fewest rows in which the legend fits. matplotlib fills one column after another."""
    widths = [width_of(name, WORDS) + _LEGEND_KEY for name in names]
    for rows in range(1, len(names)):
        if sum(column.max() for column in numpy.array_split(widths, math.ceil(len(names) / rows))) <= room:
            return rows
    return len(names)
