"""For each kind that has known mistakes, the lines in which a student works it.

Each takes the kind's keys, which are declared a layer above, and the prompts of the exercise's parts.
"""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

from workbook.exercise.steps import Inline, phrase
from workbook.exercise.weights import weight_name
from workbook.maths.compute import compute
from workbook.maths.expr import Expr, Name, as_expr, point, transpose
from workbook.maths.values import Value, column, matrix
from workbook.topics.descent import regression_keys
from workbook.topics.descent.linear_loss import Model, Y
from workbook.topics.descent.rework import course_on
from workbook.topics.descent.step import Vector
from workbook.topics.descent.surface import surface
from workbook.topics.matrices.operation_lines import inverse_line
from workbook.topics.regression.least_squares import ONES_FORGOTTEN, normal_system
from workbook.topics.regression.loss_forms import LOSSES
from workbook.topics.slips.trail import Trail
from workbook.topics.slips.trail_descents import descend

_A, _B, _C, _S, _X = map(Name, "ABCSX")
# Finding the prompts takes the whole exercise, worked, so it is put off until a script needs them.
Prompts = Callable[[], Sequence[Inline]]


def regression(trail: Trail, given: regression_keys.Keys, asked: Prompts) -> None:
    model, j = Model(Name("w"), len(given.rows[0]), given.intercept, LOSSES[given.loss]), as_expr(1)

    def slope(sample: int, at: Vector) -> tuple[Expr, Mapping[Name, Value]]:
        names, values = [*model.weights, *model.inputs(j), Y.at(j)], [*at, *given.rows[sample], given.y[sample]]
        return model.sample_gradient(model.weights, j), dict(zip(names, values, strict=True))

    descend(trail, given.course(), _names(asked), slope, has_samples=True)


def descent(trail: Trail, given: Any, asked: Prompts) -> None:
    shape = surface(given.f, given.variables)

    def slope(_sample: int, at: Vector) -> tuple[Expr, Mapping[Name, Value]]:
        return point(shape.partials), dict(zip(shape.variables, at, strict=True))

    descend(trail, course_on(shape, given.rate, given.start, given.steps), _names(asked), slope, has_samples=False)


def normal_equation(trail: Trail, given: Any, asked: Prompts) -> None:
    system = normal_system(given.columns, given.y, intercept=given.intercept, ridge=given.ridge)
    rows = matrix([*[[1] * len(given.y)] * given.intercept, *given.columns])
    design, y = matrix(zip(*rows.rows, strict=True)), column(given.y)
    gram = trail.let(phrase("trail.finding", what=transpose(_X) * _X), _A, _A * _B, {_A: rows, _B: design})
    if given.ridge:
        penalty = compute(_A - _B, {_A: system.coefficients, _B: gram})
        gram = trail.let(phrase("trail.penalty"), _A.at(1), _A + _B, {_A: gram, _B: penalty})
    moments = trail.let(phrase("trail.finding", what=transpose(_X) * Y), _B, _A * _B, {_A: rows, _B: y})

    def unscaled(mistake: str) -> Value | None:
        wrong = inverse_line(_C, _A, system.coefficients).wrong
        return compute(formula) if callable(wrong) and (formula := wrong(mistake)) else None

    def through_the_origin(mistake: str) -> Value | None:
        weights = system.mistaken(mistake) if mistake == ONES_FORGOTTEN else None
        return column(weights) if weights else None

    inverse = trail.let(phrase("trail.inverse"), _C, _A**-1, {_A: gram}, wrong=unscaled)
    theta = weight_name(trail.working.settings, ("A", "B", "C", "X", "x", "y", "r", "j", "D", "I", "T", "lambda"))
    weights = trail.let(phrase("trail.weights"), theta, _A * _B, {_A: inverse, _B: moments}, wrong=through_the_origin)
    trail.let(phrase("trail.residuals"), Name("r"), _A * _B - _C, {_A: design, _B: weights, _C: y})


def _names(asked: Prompts) -> list[Name]:
    return [prompt for prompt in asked() if isinstance(prompt, Name)]
