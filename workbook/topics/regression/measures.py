"""Predictions of a linear model, the sizes of their errors, and the sums inside a norm."""

from collections.abc import Callable, Iterable, Sequence
from math import lcm

from workbook import limits
from workbook.errors import InputError
from workbook.exercise.calculation import as_answer
from workbook.exercise.roots import simplified
from workbook.exercise.steps import Answer
from workbook.maths.expr import call
from workbook.maths.rounding import write_exact
from workbook.maths.values import Exact, Scalar, is_exact

_LARGEST = 10**limits.NUMBER_DIGITS


def require_addable(values: Iterable[Exact]) -> None:
    """Refuses fractions whose sums would be too long to print."""
    common = 1
    for value in values:
        if (common := lcm(common, value.denominator)) >= _LARGEST:
            raise InputError("the fractions have too many digits to be added exactly. Round them to decimals.")


def power_sum(entries: Sequence[Exact], p: int) -> Exact:
    """Returns Σ|x|ᵖ, the p-norm before its root is taken."""
    added: Exact = sum(max(entry, -entry) ** p for entry in entries)
    return added


def exact_root(square: Scalar) -> Callable[[Scalar], Answer]:
    """Returns an `as_answer` that gives the root of 18 as 3√2, and not as a decimal."""
    if not is_exact(square):
        return as_answer
    return lambda root: root if is_exact(root) else simplified(call("sqrt", write_exact(square)))
