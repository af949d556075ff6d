"""For each kind that has known mistakes, the lines in which a student works it.

Each takes the kind's keys, which are declared a layer above, and the prompts of the exercise's parts.
"""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

from workbook.exercise.steps import Inline
from workbook.maths.expr import Expr, Name, as_expr, point
from workbook.maths.values import Value
from workbook.topics.descent import regression_keys
from workbook.topics.descent.linear_loss import Model, Y
from workbook.topics.descent.rework import course_on
from workbook.topics.descent.step import Vector
from workbook.topics.descent.surface import surface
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


def _names(asked: Prompts) -> list[Name]:
    return [prompt for prompt in asked() if isinstance(prompt, Name)]
