"""Tells a true difference between reals, however small, from rounding error, however large."""

from workbook.maths.expr import Call, Expr, Limit, Name, Quotient, Series, Sum
from workbook.maths.judge.evaluator import Evaluator
from workbook.maths.judge.scalars import Dual, as_real, bits, is_real
from workbook.maths.sampling import Sampler
from workbook.maths.scope import Scope
from workbook.maths.values import Scalar, Value, entries_of, is_exact, reals

# Numbers this many bits from 1 can still be worked with digits enough for any cancellation.
_FARTHEST = 3000
_HARMLESS_LOSS = 40


class Gauge(Evaluator):
    """Notes how far from 1 the numbers get, in bits, which bounds what cancellation can cost.

    It `is_blurred` once it has used a number that more digits would not improve.
    """

    def __init__(self, scope: Scope, sampler: Sampler) -> None:
        super().__init__(scope, sampler)
        self.reach = 0
        self.is_blurred = False
        # The most that an error can have been magnified by, and whether digits can have been lost at all.
        self._gain = 0
        self._may_cancel = False
        self._latest: dict[Expr, list[Scalar]] = {}

    def value(self, tree: Expr) -> Value:
        value = super().value(tree)
        given = entries_of(self.scope.meanings.get(tree)) if isinstance(tree, Name) else []
        self.is_blurred |= isinstance(tree, Limit) or any(map(is_real, given))
        numbers = self._latest[tree] = [number for entry in entries_of(value) for number in _numbers(entry)]
        sizes = [_size(number) for number in numbers if number]
        divisors = self._latest.get(tree.bottom, []) if isinstance(tree, Quotient) else []
        self.reach = max([self.reach, *map(abs, sizes)])
        self._gain = max([self._gain, *sizes, *(-_size(number) for number in divisors if number)])
        self._may_cancel |= self._loses_digits(tree, value)
        return value

    def _loses_digits(self, tree: Expr, value: Value) -> bool:
        reals_used = [x for child in tree.children for x in self._latest.get(child, []) if is_real(x) and x]
        if not (is_real(value) or is_exact(value)):
            # Slopes and matrices are added up out of sight.
            return True
        if isinstance(tree, Sum):
            return any(not value or _size(term) > _size(value) + _HARMLESS_LOSS for term in reals_used)
        return isinstance(tree, Call | Series) and bool(reals_used)

    def needs(self) -> tuple[int, Scalar] | None:
        """Returns the bits to work with and the least gap that they can vouch for, or None if none would do."""
        base = 2 * reals().prec
        if self.is_blurred:
            return None
        if self.reach <= _FARTHEST:
            return base + 2 * self.reach, 0
        if not self._may_cancel:
            return base, 0
        return (base + 2 * self._gain, reals().eps) if self._gain <= _FARTHEST else None


def _numbers(entry: Scalar) -> list[Scalar]:
    if isinstance(entry, Dual):
        return _numbers(entry.value) + _numbers(entry.slope)
    return [entry] if is_exact(entry) or is_real(entry) else []


def _size(number: Scalar) -> int:
    return bits(number.numerator) - bits(number.denominator) if is_exact(number) else int(reals().mag(number))


def is_tight(a: Scalar, b: Scalar) -> bool:
    """Whether two numbers share nearly all the digits that reals are worked to."""
    a, b = as_real(a), as_real(b)
    return bool(a == b or reals().mag(a - b) < reals().mag(a) - reals().prec * 7 // 8)


def is_steady(gap: Scalar, finer: Scalar) -> bool:
    """Whether a gap stays as it is with more digits, as a true difference does and rounding error does not."""
    return bool(gap and abs(gap - finer) * 2**32 < abs(gap))
