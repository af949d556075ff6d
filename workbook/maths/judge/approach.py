"""Evaluates a limit by coming very close, with digits enough to survive the cancellation."""

from __future__ import annotations

from typing import TYPE_CHECKING

from workbook.maths.expr import INFINITY, Limit, Name, Neg, ungrouped, variables_of
from workbook.maths.failures import Undecidable
from workbook.maths.judge.arrays import scalar
from workbook.maths.judge.scalars import Dual, as_real
from workbook.maths.values import DIGITS, Scalar, reals

if TYPE_CHECKING:
    from workbook.maths.judge.evaluator import Evaluator

# Odd and even, so that neither an alternating sign nor a wave looks still.
_FAR = (10**70 + 1, 2 * 10**90)
# A quotient by h⁵ loses 450 digits.
_WORKING_DIGITS = 600
_SIDES = {"": (1, -1), "+": (1,), "-": (-1,)}


def limit(evaluator: Evaluator, tree: Limit) -> Scalar:
    require_explicit(tree)
    with reals().workdps(_WORKING_DIGITS):
        sides = [[value_at(evaluator, tree, place) for place in side] for side in approaches(evaluator, tree, _FAR)]
        tolerance = reals().mpf(10) ** -DIGITS
        # A quotient that is 0 throughout comes out as noise, which grows as the step shrinks.
        if all(abs(last) <= max(abs(first) * 1e-9, tolerance**5) and abs(last) < tolerance for first, last in sides):
            return reals().zero
        value = sides[0][-1]
        if any(abs(last - first) > abs(last) * tolerance**0.7 for first, last in sides):
            raise Undecidable("the values do not settle on a limit")
        if abs(sides[-1][-1] - value) > abs(value) * tolerance**0.7:
            raise Undecidable("the limits from the two sides differ")
    return +value


def require_explicit(tree: Limit) -> None:
    """Refuses lim aₙ and lim y, in which sampling would take the name for a constant."""
    nodes = list(tree.body.walk())
    if any(isinstance(node, Limit) for node in nodes):
        raise Undecidable("one limit is inside another")
    indices = [index for node in nodes if isinstance(node, Name) for index in (node.sub, node.upper) if index]
    is_hidden = variables_of(tree.body) and not tree.body.depends_on(tree.variable)
    if is_hidden or any(index.depends_on(tree.variable) for index in indices):
        raise Undecidable("it does not say how the formula varies")


def approaches(evaluator: Evaluator, tree: Limit, steps: tuple[int, ...]) -> list[list[Scalar]]:
    """Returns ever nearer places on each side from which the limit is taken."""
    if (end := ungrouped(tree.target)) in (INFINITY, Neg(INFINITY)):
        return [[as_real(far if end == INFINITY else -far) for far in steps]]
    centre = _real(evaluator.scalar(tree.target))
    return [[centre + side / as_real(far) for far in steps] for side in _SIDES[tree.side]]


def value_at(evaluator: Evaluator, tree: Limit, place: Scalar) -> Scalar:
    return _real(scalar(evaluator.value_with({tree.variable: place}, tree.body)))


def _real(value: Scalar) -> Scalar:
    if isinstance(value, Dual):
        raise Undecidable("a limit is being differentiated")
    return as_real(value)
