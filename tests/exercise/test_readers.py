from decimal import Decimal
from fractions import Fraction

import numpy as np
import pytest

from workbook.errors import InputError
from workbook.exercise import readers


@pytest.mark.parametrize("raw", [0.1, Decimal("0.10"), "0.1", "1/10", "1e-1", Fraction(1, 10), np.float64(0.1)])
def test_numbers_are_exact(raw):
    assert readers.number(raw) == Fraction(1, 10)


@pytest.mark.parametrize("raw", [[1, -2], "1, -2", "(1, -2)", "[1, -2]", np.array([1, -2])])
def test_a_list_may_be_typed_in_several_ways(raw):
    assert readers.list_of(readers.number, 5)(raw) == (1, -2)


@pytest.mark.parametrize("raw", [Decimal("nan"), float("inf"), Decimal("1e999999999"), "9^9^9", "1/0", "x", True, [1]])
def test_what_is_not_a_number_is_refused(raw):
    with pytest.raises(InputError):
        readers.number(raw)


def test_a_huge_constant_inside_a_formula_is_refused():
    with pytest.raises(InputError, match="too large"):
        readers.formula("x + 9^9^9")


@pytest.mark.parametrize(
    ("reader", "wanted", "inside", "outside"),
    [
        (readers.Whole(1, 1000), "a whole number from 1 to 1,000", [1, 1000], [0, 1001, "1.5"]),
        (readers.Number(above=0), "a number that is more than 0", ["1e-9"], [0, -1]),
        (readers.Number(least=0, most=1), "a number from 0 to 1", [0, 1], ["-0.1", "1.1"]),
        (readers.Number(above=0, most=1), "a number that is more than 0 and at most 1", [1], [0, 2]),
    ],
)
def test_a_reader_keeps_to_the_range_that_it_states(reader, wanted, inside, outside):
    assert reader.wanted == wanted
    assert list(map(reader, inside)) == list(map(Fraction, inside))
    for raw in outside:
        with pytest.raises(InputError, match=f"{wanted} is needed, not {raw}"):
            reader(raw)
