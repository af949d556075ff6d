"""Decides whether a formula is the key's with its coefficients rounded.

Each decimal stands for the numbers that round to it. Values are sought among those that make the formula the key's
exactly, and the judge has the last word. So no dropped term or wrong sign can hide in a tolerance.
"""

from collections.abc import Sequence
from fractions import Fraction

from workbook.answers.grid import places_of
from workbook.frozen import Frozen
from workbook.maths.expr import Expr, Name, Number, as_expr
from workbook.maths.failures import Undecidable
from workbook.maths.judge.comparison import Judge, paired
from workbook.maths.judge.evaluator import Evaluator
from workbook.maths.sampling import TRIALS, Sampler
from workbook.maths.scope import Scope
from workbook.maths.values import DIGITS, Scalar, as_fraction, as_real, reals

_FEWEST_PLACES, _FEWEST_DIGITS = 2, 2
_MOST_DECIMALS, _SPARE_POINTS, _MOST_STEPS = 12, 3, 16
_SIMPLE_DENOMINATOR = 10**15


class _Rounded(Frozen):
    """A decimal that stands for the numbers within `half` of `written`."""

    name: Name
    written: Fraction
    half: Fraction

    def moved(self, shift: Scalar) -> Scalar:
        """Returns the value at a shift from the written one. The interval ends at the shifts −1 and 1."""
        return as_real(self.written) + shift * as_real(self.half)


def is_rounding_of(given: Expr, answer: Expr, places: int, scope: Scope) -> bool:
    places = max(places, _FEWEST_PLACES)
    decimals: list[_Rounded] = []
    pattern = _with_unknowns(given, places, decimals)
    if places_of(given) < places or not 0 < len(decimals) <= _MOST_DECIMALS:
        return False
    with reals().workdps(3 * DIGITS):
        try:
            shifts = _Fit(pattern, answer, decimals, scope).shifts()
        except (Undecidable, ZeroDivisionError):
            return False
        if shifts is None:
            return False
        values = {one.name: _simplest(one.moved(shift)) for one, shift in zip(decimals, shifts, strict=True)}
    return Judge(scope.extended(values)).holds(answer, pattern)


def _with_unknowns(tree: Expr, places: int, decimals: list[_Rounded]) -> Expr:
    """Puts a name for each decimal that may have been rounded. `0.54` is `0.5400`, and `0.0003` says too little."""
    if not isinstance(tree, Number):
        return tree.map(lambda child: _with_unknowns(child, places, decimals))
    unit = Fraction(1, 10 ** max(tree.places, places))
    if "." not in tree.digits or tree.value < unit * 10 ** (_FEWEST_DIGITS - 1):
        return tree
    decimals.append(_Rounded(Name("rounded", as_expr(len(decimals))), Fraction(tree.value), unit / 2))
    return decimals[-1].name


def _simplest(value: Scalar) -> Scalar:
    """Returns a simple fraction if the value is one, so that x^0.3333 has the values of x^(1/3) below 0."""
    fraction = as_fraction(value).limit_denominator(_SIMPLE_DENOMINATOR)
    return fraction if abs(as_real(fraction) - value) <= abs(value) / 10**DIGITS else value


class _Fit:
    """Solves for the decimals' true values by the Gauss–Newton method, at a few more points than there are of them."""

    def __init__(self, pattern: Expr, answer: Expr, decimals: Sequence[_Rounded], scope: Scope) -> None:
        self._pattern, self._decimals, self._scope = pattern, decimals, scope
        self._targets: dict[int, Scalar] = {}
        written = scope.extended({one.name: one.moved(0) for one in decimals})
        for trial in range(TRIALS):
            try:
                target = Evaluator(scope, Sampler(trial)).run(answer)
                paired(target, Evaluator(written, Sampler(trial)).run(pattern))
            except Undecidable:
                continue
            self._targets[trial] = target
            if len(self._targets) == len(decimals) + _SPARE_POINTS:
                break

    def shifts(self) -> list[Scalar] | None:
        """Returns where each true value is in its interval, or None if there are no such values."""
        real, count = reals(), len(self._decimals)
        shifts, free, nudge = [real.zero] * count, list(range(count)), real.mpf(10) ** -DIGITS
        for _ in range(_MOST_STEPS):
            gaps = self._gaps(shifts)
            if gaps and max(map(abs, gaps)) < nudge**1.25:
                worst = max(range(count), key=lambda i: abs(shifts[i]))
                if abs(shifts[worst]) <= 1 + nudge**0.5:
                    return shifts
                # Where decimals can make up for each other, as in 2.7183(0.3333x + 1.4142), the rest may yet fit.
                shifts[worst] = real.sign(shifts[worst])
                free.remove(worst)
                continue
            if not gaps or not free:
                return None
            nudged = (self._gaps([shift + nudge * (i == j) for j, shift in enumerate(shifts)]) for i in free)
            slopes = real.matrix([[(a - b) / nudge for a, b in zip(row, gaps, strict=True)] for row in nudged])
            # The slight damping picks the shortest step where several would do.
            square = slopes * slopes.T
            square += real.eye(len(free)) * real.mnorm(square, 1) * nudge**1.5
            step = real.lu_solve(square, slopes * real.matrix(gaps))
            left = real.norm(real.matrix(gaps) - slopes.T * step)
            if real.norm(step, real.inf) > 2 * count or left > real.norm(gaps) / 2:
                return None
            for i, change in zip(free, step, strict=True):
                shifts[i] -= change
        return None

    def _gaps(self, shifts: Sequence[Scalar]) -> list[Scalar]:
        """Returns the errors as shares of the key's values, so that small values weigh as much as large ones."""
        values = {one.name: one.moved(shift) for one, shift in zip(self._decimals, shifts, strict=True)}
        scope = self._scope.extended(values)
        return [
            (as_real(found) - as_real(wanted)) / (abs(as_real(wanted)) or 1)
            for trial, target in self._targets.items()
            for wanted, found in paired(target, Evaluator(scope, Sampler(trial)).run(self._pattern))
        ]
