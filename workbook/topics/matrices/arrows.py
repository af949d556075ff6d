"""Figures of plane vectors as arrows."""

from collections.abc import Iterable, Sequence

from workbook.exercise.steps import Figure, Inline, Panel, Phrase, Trace
from workbook.maths.expr import Name
from workbook.maths.values import Exact

Plane = Sequence[Exact]
ORIGIN = (0, 0)
_LONGEST = 10**100


def arrows_figure(
    arrows: Sequence[tuple[Inline, Plane, Plane]], alt: Phrase, corners: Iterable[Plane] = ()
) -> Figure | None:
    """Draws each (label, tail, head), and a line through `corners`. None if an arrow has no length or is too long."""
    if any(tuple(tail) == tuple(head) or any(x * x > _LONGEST**2 for x in (*tail, *head)) for _, tail, head in arrows):
        return None
    traces = [Trace(_points(ends), "arrows", label) for label, *ends in arrows]
    if route := _points(corners):
        traces.append(Trace(route))
    return Figure((Panel(Name("x").at(1), Name("x").at(2), tuple(traces), equal_axes=True),), alt)


def _points(points: Iterable[Plane]) -> tuple[tuple[float, float], ...]:
    return tuple((float(x), float(y)) for x, y in points)
