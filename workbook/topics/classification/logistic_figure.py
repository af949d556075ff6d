"""The figure of a logistic regression: the samples of each class, and the boundary between them."""

import math
from collections.abc import Sequence

from workbook.exercise.curve_points import around, as_float
from workbook.exercise.steps import Figure, Panel, Point, Trace, phrase
from workbook.maths.expr import Name
from workbook.topics.descent.regression_keys import Keys
from workbook.topics.descent.step import Vector

_LARGEST, _CURVE_POINTS = 1e100, 80


def boundary_figure(given: Keys, weights: Vector) -> Figure | None:
    """One feature has the curve of the probability too. There is no figure for more than two."""
    rows = [tuple(map(as_float, row)) for row in given.rows]
    bias, *slopes = [0.0] * (not given.intercept) + [as_float(weight) for weight in weights]
    if len(slopes) > 2 or not math.hypot(bias, *slopes, *(entry for row in rows for entry in row)) < _LARGEST:
        return None
    places = [(row[0], row[1] if len(row) > 1 else float(y)) for row, y in zip(rows, given.y, strict=True)]
    classes = {label: tuple(at for at, y in zip(places, given.y, strict=True) if y == label) for label in (1, 0)}
    traces = [Trace(dots, "dots", phrase("logistic-regression.class", label=y)) for y, dots in classes.items() if dots]
    across, up = (around(values, 0.25) for values in zip(*places, strict=True))
    x, name = Name("x"), "line"
    if len(slopes) == 1:
        xs = (across[0] + (across[1] - across[0]) * step / _CURVE_POINTS for step in range(_CURVE_POINTS + 1))
        traces.append(
            Trace(tuple((at, (1 + math.tanh((bias + slopes[0] * at) / 2)) / 2) for at in xs), label=Name("p"))
        )
        up, name = (-0.1, 1.1), "curve"
    if line := _within(bias, [*slopes, 0.0][:2], across, up):
        traces.append(Trace(line, label=phrase("logistic-regression.boundary")))
    panel = Panel(*((x, Name("p")) if name == "curve" else (x.at(1), x.at(2))), tuple(traces))
    return Figure((panel,), phrase(f"logistic-regression.figure-{name}{'' if line else '-beyond'}"))


def _within(bias: float, slopes: Sequence[float], across: Point, up: Point) -> tuple[Point, ...]:
    """Returns where the line of score 0 crosses the edges of the view, if it does."""
    a, b = slopes
    ends = [(x, y) for x in across if b and up[0] <= (y := -(bias + a * x) / b) <= up[1]]
    ends += [(x, y) for y in up if a and across[0] <= (x := -(bias + b * y) / a) <= across[1]]
    return (min(ends), max(ends)) if len(ends) > 1 else ()
