"""Figures of plane vectors as arrows."""

from collections.abc import Iterable, Sequence

from workbook.exercise.plots import are_plottable, in_plane
from workbook.exercise.steps import Figure, Inline, Panel, Phrase, Trace
from workbook.maths.expr import Name
from workbook.maths.values import Exact

Plane = Sequence[Exact]
ORIGIN = (0, 0)


def arrows_figure(
    arrows: Sequence[tuple[Inline, Plane, Plane]], alt: Phrase, corners: Iterable[Plane] = ()
) -> Figure | None:
    """Draws each (label, tail, head), and a line through `corners`. None if an arrow has no length or is too long."""
    if any(tuple(tail) == tuple(head) or not are_plottable(tail, head) for _, tail, head in arrows):
        return None
    traces = [Trace(tuple(map(in_plane, ends)), "arrows", label) for label, *ends in arrows]
    if route := tuple(map(in_plane, corners)):
        traces.append(Trace(route))
    return Figure((Panel(Name("x").at(1), Name("x").at(2), tuple(traces), equal_axes=True),), alt)
