"""What a figure is laid out as: outlines to stroke or fill. Lengths are in points, and y runs upwards."""

from collections.abc import Iterable, Iterator

import numpy
from matplotlib.path import Path
from numpy.typing import ArrayLike, NDArray

from workbook.frozen import Frozen

# One row for each point. A row of nan breaks a line.
Places = NDArray[numpy.float64]
# A file keeps its places to a twentieth of a point. Anything finer would only swell it.
GRAINS = 20
_FEWEST_SIMPLIFIED = 128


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


class Pen(Frozen):
    """`grey` and `fill` run from 0, black, to 1. A pen with no `width` only fills."""

    grey: float = 0
    width: float = 0
    dashes: tuple[float, ...] = ()
    fill: float | None = None
    round_ends: bool = False


INK, PAPER = Pen(fill=0), Pen(fill=1)


class Mark(Frozen):
    path: Path
    pen: Pen
    clip: Box | None = None


class Drawing(Frozen):
    """Later marks cover earlier ones."""

    marks: tuple[Mark, ...]
    edges: Box

    @property
    def size(self) -> tuple[float, float]:
        return self.edges.right - self.edges.left, self.edges.top - self.edges.bottom

    def in_grains(self) -> Iterator[Mark]:
        """Yields the paper and then each mark, placed in whole grains from the corner. Pens stay in points."""

        def placed(places: ArrayLike) -> Places:
            grains: Places = (numpy.subtract(places, (self.edges.left, self.edges.bottom)) * GRAINS).round()
            return grains

        for mark in (Mark(polygons(self.edges.corners[None]), PAPER), *self.marks):
            if len(mark.path):
                path = Path(placed(mark.path.vertices), mark.path.codes)
                # This is matplotlib's own rule, whatever the user's settings, but it would drop strokes that are dots.
                is_line = path.codes is None or bool(numpy.max(path.codes) <= Path.LINETO)
                path.should_simplify = is_line and len(path) >= _FEWEST_SIMPLIFIED and not mark.pen.round_ends
                path.simplify_threshold = 1
                yield Mark(path, mark.pen, mark.clip and Box(*placed(mark.clip.corners[::2]).ravel()))


def segments(ends: ArrayLike) -> Path:
    """Takes the points in pairs."""
    places = numpy.asarray(ends, dtype=float).reshape(-1, 2)
    return Path(places, numpy.tile([Path.MOVETO, Path.LINETO], len(places) // 2))


def polygons(corners: Places) -> Path:
    """`corners[i]` are those of one polygon."""
    count, sides, _ = corners.shape
    codes = [Path.MOVETO, *[Path.LINETO] * (sides - 1), Path.CLOSEPOLY]
    return Path(corners[:, [*range(sides), 0]].reshape(-1, 2), numpy.tile(codes, count))


def moved(path: Path, x: float, y: float) -> Path:
    return Path(numpy.add(path.vertices, (x, y)), path.codes)


def joined(paths: Iterable[Path]) -> Path:
    """One path costs much less than several, both to write and to typeset."""
    return Path.make_compound_path(*paths)
