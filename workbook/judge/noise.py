"""Tells a true difference between reals, however small, from rounding error, however large."""

from workbook.expr import Expr, Limit, Name
from workbook.judge.evaluator import Evaluator
from workbook.judge.sampling import Sampler
from workbook.judge.scalars import Dual, bits, is_real
from workbook.scope import Scope
from workbook.values import Scalar, Value, as_real, entries_of, is_exact, reals


class Gauge(Evaluator):
    """Notes how far from 1 the numbers get, in bits, which bounds what cancellation can cost.

    It `is_blurred` once it has used a number that more digits would not improve.
    """

    def __init__(self, scope: Scope, sampler: Sampler) -> None:
        super().__init__(scope, sampler)
        self.reach = 0
        self.is_blurred = False

    def value(self, tree: Expr) -> Value:
        value = super().value(tree)
        given = entries_of(self.scope.meanings.get(tree)) if isinstance(tree, Name) else []
        self.is_blurred |= isinstance(tree, Limit) or any(is_real(entry) for entry in given)
        self.reach = max(self.reach, *map(_reach, entries_of(value)))
        return value


def _reach(number: Scalar) -> int:
    if isinstance(number, Dual):
        return max(_reach(number.value), _reach(number.slope))
    if is_exact(number):
        return abs(bits(number.numerator) - bits(number.denominator))
    return abs(reals().mag(number)) if is_real(number) and number else 0


def is_tight(a: Scalar, b: Scalar) -> bool:
    """Whether two numbers share nearly all the digits that reals are worked to."""
    a, b = as_real(a), as_real(b)
    return bool(a == b or reals().mag(a - b) < reals().mag(a) - reals().prec * 7 // 8)


def is_steady(gap: Scalar, finer: Scalar) -> bool:
    """Rounding error shrinks when more digits are used, and a true difference stays as it is."""
    return bool(gap and abs(gap - finer) * 2**32 < abs(gap))
