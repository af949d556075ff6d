from fractions import Fraction

import pytest

from workbook.maths.notation.calculator import to_calculator
from workbook.maths.rounding import write_exact, write_rounded


@pytest.mark.parametrize(
    ("value", "places", "text"),
    [
        ("2.5", 0, "3"),
        ("-0.125", 2, "-0.13"),
        ("-3.11403", 4, "-3.1140"),
        ("-0.00001", 4, "0.0000"),
        ("0.99996", 4, "1.0000"),
        ("-123456789e20", 2, "-1.23*10^28"),
        ("99999e20", 2, "1.00*10^25"),
    ],
)
def test_ties_go_away_from_zero_and_trailing_zeros_stay(value, places, text):
    assert to_calculator(write_rounded(Fraction(value), places)) == text


@pytest.mark.parametrize("text", ["7", "-0.125", "1/3", "-116/15"])
def test_an_exact_value_is_a_decimal_only_when_that_ends(text):
    assert to_calculator(write_exact(Fraction(text))) == text
