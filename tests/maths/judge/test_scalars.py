"""The judge's arithmetic on exact numbers must agree with Python's own fractions."""

import operator
from fractions import Fraction
from itertools import product

import pytest

from workbook.maths.judge import functions, scalars

WHOLE = [0, 1, -1, 6, -4, 2**128, -(10**50)]
NUMBERS = WHOLE + [Fraction(top, bottom) for top, bottom in product(WHOLE, WHOLE) if bottom > 0]


@pytest.mark.parametrize(
    ("ours", "theirs"),
    [
        (scalars.add, operator.add),
        (scalars.subtract, operator.sub),
        (scalars.multiply, operator.mul),
        (scalars.divide, operator.truediv),
        (lambda a, _: functions.power(a, 3), lambda a, _: a**3),
    ],
)
def test_exact_numbers_stay_exact_and_right(ours, theirs):
    for a, b in product(NUMBERS, filter(None, NUMBERS)):
        result = ours(a, b)
        assert type(result) in (int, Fraction)
        assert result == theirs(Fraction(a), b)
