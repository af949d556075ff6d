"""Outlines, and the boxes that they are cut to. Lengths are in points, and y runs upwards.

A path has matplotlib's codes, but loading its own class would take longer than drawing a class's figures.
"""

from collections.abc import Iterable

import numpy
from numpy.typing import ArrayLike, NDArray

from workbook.frozen import Frozen

# One row for each point. A row of nan breaks a line.
Places = NDArray[numpy.float64]
# A curve is quadratic, with the code at its control point and at its end. The place of a CLOSE is not used.
MOVE, LINE, CURVE, CLOSE = b"\x01", b"\x02", b"\x03", b"\x4f"
# A line that runs along a box's edge is within it.
_LEEWAY = 1e-3


class Box(Frozen):
    left: float
    bottom: float
    right: float
    top: float

    @property
    def corners(self) -> Places:
        left, bottom, right, top = self.left, self.bottom, self.right, self.top
        return numpy.array([(left, bottom), (right, bottom), (right, top), (left, top)])

    def holds(self, places: Places) -> NDArray[numpy.bool_]:
        xs, ys = places.T
        inside: NDArray[numpy.bool_] = (self.left <= xs) & (xs <= self.right) & (self.bottom <= ys) & (ys <= self.top)
        return inside


class Path(Frozen, eq=False):
    """Each place has a code, which says how the pen gets there."""

    places: Places
    codes: bytes


def line_through(places: Places) -> Path:
    return Path(places, (MOVE + LINE * len(places))[: len(places)])


def segments(ends: ArrayLike) -> Path:
    """Takes the points in pairs."""
    places = numpy.asarray(ends, dtype=float).reshape(-1, 2)
    return Path(places, (MOVE + LINE) * (len(places) // 2))


def polygons(corners: Places) -> Path:
    """`corners[i]` are those of one polygon."""
    count, sides, _ = corners.shape
    return Path(corners[:, [*range(sides), 0]].reshape(-1, 2), (MOVE + LINE * (sides - 1) + CLOSE) * count)


def moved(path: Path, x: float, y: float) -> Path:
    return Path(numpy.add(path.places, (x, y)), path.codes)


def joined(paths: Iterable[Path]) -> Path:
    """One path costs much less than several, both to write and to typeset."""
    parts = [Path(numpy.empty((0, 2)), b""), *paths]
    return Path(numpy.concatenate([part.places for part in parts]), b"".join([part.codes for part in parts]))


def within(box: Box, path: Path) -> Path:
    """Returns what a box holds of a path of straight lines, less any line to or from nan."""
    starts, steps = path.places[:-1], numpy.diff(path.places, axis=0)
    lowest, highest = box.corners[::2]
    with numpy.errstate(all="ignore"):
        # How far along each line it meets each edge.
        low, high = (lowest - _LEEWAY - starts) / steps, (highest + _LEEWAY - starts) / steps
    enters, leaves = numpy.minimum(low, high).max(axis=1, initial=0), numpy.maximum(low, high).min(axis=1, initial=1)
    shown = (numpy.frombuffer(path.codes[1:], numpy.uint8) == ord(LINE)) & (enters < leaves)
    goes_on = numpy.append(False, shown)[:-1] & (enters == 0)
    lines, ends = numpy.nonzero(numpy.column_stack((shown & ~goes_on, shown)))
    places = starts[lines] + numpy.where(ends, leaves[lines], enters[lines])[:, None] * steps[lines]
    return Path(places.clip(lowest, highest), numpy.frombuffer(MOVE + LINE, numpy.uint8)[ends].tobytes())
