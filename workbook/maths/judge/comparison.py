"""Decides a relation between two sides, at seeded points and beside every kink where they have variables."""

import operator
from collections.abc import Callable
from contextlib import suppress
from enum import Enum
from fractions import Fraction

from workbook import limits
from workbook.frozen import Frozen
from workbook.maths.expr import Emphasis, Expr, Matrix, Neg, Number, Power, Product, Tuple
from workbook.maths.failures import Misfit, OutOfRange, Undecidable, Undefined
from workbook.maths.judge.arrays import Identity, aligned, is_scalar
from workbook.maths.judge.evaluator import Evaluator, NeedsWhole
from workbook.maths.judge.landmarks import far_points
from workbook.maths.judge.noise import Gauge, is_steady, is_tight
from workbook.maths.judge.scalars import as_fraction, as_real, is_real, round_alike
from workbook.maths.sampling import TRIALS, Sampler
from workbook.maths.scope import EMPTY, Scope, Whole
from workbook.maths.values import DIGITS, Array, Scalar, Value, entries_of, is_exact, reals

_AGREEING_TRIALS = 3
# How far from 1 numbers may get at a far point, where more digits cannot settle a mismatch.
_BLURRED_BITS = 50
_ORDERS = {"<": operator.lt, "≤": operator.le, ">": operator.gt, "≥": operator.ge}
Test = Callable[[Scalar, Scalar], bool]
Pairs = list[tuple[Scalar, Scalar]]


class Verdict(Enum):
    HOLDS = "holds"
    WRONG = "wrong"
    UNKNOWN = "unknown"


class Judgement(Frozen):
    """`left` and `right` are the sides' values at the last point tried. `sampled` says that they had variables."""

    verdict: Verdict
    left: Value = None
    right: Value = None
    sampled: bool = False
    reason: str = ""


def same(a: Scalar, b: Scalar) -> bool:
    """Whether two numbers are equal: exactly, or to half the digits that reals are worked to."""
    if is_exact(a) and is_exact(b):
        return bool(a.as_integer_ratio() == b.as_integer_ratio())
    a, b = as_real(a), as_real(b)
    if a == b:
        return True
    magnitude, bits = reals().mag, reals().prec
    gap = magnitude(a - b)
    return bool(gap < magnitude(a) - bits // 2 or gap < -bits * 7 // 8)


def paired(left: Value, right: Value) -> Pairs:
    """Pairs the entries of two values, or raises Misfit. A plain 0 is also a zero vector."""
    if is_scalar(left) and is_scalar(right):
        return [(left, right)]
    if isinstance(left, Identity) and isinstance(right, Identity):
        return [(left.scale, right.scale)]
    if isinstance(left, Array) and type(right) is int and right == 0:
        return [(entry, 0) for entry in left.entries]
    if not isinstance(left, Array) and not isinstance(right, Array):
        raise Misfit("a number is not a matrix")
    first, second = aligned(left, right)
    return list(zip(first.entries, second.entries, strict=True))


class Judge:
    """Judges sides in one scope, and remembers their values, since a chain uses most sides twice.

    With `positive`, variables are tried above zero only, as most authors mean them.
    """

    def __init__(self, scope: Scope = EMPTY, *, positive: bool = False) -> None:
        self._scope = scope
        self._positive = positive
        self._evaluators: dict[int, Evaluator] = {}
        self._values: dict[tuple[Expr, int], tuple[Value, bool]] = {}

    def decide(self, left: Expr, relation: str, right: Expr, places: int = 4) -> Judgement:
        """Decides =, ≠, an inequality, or ≈, which means that both sides round alike to `places`.

        An entry on the right that is written with more places must be right to those too.
        """
        if relation == "=" and self._scope.unfolded(left) == right:
            return Judgement(Verdict.HOLDS)
        if relation == "≈":
            finer = _written_places(right)
            return self.compare(left, right, lambda a, b: round_alike(a, b, max(places, finer.get(abs(b), 0))))
        if order := _ORDERS.get(relation):
            return self.compare(
                left, right, lambda a, b: order(0 if same(a, b) else as_fraction(a) - as_fraction(b), 0)
            )
        judgement = self.compare(left, right)
        if relation == "=" or judgement.verdict is Verdict.UNKNOWN:
            return judgement
        verdict = Verdict.HOLDS if judgement.verdict is Verdict.WRONG else Verdict.WRONG
        return Judgement(verdict, judgement.left, judgement.right, judgement.sampled)

    def compare(self, left: Expr, right: Expr, test: Test = same) -> Judgement:
        """Holds when `test` passes on every pair of entries, at every point where both sides are defined."""
        try:
            return self._compare(left, right, test)
        except NeedsWhole as need:
            self._scope = self._scope.extended(dict.fromkeys(need.names, Whole(2, 7)))
            self._evaluators.clear()
            self._values.clear()
            return self.compare(left, right, test)
        except Undecidable as error:
            return Judgement(Verdict.UNKNOWN, reason=str(error))

    def holds(self, left: Expr, right: Expr, test: Test = same) -> bool:
        """Whether the sides are known to agree. What cannot be decided does not hold."""
        return self.compare(left, right, test).verdict is Verdict.HOLDS

    def _compare(self, left: Expr, right: Expr, test: Test) -> Judgement:
        judgement = self._near_zero(left, right, test)
        is_settled = judgement.verdict is Verdict.WRONG or (
            judgement.verdict is Verdict.HOLDS and not judgement.sampled
        )
        if is_settled or test is not same or left == right:
            return judgement
        are_exact = not any(is_real(entry) for side in (judgement.left, judgement.right) for entry in entries_of(side))
        near, work = Sampler(0, positive=self._positive), 0
        for point in far_points((left, right), self._scope, near, are_exact=are_exact):
            evaluator = Evaluator(self._scope, far := Sampler(0, positive=self._positive, pinned=point))
            with suppress(Undecidable):
                a, b = evaluator.run(left), evaluator.value(right)
                if self._differ(left, right, paired(a, b), far, is_far=True):
                    return Judgement(Verdict.WRONG, a, b, True)
            if (work := work + limits.JUDGE_OPERATIONS - evaluator.budget) > limits.JUDGE_OPERATIONS:
                break
        return judgement

    def _near_zero(self, left: Expr, right: Expr, test: Test) -> Judgement:
        agreed, wasted, judgement = 0, 0, Judgement(Verdict.UNKNOWN)
        for trial in range(TRIALS):
            try:
                (a, varies), (b, also) = self._value(left, trial), self._value(right, trial)
            except NeedsWhole:
                raise
            except Undecidable as error:
                # Another point may be in the domain, or give numbers of a size that can be worked with.
                if not self._sampler(trial).used or not isinstance(error, Undefined | OutOfRange):
                    raise
                judgement = judgement if agreed else Judgement(Verdict.UNKNOWN, reason=str(error))
                wasted += limits.JUDGE_OPERATIONS - self._evaluators[trial].budget
                if wasted > limits.JUDGE_OPERATIONS:
                    break
                continue
            sampled = varies or also
            try:
                pairs = paired(a, b)
            except Misfit as error:
                return Judgement(Verdict.WRONG, a, b, sampled, str(error))
            if sampled and test is same:
                fails = self._differ(left, right, pairs, self._sampler(trial), is_far=False)
            else:
                failing = [is_exact(x) and is_exact(y) for x, y in pairs if not test(x, y)]
                fails = bool(failing) and (any(failing) or self._still_fails(left, right, test, self._sampler(trial)))
            if fails:
                return Judgement(Verdict.WRONG, a, b, sampled)
            agreed, judgement = agreed + 1, Judgement(Verdict.HOLDS, a, b, sampled)
            if not sampled or agreed == _AGREEING_TRIALS:
                break
        return judgement

    def _differ(self, left: Expr, right: Expr, pairs: Pairs, sampler: Sampler, *, is_far: bool) -> bool:
        """Whether formulas differ at the sampler's point. No tolerance is absolute, so tiny values count too."""
        if all(same(x, y) if is_exact(x) and is_exact(y) else is_tight(x, y) for x, y in pairs):
            return False
        # Far out, rounding can leave an exact 0 behind, as it does in ln(tanh x) or sign(1 − tanh x).
        if not is_far and any(is_exact(x) and is_exact(y) and x != y for x, y in pairs):
            return True
        gauge = Gauge(self._scope, sampler)
        gauge.run(left)
        gauge.run(right)
        fails = not all(same(x, y) for x, y in pairs)
        if (needs := gauge.needs()) is None:
            is_trusted = not is_far or gauge.reach < _BLURRED_BITS
            return fails and is_trusted and self._still_fails(left, right, same, sampler)
        gaps, (precision, least) = [], needs
        for bits in (precision, precision + reals().prec):
            with reals().workprec(bits):
                gaps.append([as_real(x) - as_real(y) for x, y in self._afresh(left, right, sampler)])
        return any(abs(gap) > least and is_steady(gap, finer) for gap, finer in zip(*gaps, strict=True))

    def _still_fails(self, left: Expr, right: Expr, test: Test, sampler: Sampler) -> bool:
        """Whether a mismatch among reals remains with many more digits, since cancellation can eat them all."""
        with reals().workdps(5 * DIGITS):
            pairs = self._afresh(left, right, sampler)
        return not all(test(x, y) for x, y in pairs)

    def _afresh(self, left: Expr, right: Expr, sampler: Sampler) -> Pairs:
        evaluator = Evaluator(self._scope, sampler)
        return paired(evaluator.run(left), evaluator.run(right))

    def _sampler(self, trial: int) -> Sampler:
        if trial not in self._evaluators:
            self._evaluators[trial] = Evaluator(self._scope, Sampler(trial, positive=self._positive))
        sampler = self._evaluators[trial].sampler
        assert sampler is not None
        return sampler

    def _value(self, tree: Expr, trial: int) -> tuple[Value, bool]:
        if (known := self._values.get((tree, trial))) is None:
            sampler = self._sampler(trial)
            sampler.used = False
            known = self._values[tree, trial] = self._evaluators[trial].run(tree), sampler.used
        return known


def _written_places(side: Expr) -> dict[Scalar, int]:
    """Returns the places of each entry, by its size, in a side that is only numerals."""
    match side:
        case Number():
            return {side.value: side.places}
        case Product((Number() as mantissa, Power(Number("10"), Neg(Number(digits))))) if digits.isdigit():
            return {Fraction(mantissa.value, 10 ** int(digits)): mantissa.places + int(digits)}
        case Neg() | Emphasis() | Tuple() | Matrix():
            return {size: places for child in side.children for size, places in _written_places(child).items()}
    return {}
