"""Decides a relation between two sides, at seeded points and beside every kink where they have variables."""

import operator
from collections.abc import Callable
from contextlib import suppress
from copy import copy
from enum import Enum
from fractions import Fraction
from functools import lru_cache
from typing import NamedTuple

from workbook import limits
from workbook.frozen import Frozen
from workbook.maths.expr import Emphasis, Expr, Limit, Matrix, Neg, Number, Power, Product, Tuple, variables_of
from workbook.maths.failures import Misfit, OutOfRange, Undecidable, Undefined
from workbook.maths.judge.arrays import Identity, aligned, is_scalar
from workbook.maths.judge.evaluator import Evaluator, NeedsWhole
from workbook.maths.judge.landmarks import far_points
from workbook.maths.judge.noise import Gauge, is_steady, is_tight
from workbook.maths.judge.scalars import as_fraction, as_real, is_real, round_alike
from workbook.maths.sampling import TRIALS, Sampler
from workbook.maths.scope import EMPTY, Near, Scope, Whole
from workbook.maths.values import DIGITS, Array, Scalar, Value, entries_of, is_exact, reals

_AGREEING_TRIALS, _NARROW_TRIALS, _MOST_REMEMBERED, _MOST_SHARED = 3, 3, 2000, 60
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


class _Found(NamedTuple):
    """A side's value in one trial, or the error that it gave, with whether it has a variable and the work spent."""

    value: Value | Undecidable
    varies: bool
    work: int


@lru_cache(maxsize=256)
def _found_in(*_scope: object) -> dict[tuple[Expr, int], _Found]:
    """Returns the store that judges of equal scopes share. One claim is judged by several rules and excuses."""
    return {}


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

    With `positive`, variables are tried above zero only, as most authors mean them, and far out only beside a kink.
    """

    def __init__(self, scope: Scope = EMPTY, *, positive: bool = False) -> None:
        self._positive = positive
        self._enter(scope)

    def _enter(self, scope: Scope) -> None:
        self._scope, meanings = scope, scope.meanings.values()
        # To look a table's worth of numbers up would cost more than to judge the line.
        if len(meanings) > _MOST_SHARED or sum(map(len, map(entries_of, meanings))) > _MOST_SHARED:
            self._values: dict[tuple[Expr, int], _Found] = {}
            return
        # An exact number is equal to the real of its size, but does not act like it.
        kinds: list[type] = [type(entry) for meaning in meanings for entry in entries_of(meaning)]
        self._values = _found_in(self._positive, scope.variable, *scope.meanings.items(), *kinds)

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
            self._enter(self._scope.extended(dict.fromkeys(need.names, Whole(2, 7))))
        except Undecidable as error:
            return Judgement(Verdict.UNKNOWN, reason=str(error))
        return self.compare(left, right, test)

    def holds(self, left: Expr, right: Expr, test: Test = same) -> bool:
        """Whether the sides are known to agree. What cannot be decided does not hold."""
        return self.compare(left, right, test).verdict is Verdict.HOLDS

    def plainly_differ(self, left: Expr, right: Expr) -> bool:
        """Looks at one point only, and does not rule out rounding error."""
        a = self._found(left, 0).value
        if isinstance(a, Undecidable) or isinstance(b := self._found(right, 0).value, Undecidable):
            return False
        try:
            return _are_apart(paired(a, b))
        except Misfit:
            return False

    def _compare(self, left: Expr, right: Expr, test: Test) -> Judgement:
        judgement = self._near_zero(left, right, test)
        is_settled = judgement.verdict is Verdict.WRONG or (
            judgement.verdict is Verdict.HOLDS and not judgement.sampled
        )
        if is_settled or test is not same or left == right:
            return judgement
        if self._positive and judgement.verdict is Verdict.UNKNOWN:
            return judgement
        are_exact = not any(is_real(entry) for side in (judgement.left, judgement.right) for entry in entries_of(side))
        near, work = Sampler(0, positive=self._positive), 0
        # An author may drop what is all but 0 nearby, so a book's sides are tried as exact ones are.
        for point in far_points((left, right), self._scope, near, are_exact=are_exact or self._positive):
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
            last = first = self._found(left, trial)
            if not isinstance(first.value, Undecidable):
                last = self._found(right, trial)
            if isinstance(error := last.value, Undecidable):
                # Another point may be in the domain, or give numbers of a size that can be worked with.
                if not last.varies or not isinstance(error, Undefined | OutOfRange):
                    # Once raised, the one that is remembered would keep every frame alive.
                    raise copy(error)
                judgement = judgement if agreed else Judgement(Verdict.UNKNOWN, reason=str(error))
                wasted += last.work
                is_hopeless = not agreed and trial >= _NARROW_TRIALS and self._is_confined(left, right)
                if wasted > limits.JUDGE_OPERATIONS or is_hopeless:
                    break
                continue
            a, b, sampled = first.value, last.value, first.varies or last.varies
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

    def _is_confined(self, *sides: Expr) -> bool:
        """Whether every letter is held near one value, so that one trial is much like another."""
        names = (name for side in sides for name in variables_of(side))
        return all(isinstance(self._scope.meanings.get(name), Near) for name in names)

    def _differ(self, left: Expr, right: Expr, pairs: Pairs, sampler: Sampler, *, is_far: bool) -> bool:
        """Whether formulas differ at the sampler's point. No tolerance is absolute, so tiny values count too."""
        if all(same(x, y) if is_exact(x) and is_exact(y) else is_tight(x, y) for x, y in pairs):
            return False
        # Far out, rounding can leave an exact 0 behind, as it does in ln(tanh x) or sign(1 − tanh x).
        if not is_far and any(is_exact(x) and is_exact(y) and x != y for x, y in pairs):
            return True
        # A limit has been worked to hundreds of digits already, and a book has many that are mere conditions.
        if self._positive and not is_far and (left.has(Limit) or right.has(Limit)) and _are_apart(pairs):
            return True
        gauge = Gauge(self._scope, sampler)
        gauge.run(left)
        gauge.run(right)
        if gauge.reach < _BLURRED_BITS and not gauge.is_blurred and _are_apart(pairs):
            return True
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
        return Sampler(trial, positive=self._positive)

    def _found(self, tree: Expr, trial: int) -> _Found:
        if (found := self._values.get((tree, trial))) is None:
            evaluator = Evaluator(self._scope, sampler := self._sampler(trial))
            try:
                value = evaluator.run(tree)
            except Undecidable as error:
                value = copy(error)
            if len(self._values) > _MOST_REMEMBERED:
                self._values.clear()
            found = self._values[tree, trial] = _Found(value, sampler.used, limits.JUDGE_OPERATIONS - evaluator.budget)
        return found


def _are_apart(pairs: Pairs) -> bool:
    """Whether two entries differ by more than a millionth, both outright and as a share."""
    numbers = (pair if all(map(is_exact, pair)) else map(as_real, pair) for pair in pairs)
    return any(abs(a - b) * 10**6 > 1 + abs(a) for a, b in numbers)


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
