"""The figure of a line fitted to a few samples."""

import math
from collections.abc import Sequence

from workbook.exercise.curve_points import around, as_float
from workbook.exercise.steps import Figure, Panel, Trace, phrase
from workbook.maths.expr import Expr
from workbook.maths.values import Exact

_LARGEST = 1e100


def fitted_line_figure(
    labels: tuple[Expr, Expr], xs: Sequence[Exact], ys: Sequence[Exact], intercept: Exact, slope: Exact
) -> Figure | None:
    """Returns the data, the line, and each residual as an upright segment."""
    data = tuple((as_float(x), as_float(y)) for x, y in zip(xs, ys, strict=True))
    fitted = [(as_float(x), as_float(intercept + slope * x)) for x in xs]
    line = tuple((x, as_float(intercept) + as_float(slope) * x) for x in around([x for x, _ in data], 0.08))
    if not all(math.hypot(*place) < _LARGEST for place in (*data, *fitted, *line)):
        return None
    gaps = tuple(end for pair in zip(data, fitted, strict=True) if pair[0] != pair[1] for end in pair)
    traces = [Trace(data, "dots", phrase("figures.data")), Trace(line, label=phrase("figures.line"))]
    if gaps:
        traces.append(Trace(gaps, "segments", phrase("figures.residuals")))
    return Figure((Panel(*labels, tuple(traces)),), phrase("figures.fit" if gaps else "figures.exact-fit"))
