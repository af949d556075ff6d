"""The stumps of one feature, for boosting."""

from collections.abc import Callable, Sequence
from fractions import Fraction
from itertools import pairwise

from workbook.exercise.steps import Inline, listing
from workbook.exercise.working import Working
from workbook.frozen import Frozen, replace
from workbook.maths.expr import Expr
from workbook.maths.rounding import write_exact
from workbook.maths.values import Scalar, as_fraction, is_exact

_SAME = Fraction(1, 10**40)


class Stump(Frozen):
    """It predicts `left` below the cut, and the other label above it. It gets the rows in `missed` wrong."""

    cut: Fraction
    left: int
    missed: tuple[int, ...]


def stumps_of(x: Sequence[Fraction], y: Sequence[int]) -> list[Stump]:
    """Returns them in the order that settles a tie."""
    stumps = []
    for low, high in pairwise(sorted(set(x))):
        agree = [label if value <= low else -label for value, label in zip(x, y, strict=True)]
        for left in (1, -1):
            stumps.append(Stump((low + high) / 2, left, tuple(j for j, sign in enumerate(agree, 1) if sign != left)))
    return stumps


def weighted_errors(stumps: Sequence[Stump], weights: Sequence[Scalar]) -> list[Scalar]:
    # Fractions and reals cannot be compared, and a student's weights may have both.
    weights = [weight if is_exact(weight) else as_fraction(weight) for weight in weights]
    return [sum(weights[j - 1] for j in stump.missed) for stump in stumps]


def has_a_tie(stumps: Sequence[Stump], count: int, rounds: int) -> bool:
    """Whether two stumps share the least error in some round. Whole weights in the same ratios are quicker."""
    weights = [1] * count
    for _ in range(rounds):
        errors = weighted_errors(stumps, weights)
        if not errors or errors.count(least := min(errors)) > 1:
            return True
        missed, rest = stumps[errors.index(least)].missed, sum(weights) - least
        weights = [weight * (rest if j in missed else least) for j, weight in enumerate(weights, 1)]
    return False


def exactly(divisor: Scalar) -> Callable[[Scalar], Scalar]:
    """With the right α, a factor worked out from exponentials is the fraction 1/divisor, and goes on as that."""
    return lambda value: (
        1 / Fraction(divisor) if is_exact(divisor) and abs(as_fraction(value) * divisor - 1) < _SAME else value
    )


def tabulate(working: Working, stumps: Sequence[Stump], errors: Sequence[Expr]) -> None:
    """Adds a row for each cut to the key, with the errors of its two stumps."""
    cells = [replace(working.evaluation(error, error), bare=True) for error in errors]
    rows: list[list[Inline]] = [
        [write_exact(stump.cut), listing(stump.missed, conjoined=False), *cells[2 * k : 2 * k + 2]]
        for k, stump in enumerate(stumps[::2])
    ]
    working.steps.table(map(working.phrase, ("cut", "misses", "plus-left", "minus-left")), rows)
