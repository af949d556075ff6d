"""Predictions of a linear model, the sizes of their errors, and the sums inside a norm."""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction

from workbook.methods.matrices import dot
from workbook.values import Exact


def predict(weights: Sequence[Exact], bias: Exact, features: Sequence[Exact]) -> Exact:
    return dot(weights, features) + bias


def power_sum(entries: Sequence[Exact], p: int) -> Exact:
    """Returns Σ|x|ᵖ, the p-norm before its root is taken."""
    total: Exact = sum(max(entry, -entry) ** p for entry in entries)
    return total


def errors_of(actual: Sequence[Exact], predicted: Sequence[Exact]) -> list[Exact]:
    return [guess - truth for truth, guess in zip(actual, predicted, strict=True)]


@dataclass(frozen=True, slots=True)
class Losses:
    sse: Exact
    mse: Fraction
    mae: Fraction


def losses_of(errors: Sequence[Exact]) -> Losses:
    sse = power_sum(errors, 2)
    return Losses(sse, Fraction(sse, len(errors)), Fraction(power_sum(errors, 1), len(errors)))


def outlier_in(errors: Sequence[Exact]) -> int | None:
    """Returns the place of an error that is at least four times any other, if it moves RMSE more than MAE."""
    *rest, worst = sorted(range(len(errors)), key=lambda place: errors[place] ** 2)
    if not rest[1:] or errors[worst] ** 2 < (4 * errors[rest[-1]]) ** 2:
        return None
    whole, others = losses_of(errors), losses_of([errors[place] for place in rest])
    # √a − √b > d, squared twice to stay exact.
    rise = whole.mae - others.mae
    gap = whole.mse - others.mse - rise**2
    return worst if gap > 0 and gap**2 > 4 * rise**2 * others.mse else None
