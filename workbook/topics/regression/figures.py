"""The figures of a few samples: with a fitted line, or before and after scaling."""

from collections.abc import Sequence

from workbook.exercise.plots import are_plottable, around, as_float, in_plane
from workbook.exercise.steps import Figure, Panel, Trace, phrase
from workbook.maths.expr import Expr, Name
from workbook.maths.values import Exact, Scalar

_MOST_NAMED = 12


def fitted_line_figure(
    labels: tuple[Expr, Expr], xs: Sequence[Exact], ys: Sequence[Exact], intercept: Exact, slope: Exact
) -> Figure | None:
    """Returns the data, the line, and each residual as an upright segment."""
    data = tuple(map(in_plane, zip(xs, ys, strict=True)))
    fitted = [(as_float(x), as_float(intercept + slope * x)) for x in xs]
    line = tuple((x, as_float(intercept) + as_float(slope) * x) for x in around([x for x, _ in data], 0.08))
    if not are_plottable(*data, *fitted, *line):
        return None
    gaps = tuple(end for pair in zip(data, fitted, strict=True) if pair[0] != pair[1] for end in pair)
    traces = [Trace(data, "dots", phrase("figures.data")), Trace(line, label=phrase("figures.line"))]
    if gaps:
        traces.append(Trace(gaps, "segments", phrase("figures.residuals")))
    return Figure((Panel(*labels, tuple(traces)),), phrase("figures.fit" if gaps else "figures.exact-fit"))


def scaling_figure(before: Sequence[Sequence[Scalar]], after: Sequence[Sequence[Scalar]]) -> Figure | None:
    if not are_plottable(*before, *after):
        return None
    panels = []
    for letter, title, rows in (("x", "scaling.before", before), ("z", "scaling.after", after)):
        points = tuple(map(in_plane, rows))
        names = tuple(str(j + 1) for j in range(len(points))) if len(points) <= _MOST_NAMED else ()
        dots, name = Trace(points, "dots", names=names), Name(letter)
        panels.append(Panel(name.numbered(1), name.numbered(2), (dots,), phrase(title), equal_axes=True))
    return Figure(tuple(panels), phrase("scaling.figure"))
