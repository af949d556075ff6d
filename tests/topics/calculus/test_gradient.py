from fractions import Fraction
from random import Random

import pytest
import sympy

from workbook import solve
from workbook.errors import InputError
from workbook.maths.notation.calculator import to_calculator
from workbook.topics.calculus.kinds.gradient import KIND


def partials(solved):
    return [to_calculator(tree) for tree in solved.answers["gradient"]]


def test_the_gradient_of_a_bowl():
    solved = solve("gradient", f="theta_1^2 + theta_2^2", at=[1, 3])
    assert (partials(solved), solved.answers["value"]) == (["2*theta_1", "2*theta_2"], [2, 6])
    assert "With respect to θ₁, holding θ₂ fixed." in str(solved)


def test_a_rational_value_is_a_fraction():
    assert solve("gradient", f="sqrt(x^2 + y^2)", at=[3, 4]).answers["value"] == [Fraction(3, 5), Fraction(4, 5)]


def test_variables_keep_their_order_and_other_letters_are_constants():
    solved = solve("gradient", f="a w^2 + 3b", variables=["w", "b"])
    assert partials(solved) == ["2*a*w", "3"]
    assert "Treat a as a constant." in str(solved)


def test_one_variable_still_gives_lists():
    solved = solve("gradient", f="x^3", at=2)
    assert (partials(solved), solved.answers["value"]) == (["3*x^2"], [12])


@pytest.mark.parametrize("size", [2, 3, 4])
def test_drawn_gradients_have_a_cross_term_and_agree_with_sympy(size):
    solved = solve("gradient", at=[2, -1, 3, 1][:size], seed=size)
    f, variables = sympy.sympify(solved.given["f"]), sympy.symbols(solved.given["variables"])
    place = dict(zip(variables, solved.given["at"], strict=True))
    assert any(len(term.free_symbols) == 2 for term in f.args)
    assert solved.answers["value"] == [f.diff(variable).subs(place) for variable in variables]


def test_draws_fill_a_thousand_variants():
    asked, random = KIND.read({}), Random(1)
    assert len({KIND.complete(asked, random).f for _ in range(1500)}) >= 1000


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"f": "x y", "at": [1]}, r"one number for each variable \(x, y\)"),
        ({"f": "x y", "variables": ["x", "x"]}, "x is named twice"),
        ({"f": "3"}, "0 variables"),
        ({"f": "ln(x - y)", "at": [1, 2]}, "no value at x = 1, y = 2"),
    ],
)
def test_bad_input_is_refused_with_its_cause(keys, message):
    with pytest.raises(InputError, match=message):
        solve("gradient", **keys)
