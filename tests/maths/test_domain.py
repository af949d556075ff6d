from fractions import Fraction

import pytest

from workbook.errors import InputError
from workbook.maths.domain import require_defined, sorted_variables, where_differentiable
from workbook.maths.expr import Name
from workbook.maths.notation.calculator import to_calculator
from workbook.maths.notation.formula import read_formula

X = Name("x")


def test_subscripts_sort_as_numbers():
    names = sorted_variables(read_formula("y + x_10 + pi x_2 + b"))
    assert list(map(to_calculator, names)) == ["b", "x_2", "x_10", "y"]


def test_a_corner_is_refused_with_its_place():
    with pytest.raises(InputError, match=r"at x = 0\.5: a part of it has a corner"):
        require_defined(read_formula("abs(2x - 1)"), {X: Fraction(1, 2)})


@pytest.mark.parametrize(
    ("f", "least", "most"),
    [("sqrt(x - 1000) + sqrt(1000.001 - x)", "1000", "1000.001"), ("sqrt(0.01 - (x - 50)^2)", "49.9", "50.1")],
)
def test_a_narrow_domain_is_found(f, least, most):
    near = where_differentiable(read_formula(f), [X])[X]
    assert Fraction(least) < near.centre - near.radius < near.centre + near.radius < Fraction(most)
