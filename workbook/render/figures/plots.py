"""Draws a figure with matplotlib: its panels side by side, over one legend.

Lengths are in points. The margins are worked out here, because matplotlib's layout engines draw everything twice.
"""

import math
import unicodedata
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from io import BytesIO
from threading import Lock
from typing import Any

import matplotlib.figure
import numpy
from matplotlib.axes import Axes
from matplotlib.font_manager import fontManager
from matplotlib.lines import Line2D
from matplotlib.markers import TICKDOWN, TICKLEFT

from workbook.exercise.steps import Figure, Inline, Panel, phrase
from workbook.render.figures.diagrams import diagram_of
from workbook.render.figures.labels import FONTS, NUMERALS, WORDS, fitted, shortened, width_of
from workbook.render.figures.scales import Scale, scales
from workbook.render.figures.traces import draw_traces
from workbook.render.phrasebook import phrasebook
from workbook.render.text.plain_line import plain_line

_HEIGHT, _LONE_WIDTH, _FULL_WIDTH = 115, 225, 446
_EDGE, _TICK, _GAP, _BELOW_AXES, _LINE = 3, 3.5, 8, 31, 16
# What an entry of the legend takes beside its words.
_LEGEND_KEY = 3.6 * WORDS
_SETTINGS: Any = {key: value for key, value in matplotlib.rcParamsDefault.items() if key != "backend"} | {
    "font.family": [font.name for font in FONTS],
    "font.size": WORDS,
    "text.parse_math": False,
    "text.hinting": "no_hinting",
    "axes.spines.top": False,
    "axes.spines.right": False,
    "lines.linewidth": 1.3,
    "lines.markeredgewidth": 0.7,
    "legend.borderaxespad": 0,
    "legend.frameon": False,
    "legend.columnspacing": 1.2,
    "legend.handletextpad": 0.5,
    "legend.labelspacing": 0.2,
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
        return x, y, *_margins(x, y, worded(_y_label(panel)))

    if figure.diagram:
        return diagram_of(figure.diagram, worded)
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
        lines |= {worded(trace.label): line for trace, line in zip(panel.traces, draw_traces(axes, panel), strict=True)}
        _mark_ticks(axes, x, y, grid=any(trace.style == "arrows" for trace in panel.traces))
        _label(axes, worded(panel.x_label), worded(_y_label(panel)), worded(panel.title), left)
        start += left + width + right
    if rows:
        # Under the axes, it covers nothing.
        columns = math.ceil(len(names) / rows)
        drawing.legend([lines[label] for label in labels], names, loc="lower center", ncols=columns)
    return drawing


def _y_label(panel: Panel) -> Inline:
    return phrase("figures.log-axis", label=panel.y_label) if panel.logarithmic else panel.y_label


def _margins(x: Scale, y: Scale, y_label: str) -> tuple[float, float]:
    """Returns the room to the left and to the right of the axes."""
    label = width_of(y_label, WORDS) if _stands_upright(y_label) else WORDS
    overhang = x.widest / 2 + _EDGE
    return max(_EDGE + label + y.widest + 2 * _GAP, overhang), max(_GAP, overhang)


def _stands_upright(y_label: str) -> bool:
    """A lone symbol is hard to read on its side."""
    return width_of(y_label, WORDS) <= 2 * WORDS


def _mark_ticks(axes: Axes, x: Scale, y: Scale, *, grid: bool) -> None:
    """Uses plain markers and text. With matplotlib's own ticks, a figure takes a sixth longer."""
    along, up = axes.get_xaxis_transform(), axes.get_yaxis_transform()
    axes.xaxis.set_visible(False)
    axes.yaxis.set_visible(False)
    look: Any = {"color": "black", "linestyle": "none", "markersize": _TICK, "clip_on": False}
    axes.plot(list(x.ticks), [0] * len(x.ticks), marker=TICKDOWN, transform=along, **look)
    axes.plot([0] * len(y.ticks), list(y.ticks), marker=TICKLEFT, transform=up, **look)
    for value, numeral in x.ticks.items():
        axes.text(value, -(_TICK + 1) / _HEIGHT, numeral, transform=along, size=NUMERALS, ha="center", va="top")
    for value, numeral in y.ticks.items():
        axes.text(-2 * _TICK / axes.bbox.width, value, numeral, transform=up, size=NUMERALS, ha="right", va="center")
    if grid:
        axes.vlines(list(x.ticks), *y.ends, color="0.88", linewidth=0.5, zorder=0)
        axes.hlines(list(y.ticks), *x.ends, color="0.88", linewidth=0.5, zorder=0)


def _label(axes: Axes, x_label: str, y_label: str, title: str, margin: float) -> None:
    width, place = axes.bbox.width, partial(axes.text, transform=axes.transAxes)
    place(0.5, (5 - _BELOW_AXES) / _HEIGHT, *fitted(x_label, width + 2 * _GAP), ha="center")
    turn = 0 if _stands_upright(y_label) else 90
    place((_EDGE - margin) / width, 0.5, *fitted(y_label, _HEIGHT + _GAP), va="center", rotation=turn)
    # With no `y`, matplotlib would measure the axes to place the title.
    axes.set_title(*fitted(title, width + 2 * _GAP), y=1)


def _legend_rows(names: list[str], room: float) -> int:
    """Returns the fewest rows in which the legend fits. matplotlib fills one column after another."""
    widths = [width_of(name, WORDS) + _LEGEND_KEY for name in names]
    for rows in range(1, len(names)):
        if sum(column.max() for column in numpy.array_split(widths, math.ceil(len(names) / rows))) <= room:
            return rows
    return len(names)
