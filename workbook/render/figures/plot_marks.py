"""What a figure is laid out as: outlines to stroke or fill."""

from collections.abc import Iterator

from workbook.frozen import Frozen
from workbook.render.figures.plot_paths import Box, Path, moved, polygons

# A file keeps its places to a twentieth of a point. Anything finer would only swell it.
GRAINS = 20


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


class Drawing(Frozen):
    """Later marks cover earlier ones."""

    marks: tuple[Mark, ...]
    edges: Box

    @property
    def size(self) -> tuple[float, float]:
        return self.edges.right - self.edges.left, self.edges.top - self.edges.bottom

    def in_grains(self) -> Iterator[Mark]:
        """Yields the paper and then each mark, placed in whole grains from the corner. Pens stay in points."""
        for mark in (Mark(polygons(self.edges.corners[None]), PAPER), *self.marks):
            if mark.path.codes:
                places = moved(mark.path, -self.edges.left, -self.edges.bottom).places
                yield Mark(Path((places * GRAINS).round(), mark.path.codes), mark.pen)
