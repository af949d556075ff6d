"""Predictions of a linear model, the sizes of their errors, and the sums inside a norm."""

from collections.abc import Callable, Iterable, Sequence
from fractions import Fraction
from math import lcm

from workbook import limits
from workbook.errors import InputError
from workbook.exercise.calculation import as_answer
from workbook.exercise.roots import simplified
from workbook.exercise.steps import Answer
from workbook.maths.expr import Expr, call, total
from workbook.maths.rounding import write_exact, write_fraction
from workbook.maths.values import Exact, Scalar, is_exact

ROOT_FORGOTTEN = "root-forgotten"
SIGNS_KEPT, NEGATIVE_SQUARE = "signs-kept", "negative-square"
_LARGEST = 10**limits.NUMBER_DIGITS


def require_addable(values: Iterable[Exact]) -> None:
    """Refuses fractions whose sums would be too long to print."""
    common = 1
    for value in values:
        if (common := lcm(common, value.denominator)) >= _LARGEST:
            raise InputError("the fractions have too many digits to be added exactly. Round them to decimals.")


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


def exact_root(square: Scalar) -> Callable[[Scalar], Answer]:
    """Returns an `as_answer` that gives the root of 18 as 3√2, and not as a decimal."""
    if not is_exact(square):
        return as_answer
    return lambda root: root if is_exact(root) else simplified(call("sqrt", write_exact(square)))
