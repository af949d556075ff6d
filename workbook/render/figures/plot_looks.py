"""Gives each trace a look that tells it from the others in grey print, and draws points in that look."""

from itertools import cycle

import numpy

from workbook.exercise.steps import Panel, Point
from workbook.frozen import Frozen
from workbook.render.figures.plot_marks import Mark, Pen
from workbook.render.figures.plot_paths import Places, polygons, segments

_LINES = (
    Pen(0, 1.2),
    Pen(0.25, 1.2, (4.4, 1.9)),
    Pen(0.1, 1.2, (1.2, 2)),
    Pen(0.45, 1.2, (7.7, 1.9, 1.2, 1.9)),
    Pen(0, 1.2, (7.2, 1.8, 1.2, 1.8, 1.2, 1.8)),
)
_SEGMENTS, _STEPS = Pen(0.4, 0.9, (1.8, 0.9)), Pen(0.15, 0.8)
_ROUND: tuple[Point, ...] = ()
_SQUARE = ((-0.45, -0.45), (0.45, -0.45), (0.45, 0.45), (-0.45, 0.45))
_TRIANGLE = ((-0.6, -0.4), (0.6, -0.4), (0, 0.65))
_DIAMOND = ((-0.62, 0), (0, -0.62), (0.62, 0), (0, 0.62))
_SHAPES = ((_ROUND, 0.15), (_SQUARE, 1), (_TRIANGLE, 0.6), (_DIAMOND, 1))
_CROWD, _MANY_DOTS = 25, 60


class Marker(Frozen):
    """`corners` are for a marker one point across. A round one has none, and is all of its `grey`."""

    corners: tuple[Point, ...]
    size: float
    grey: float
    fill: float

    def at(self, places: Places) -> Mark:
        if self.corners:
            corners = places[:, None] + numpy.multiply(self.corners, self.size)
            return Mark(polygons(corners), Pen(self.grey, 0.6, fill=self.fill))
        # A very short stroke with round ends is a disc, in a sixth of the bytes.
        ends = places[:, None] + ((-0.05, 0), (0.05, 0))
        return Mark(segments(ends), Pen(self.grey, self.size, round_ends=True))


class Look(Frozen):
    """A `crowd` of dots is paler and goes under the lines, since a fitted curve must show through it."""

    line: Pen | None
    marker: Marker | None = None
    crowd: bool = False

    def sample(self, left: float, right: float, level: float) -> list[Mark]:
        """Returns what stands for the trace in the legend."""
        ends = numpy.array([(left, level), (right, level)])
        line = [Mark(segments(ends), self.line)] if self.line else []
        return line + ([self.marker.at(ends.mean(axis=0, keepdims=True))] if self.marker else [])


def looks_of(panel: Panel) -> list[Look]:
    lines, shapes = cycle(_LINES), cycle(_SHAPES)
    # One size for all, or the smaller of two sets would seem to matter more.
    dots = sum(len(trace.points) for trace in panel.traces if trace.style in ("dots", "path"))
    size = 4.6 if dots < _CROWD else 3.8 if dots < _MANY_DOTS else 3.1
    looks = []
    for trace in panel.traces:
        if trace.style in ("line", "arrows"):
            looks.append(Look(next(lines)))
        elif trace.style == "segments":
            looks.append(Look(_SEGMENTS))
        else:
            corners, fill = next(shapes)
            crowd = trace.style == "dots" and dots >= _CROWD
            marker = Marker(corners, size, 0.55 if crowd and not corners else 0.15, fill)
            looks.append(Look(_STEPS if trace.style == "path" else None, marker, crowd))
    return looks
