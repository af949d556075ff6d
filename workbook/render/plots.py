"""Draws a figure with matplotlib: in greys, and to the same bytes every time."""

import math
from dataclasses import replace
from functools import cache
from io import BytesIO
from itertools import cycle, pairwise
from pathlib import Path
from typing import Any, Literal

import matplotlib
import numpy
from matplotlib.axes import Axes
from matplotlib.figure import Figure as Canvas
from matplotlib.font_manager import fontManager
from matplotlib.ft2font import FT2Font
from matplotlib.patches import FancyArrowPatch
from rendercv_fonts import path_of

from workbook.errors import InputError
from workbook.render.phrasebook import phrasebook
from workbook.render.plain_line import plain_line
from workbook.render.plot_scales import draw_scales
from workbook.steps import Contours, Figure, Inline, Panel, Point, Trace

Form = Literal["svg", "png", "pdf"]
# Inches.
_LONE_WIDTH, _FULL_WIDTH, _PLOT_HEIGHT = 4.4, 6.2, 2.1
_LEFT, _RIGHT, _BELOW, _ABOVE, _LINE, _LETTER = 0.68, 0.14, 0.46, 0.1, 0.2, 0.068
_HANDLE, _UNDER_LEGEND = 0.6, 0.06
_DASHES = ("-", "--", ":", "-.", (0, (6, 1.5, 1, 1.5, 1, 1.5)))
_GREYS = ("0", "0.25", "0.1", "0.45")
_MARKERS = (("o", "0.15"), ("s", "white"), ("^", "0.6"), ("D", "white"))
_MOST_NUMBERED, _MOST_ARROWS, _MANY_DOTS, _MOST_DOTS = 7, 30, 60, 2000
_CROWD = 25
# Past this, the arithmetic of an axis overflows.
_LARGEST = 1e150
_UNDATED: dict[str, dict[str, None]] = {
    "svg": {"Date": None, "Creator": None, "Format": None, "Type": None},
    "png": {"Software": None},
    "pdf": {"CreationDate": None, "Creator": None, "Producer": None},
}


def size(figure: Figure, language: str) -> tuple[float, float]:
    """Returns the width and height in inches at which the figure's text is 9 points."""
    legend = max(_legend_shape(panel, _cell_width(figure), language)[0] for panel in figure.panels)
    height = _LINE * legend + _BELOW + _PLOT_HEIGHT + _ABOVE + _LINE * any(panel.title for panel in figure.panels)
    return _cell_width(figure) * len(figure.panels), height + _UNDER_LEGEND * bool(legend)


def draw(figure: Figure, language: str, form: Form) -> bytes:
    """Returns the image file. Legends go under the axes, where they cover nothing."""
    width, height = size(figure, language)
    cell = _cell_width(figure)
    bottom = height - _PLOT_HEIGHT - _ABOVE - _LINE * any(panel.title for panel in figure.panels)
    with matplotlib.rc_context(_settings()):
        canvas = Canvas(figsize=(width, height))
        for index, panel in enumerate(figure.panels):
            left, across = index * cell + _LEFT, cell - _LEFT - _RIGHT
            axes = canvas.add_axes((left / width, bottom / height, across / width, _PLOT_HEIGHT / height))
            handles = _draw_panel(axes, panel, language)
            _label_axes(axes, panel, language, across)
            if handles:
                centre = left + across / 2 if len(figure.panels) == 1 else (index + 0.55) * cell
                canvas.legend(
                    handles,
                    _labels(panel, language),
                    loc="upper center",
                    bbox_to_anchor=(centre / width, (bottom - _BELOW) / height),
                    ncols=_legend_shape(panel, cell, language)[1],
                )
        image = BytesIO()
        canvas.savefig(image, format=form, dpi=200, metadata=_UNDATED[form])
    return image.getvalue()


@cache
def _font_files() -> tuple[Path, Path]:
    # DejaVu has the subscripts and accents that Noto Sans SC lacks.
    dejavu = Path(matplotlib.get_data_path()) / "fonts" / "ttf" / "DejaVuSans.ttf"
    return Path(path_of["Noto Sans"]) / "NotoSansSC-Regular.ttf", dejavu


@cache
def _glyphs() -> frozenset[int]:
    return frozenset(code for file in _font_files() for code in FT2Font(str(file)).get_charmap())


@cache
def _settings() -> Any:
    """Returns matplotlib's own defaults, so that a user's matplotlibrc changes nothing, and then ours."""
    # Names of our own, so that an installed font of the same family is never taken instead.
    families = []
    for file in _font_files():
        known = len(fontManager.ttflist)
        fontManager.addfont(file)
        families.append(f"workbook {file.stem}")
        fontManager.ttflist[known:] = [replace(fontManager.ttflist[known], name=families[-1])]
    defaults = {key: value for key, value in matplotlib.rcParamsDefault.items() if "backend" not in key}
    return defaults | {
        "font.family": families,
        "font.size": 9,
        "text.parse_math": False,
        "svg.hashsalt": "workbook",
        "axes.spines.top": False,
        "axes.spines.right": False,
        "axes.titlesize": 9,
        "axes.titley": 1.0,
        "legend.frameon": False,
        "legend.borderaxespad": 0,
        "legend.borderpad": 0,
        "legend.labelspacing": 0.3,
        "legend.columnspacing": 1.2,
    }


def _worded(label: Inline, language: str) -> str:
    text = plain_line(phrasebook(language).line(label))
    for character in text:
        if ord(character) not in _glyphs():
            raise InputError(
                f"the figures' fonts have no character `{character}` (U+{ord(character):04X}), which is in `{text}`. "
                "Replace it, or set `figures = false`."
            )
    return text


def _cell_width(figure: Figure) -> float:
    return _LONE_WIDTH if len(figure.panels) == 1 else _FULL_WIDTH / len(figure.panels)


def _labels(panel: Panel, language: str) -> list[str]:
    return [_worded(trace.label, language) for trace in panel.traces if trace.label is not None]


def _legend_shape(panel: Panel, width: float, language: str) -> tuple[int, int]:
    """Returns the legend's rows and columns. A Chinese character is about two letters wide."""
    if not (labels := _labels(panel, language)):
        return 0, 1
    widest = max(len(label) + sum(character >= "\u2e80" for character in label) for label in labels)
    rows = math.ceil(len(labels) / max(1, int((width - _LEFT / 2) / (widest * _LETTER + _HANDLE))))
    return rows, math.ceil(len(labels) / rows)


def _draw_panel(axes: Axes, panel: Panel, language: str) -> list[Any]:
    """Returns what stands for each labelled trace in the legend."""
    if panel.title is not None:
        axes.set_title(_worded(panel.title, language))
    if panel.logarithmic:
        axes.set_yscale("log", nonpositive="mask")
    if panel.contours:
        _draw_contours(axes, panel.contours)
    dashes, greys, markers = cycle(_DASHES), cycle(_GREYS), cycle(_MARKERS)
    handles = []
    for trace in panel.traces:
        points = [(x, y) if abs(x) < _LARGEST and abs(y) < _LARGEST else (math.nan,) * 2 for x, y in trace.points]
        look: dict[str, Any]
        if trace.style in ("line", "arrows"):
            look = {"linestyle": next(dashes), "color": next(greys), "linewidth": 1.2}
        elif trace.style == "segments":
            look = {"linestyle": (0, (2, 1)), "color": "0.4", "linewidth": 0.9}
        else:
            marker, fill = next(markers)
            look = {"marker": marker, "markerfacecolor": fill, "color": "0.15", "markeredgewidth": 0.6, "zorder": 3}
            look |= {"markersize": 4 if len(points) < _MANY_DOTS else 2.5, "linewidth": 0.8}
            if trace.style == "dots" and len(points) >= _CROWD:
                # A fitted curve must show through them.
                look |= {"color": "0.45", "markerfacecolor": "white" if fill == "white" else "0.55", "zorder": 1.5}
            look["linestyle"] = "-" if trace.style == "path" else "none"
        handle = _draw_trace(axes, trace, [(x, y) for x, y in points], look)
        handles += [handle] * (trace.label is not None)
    if panel.y_range and panel.y_range[0] < panel.y_range[1]:
        axes.set_ylim(*panel.y_range)
    if panel.equal_axes:
        axes.set_aspect("equal", adjustable="box" if panel.contours or panel.y_range else "datalim")
    for trace in panel.traces:
        if trace.style == "path" and trace.points:
            _number_steps(axes, trace.points)
    draw_scales(axes, panel)
    return handles


def _label_axes(axes: Axes, panel: Panel, language: str, width: float) -> None:
    x_label, y_label = _worded(panel.x_label, language), _worded(panel.y_label, language)
    centred: dict[str, Any] = {"transform": axes.transAxes, "ha": "center", "rotation_mode": "anchor"}
    axes.text(0.5, -0.26 / _PLOT_HEIGHT, x_label, va="top", **centred)
    # A lone symbol is hard to read on its side.
    axes.text((0.2 - _LEFT) / width, 0.5, y_label, va="bottom", rotation=0 if len(y_label) <= 2 else 90, **centred)


def _draw_trace(axes: Axes, trace: Trace, points: list[Point], look: dict[str, Any]) -> Any:
    pairs = list(zip(points[::2], points[1::2], strict=False))
    if trace.style in ("segments", "arrows"):
        points = [end for pair in pairs[:: len(pairs) // _MOST_DOTS + 1] for end in (*pair, (math.nan, math.nan))]
    elif trace.style == "dots":
        # More would only overprint, and swell the file.
        points = points[:: len(points) // _MOST_DOTS + 1]
    (line,) = axes.plot([x for x, _ in points], [y for _, y in points], **look)
    arrows = {"arrows": pairs, "path": list(pairwise(points[:_MOST_ARROWS]))}.get(trace.style, [])
    for tail, tip in arrows:
        if math.dist(tail, tip) > 0 and (trace.style == "arrows" or _apart(axes, tail, tip)):
            scale = 15 if trace.style == "arrows" else 10
            head = FancyArrowPatch(tail, tip, arrowstyle="-|>", mutation_scale=scale, linewidth=0, color=look["color"])
            head.shrinkA, head.shrinkB = 0, 2 * (trace.style == "path")
            axes.add_artist(head)
    return line


def _apart(axes: Axes, first: Point, second: Point) -> bool:
    """Whether there is room between two points for an arrowhead or a number."""
    (left, right), (low, high) = axes.get_xlim(), axes.get_ylim()
    return math.hypot(1.6 * (first[0] - second[0]) / (right - left), (first[1] - second[1]) / (high - low)) > 0.075


def _number_steps(axes: Axes, points: tuple[Point, ...]) -> None:
    """Numbers the start, the end, and as many steps between as have room."""
    numbered: list[Point] = []
    for number in (0, len(points) - 1, *range(1, min(len(points), _MOST_NUMBERED))):
        place = points[number]
        if math.hypot(*place) < _LARGEST and all(_apart(axes, place, other) for other in numbered):
            numbered.append(place)
            label = axes.annotate(str(number), place, (-4, 5), textcoords="offset points", ha="right", fontsize=8)
            label.set_bbox({"facecolor": "white", "linewidth": 0, "pad": 0.3})


def _draw_contours(axes: Axes, grid: Contours) -> None:
    heights = numpy.ma.masked_invalid(numpy.array(grid.heights, dtype=float))
    if heights.count():
        # Each level encloses a share of the area, so the rings are evenly spread however steep the function is.
        levels = numpy.unique(numpy.quantile(heights.compressed(), numpy.linspace(0.1, 0.95, 8) ** 2))
        if len(levels) > 1:
            axes.contour(grid.xs, grid.ys, heights, levels, colors="0.65", linewidths=0.6, linestyles="solid")
