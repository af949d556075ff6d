"""Evaluates derivatives and gradients by forward differentiation, which needs no algebra."""

from __future__ import annotations

from functools import reduce
from typing import TYPE_CHECKING

from workbook import limits
from workbook.maths.expr import Apply, Derivative, Expr, Gradient, Name, Tuple, variables_of
from workbook.maths.failures import Undecidable
from workbook.maths.judge.arrays import is_scalar, scalar
from workbook.maths.judge.scalars import Dual, parts
from workbook.maths.scope import Function, Scope
from workbook.maths.values import Array, Value, matrix

if TYPE_CHECKING:
    from workbook.maths.judge.evaluator import Evaluator

_X = Name("x")


def derivative(evaluator: Evaluator, tree: Derivative) -> Value:
    variable, body = tree.variable or _primed_variable(evaluator.scope, tree.body), tree.body
    if evaluator.level + tree.order > limits.DERIVATIVE_ORDER + 2:
        raise Undecidable("the derivative's order is too high")
    core, steps = body, [(variable, tree.order)]
    while isinstance(core, Derivative) and core.variable:
        steps.insert(0, (core.variable, core.order))
        core = core.body
    if isinstance(core, Apply) and not core.primes and not any(core.depends_on(name) for name, _ in steps):
        # ∂f/∂x(1, 3) is the partial at that point.
        function = evaluator.function(core.function)
        if all(name in function.parameters for name, _ in steps):
            formula = reduce(lambda inner, step: Derivative(inner, *step), steps, function.body)
            return evaluator.value_with(evaluator.arguments(core), formula)
    if tree.order > 1:
        body = Derivative(body, variable, tree.order - 1)
    place = evaluator.name(variable)
    if is_scalar(place):
        return _slope(evaluator, body, variable, Dual(evaluator.level + 1, place, 1))
    if not isinstance(place, Array):
        raise Undecidable("the variable has no size")

    def partial(row: int, column: int) -> Value:
        rows = [list(entries) for entries in place.rows]
        rows[row][column] = Dual(evaluator.level + 1, rows[row][column], 1)
        return scalar(_slope(evaluator, body, variable, Array(matrix(rows).rows, place.flat)))

    height, width = place.shape
    return Array(tuple(tuple(partial(row, column) for column in range(width)) for row in range(height)), place.flat)


def gradient(evaluator: Evaluator, tree: Gradient) -> Value:
    body = tree.body
    if tree.variable and not isinstance(body, Apply):
        return derivative(evaluator, Derivative(body, tree.variable))
    if isinstance(body, Apply):
        function, place = evaluator.function(body.function), evaluator.arguments(body)
    elif isinstance(body, Name):
        function, place = evaluator.function(body), {}
    else:
        function, place = Function(tuple(sorted(variables_of(body), key=repr)), body), {}
    variables = (tree.variable,) if tree.variable in function.parameters else function.parameters
    if not variables:
        raise Undecidable("the gradient's variables are not known")
    partials = tuple(Derivative(function.body, variable) for variable in variables)
    return evaluator.value_with(place, partials[0] if len(partials) == 1 else Tuple(partials))


def _slope(evaluator: Evaluator, body: Expr, variable: Name, place: Value) -> Value:
    level = evaluator.level = evaluator.level + 1
    value = evaluator.value_with({variable: place}, body)
    evaluator.level -= 1
    return value.map(lambda entry: parts(entry, level)[1]) if isinstance(value, Array) else parts(value, level)[1]


def _primed_variable(scope: Scope, body: Expr) -> Name:
    if scope.variable:
        return scope.variable
    if isinstance(body, Name) and isinstance(function := scope.meanings.get(body), Function):
        names = list(function.parameters)
    else:
        names = variables_of(body)
    if _X in names or not names:
        return _X
    if len(names) > 1:
        raise Undecidable("a prime does not say which variable is meant")
    return names[0]
