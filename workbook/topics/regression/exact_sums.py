"""Keeps the sums of a hand exercise short enough to be given exactly."""

from collections.abc import Iterable
from math import lcm

from workbook import limits
from workbook.errors import InputError
from workbook.maths.values import Exact

_LARGEST = 10**limits.NUMBER_DIGITS


def require_addable(values: Iterable[Exact]) -> None:
    """Refuses fractions whose sums would be too long to print."""
    common = 1
    for value in values:
        if (common := lcm(common, value.denominator)) >= _LARGEST:
            raise InputError("the fractions have too many digits to be added exactly. Round them to decimals.")
