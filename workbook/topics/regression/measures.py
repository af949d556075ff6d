"""Predictions of a linear model, the sizes of their errors, and the sums inside a norm."""

from collections.abc import Iterable, Sequence
from fractions import Fraction
from math import lcm

from workbook import limits
from workbook.errors import InputError
from workbook.exercise.kind import Attempt
from workbook.exercise.lines import Line
from workbook.exercise.roots import concluded, simplified
from workbook.exercise.steps import Answer, Phrase
from workbook.frozen import Frozen
from workbook.maths.expr import Expr, Name, call, total
from workbook.maths.rounding import write_exact, write_fraction
from workbook.maths.values import Exact, Scalar, is_exact
from workbook.topics.matrices.arithmetic import dot

BIAS_FORGOTTEN, ROOT_FORGOTTEN = "bias-forgotten", "root-forgotten"
SIGNS_KEPT, NEGATIVE_SQUARE = "signs-kept", "negative-square"
_LARGEST = 10**limits.NUMBER_DIGITS


def require_addable(values: Iterable[Exact]) -> None:
    """Refuses fractions whose sums would be too long to print."""
    common = 1
    for value in values:
        if (common := lcm(common, value.denominator)) >= _LARGEST:
            raise InputError("the fractions have too many digits to be added exactly. Round them to decimals.")


def predict(weights: Sequence[Exact], bias: Exact, features: Sequence[Exact], mistake: str | None = None) -> Exact:
    return dot(weights, features) + (0 if mistake == BIAS_FORGOTTEN else bias)


def root_taken(radicand: Expr, degree: Exact, mistake: str | None = None) -> Expr:
    """Returns the root that ends a norm or an RMSE."""
    if degree == 1 or mistake == ROOT_FORGOTTEN:
        return radicand
    if degree.denominator != 1:
        return radicand ** write_fraction(1 / Fraction(degree))
    return call("sqrt", radicand) if degree == 2 else call("root", radicand, degree.numerator)


def power_sum(entries: Sequence[Exact], p: int) -> Exact:
    """Returns Σ|x|ᵖ, the p-norm before its root is taken."""
    added: Exact = sum(max(entry, -entry) ** p for entry in entries)
    return added


def signed_sum(entries: Sequence[Exact], p: Exact | str, mistake: str | None) -> Exact | None:
    """Returns Σ|x| or Σx² from a student who keeps the minus signs, or None where that mistake has no place."""
    if (p, mistake) not in ((1, SIGNS_KEPT), (2, NEGATIVE_SQUARE)) or min(entries) >= 0:
        return None
    wrong: Exact = sum(entry if p == 1 else entry * max(entry, -entry) for entry in entries)
    # A student would notice a sum of squares that has no root.
    return wrong if p == 1 or wrong > 0 else None


def signed_squares(entries: Sequence[Exact]) -> Expr | None:
    """Returns Σx² with −3² for (−3)². A student would notice a sum that has no root, so there it returns None."""
    squares = [write_exact(x) ** 2 if x >= 0 else -(write_exact(-x) ** 2) for x in entries]
    return total(squares) if min(entries) < 0 < sum(x * max(x, -x) for x in entries) else None


def errors_of(actual: Sequence[Exact], predicted: Sequence[Exact]) -> list[Exact]:
    return [guess - truth for truth, guess in zip(actual, predicted, strict=True)]


class Losses(Frozen):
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


def rmse_line(rmse: Name, mse: Name, value: Scalar, about: Phrase | None = None) -> Line:
    """A 0 or a 1 is its own root, so it leaves no work to reward and no mistake."""
    return Line(
        rmse,
        call("sqrt", mse),
        wrong={ROOT_FORGOTTEN: mse},
        answer="rmse",
        about=about,
        trivial=value in (0, 1),
        as_answer=lambda root: root if is_exact(root) else simplified(call("sqrt", write_exact(value))),
    )


def rmse_from(theirs: Fraction, right: Fraction, attempt: Attempt) -> Answer | None:
    """Goes on from a student's MSE. A 0 or a 1 is its own root, so it leaves no work to reward and no mistake."""
    if theirs < 0 or (theirs in (0, 1) and (attempt.mistake or theirs != right)):
        return None
    return concluded(root_taken(write_exact(theirs), 2, attempt.mistake), attempt.settings.decimals)[1]
