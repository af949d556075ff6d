"""Draws what lies within a panel's axes, with a function for each style of trace. Lengths are in points."""

import math
from itertools import cycle, pairwise

import numpy
from matplotlib.axes import Axes
from matplotlib.lines import Line2D
from matplotlib.markers import MarkerStyle
from matplotlib.path import Path
from matplotlib.patheffects import withStroke
from matplotlib.transforms import Bbox
from matplotlib.typing import LineStyleType

from workbook.exercise.plots import function_of
from workbook.exercise.steps import Contours, Panel
from workbook.render.figures.labels import NUMERALS, width_of
from workbook.render.figures.scales import Points, drawable

# Told apart with any common colour blindness, and dark enough to print in grey, where dashes and markers do the work.
_COLOURS = ("#005a9c", "#d55e00", "#00795a", "#b0508c", "#222222")
_DASHES: tuple[LineStyleType, ...] = ("-", "--", ":", "-.", (0, (6, 1.5, 1, 1.5, 1, 1.5)))
_MARKERS = (MarkerStyle("o", "full"), MarkerStyle("s", "none"), MarkerStyle("^", "full"), MarkerStyle("D", "none"))
# More would only overprint, and swell the file.
_MOST_DOTS, _MOST_ARROWS, _MOST_NUMBERED, _CROWD = 2000, 30, 7, 25
_SHORTEST_STEP, _BESIDE = 11, (5, 4)
# Where a step's number may go, best first.
_SIDES = numpy.array([(-0.8, 0.8), (0.8, 0.8), (0, 1), (-1, 0), (1, 0), (-0.8, -0.8), (0.8, -0.8), (0, -1)])


def draw_traces(axes: Axes, panel: Panel) -> list[Line2D]:
    """Returns what stands for each trace in the legend. The axes must have their place and their limits."""
    if panel.contours:
        _contours(axes, panel.contours)
    dashes, markers = cycle(_DASHES), cycle(_MARKERS)
    # One size for all, or the smaller of two sets would seem to matter more.
    count = sum(len(trace.points) for trace in panel.traces if trace.style in ("dots", "path"))
    size = 4.6 if count < _CROWD else 3.0
    lines = []
    for trace, colour in zip(panel.traces, cycle(_COLOURS)):
        points = drawable(trace, panel)
        (line,) = axes.plot(*points.T, color=colour if trace.series is None else _COLOURS[trace.series % len(_COLOURS)])
        if trace.style in ("line", "arrows"):
            line.set_linestyle(next(dashes))
        if trace.style in ("dots", "path"):
            marker = next(markers) if trace.series is None else _MARKERS[trace.series % len(_MARKERS)]
            line.set(marker=marker, markersize=size)
        for name, point in zip(trace.names, points, strict=False):
            axes.annotate(name, point, _BESIDE, textcoords="offset points", size=NUMERALS)
        if trace.style != "line":
            _STYLES[trace.style](axes, line, points)
        lines.append(line)
    return lines


def _dots(axes: Axes, line: Line2D, points: Points) -> None:
    line.set(data=_thinned(points).T, linestyle="none", zorder=3)
    if len(points) >= _CROWD:
        # A fitted curve must show through a crowd.
        line.set(alpha=0.45 if line.get_fillstyle() == "full" else 0.8, zorder=1.8)


def _rings(axes: Axes, line: Line2D, points: Points) -> None:
    line.set(marker=MarkerStyle("o", "none"), markersize=10, linestyle="none", zorder=3, clip_on=False)


def _crosses(axes: Axes, line: Line2D, points: Points) -> None:
    line.set(marker="x", markersize=7, markeredgewidth=1.5, linestyle="none", zorder=4)


def _segments(axes: Axes, line: Line2D, points: Points) -> None:
    line.set(data=_apart(points).T, linestyle=(0, (2, 1)), linewidth=0.9)


def _arrows(axes: Axes, line: Line2D, points: Points) -> None:
    line.set_data(_apart(points).T)
    for tail, tip in zip(points[::2], points[1::2], strict=False):
        _arrowhead(axes, line, tail, tip, length=6, short_by=0)


def _path(axes: Axes, line: Line2D, points: Points) -> None:
    line.set(linewidth=0.9, zorder=3)
    for tail, tip in pairwise(points[: _MOST_ARROWS + 1]):
        if math.dist(*axes.transData.transform([tail, tip])) > _SHORTEST_STEP:
            _arrowhead(axes, line, tail, tip, length=4.5, short_by=line.get_markersize() / 2 + 1)
    _number_steps(axes, points)


_STYLES = {"dots": _dots, "segments": _segments, "arrows": _arrows, "path": _path, "rings": _rings, "crosses": _crosses}


def _contours(axes: Axes, grid: Contours) -> None:
    xs, ys = numpy.linspace(*grid.x_range, 45), numpy.linspace(*grid.y_range, 45)
    f = function_of(grid.height, grid.variables)
    heights = numpy.array([[f(x, y) for x in xs.tolist()] for y in ys.tolist()])
    if len(known := heights[numpy.isfinite(heights)]) and known.min() < known.max():
        # Each level encloses a share of the area, so the rings are evenly spread however steep the function is.
        levels = numpy.quantile(known, numpy.linspace(0.1, 0.95, 8) ** 2, method="higher")
        axes.contour(xs, ys, heights, sorted(set(levels)), colors="0.65", linewidths=0.6, linestyles="solid", zorder=1)


def _thinned(points: Points) -> Points:
    return points[:: len(points) // (_MOST_DOTS + 1) + 1]


def _apart(points: Points) -> Points:
    """Puts a gap after each pair of points."""
    pairs = _thinned(points[: len(points) // 2 * 2].reshape(-1, 2, 2))
    return numpy.insert(pairs, 2, math.nan, axis=1).reshape(-1, 2)


def _arrowhead(axes: Axes, line: Line2D, tail: Points, tip: Points, length: float, short_by: float) -> None:
    """The head is a marker, since matplotlib's own arrows dash their heads along with their shafts."""
    across, up = axes.transData.transform(tip) - axes.transData.transform(tail)
    if math.hypot(across, up) > 0:
        corners = numpy.array([(0, 0), (-1, 0.38), (-1, -0.38), (0, 0)]) * length - (short_by, 0)
        head = MarkerStyle(Path(corners, closed=True)).rotated(rad=math.atan2(up, across))
        size, edge = 2 * (length + short_by), line.get_linewidth()
        axes.plot(*tip, marker=head, markersize=size, markeredgewidth=edge, color=line.get_color(), zorder=3)


def _number_steps(axes: Axes, points: Points) -> None:
    """Numbers the start, the end, and as many steps between as have room, each on its clearest side."""
    places, steps = axes.transData.transform(points), range(len(points))
    taken = [line.get_transform().transform_path(line.get_path()) for line in axes.lines]
    taken.append(axes.transAxes.transform_path(Path([(0, 1), (0, 0), (1, 0)])))
    numbered: list[Points] = []
    for number in (*steps[:1], *steps[-1:], *steps[1:_MOST_NUMBERED]):
        place = places[number]
        if not axes.bbox.contains(*place) or any(math.dist(place, other) < _SHORTEST_STEP for other in numbered):
            continue
        half = numpy.array([width_of(str(number), NUMERALS), 0.75 * NUMERALS]) / 2
        boxes = [Bbox([middle - half, middle + half]) for middle in place + _SIDES * (half + 4)]
        box = min(boxes, key=lambda box: sum(path.intersects_bbox(box.padded(1), filled=False) for path in taken))
        text = axes.annotate(str(number), points[number], box.p0 - place, textcoords="offset points", size=NUMERALS)
        text.set_path_effects([withStroke(linewidth=2, foreground="white")])
        numbered.append(place)
        taken.append(Path(box.corners()))
