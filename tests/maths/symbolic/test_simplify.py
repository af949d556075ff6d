import pytest
import sympy

from workbook.maths.expr import Name
from workbook.maths.notation.calculator import to_calculator
from workbook.maths.notation.formula import read_formula
from workbook.maths.symbolic.simplify import from_sympy, partial, tidy, to_sympy

X = sympy.Symbol("x", real=True)


def test_decimals_reach_sympy_exactly():
    assert to_sympy(read_formula("0.1x^2 + ln x")) == X**2 / 10 + sympy.log(X)


@pytest.mark.parametrize(
    ("expr", "expected"),
    [
        (1 - 2 * X + 3 * X**2, "3*x^2 - 2*x + 1"),
        (-(X**2) + 1, "1 - x^2"),
        (-3 * X**-2, "-3/x^2"),
        (sympy.exp(X) * X, "x*e^x"),
        (1 / sympy.sqrt(X) / 2, "1/(2*sqrt(x))"),
    ],
)
def test_sympys_formulas_are_written_in_a_teachers_order(expr, expected):
    assert to_calculator(from_sympy(expr)) == expected


def test_only_fractions_that_end_become_decimals():
    assert to_calculator(from_sympy(X**2 / 4 + X / 3, decimals=True)) == "0.25*x^2 + x/3"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("2x(x + 1) + x^2", "3*x^2 + 2*x"),
        ("sqrt(2x)", "sqrt(2*x)"),
        ("lg(x) + log(x, 6) - lg(x)", "log(x, 6)"),
        ("(-8)^(1/3)", "-2"),
        ("(x^(2/3))^(3/2)", "(x^(2/3))^(3/2)"),
    ],
)
def test_tidying_keeps_the_real_value_and_the_written_functions(text, expected):
    assert to_calculator(tidy(read_formula(text))) == expected


def test_the_power_rule_joins_a_letter_exponent():
    assert to_calculator(partial(read_formula("x^n"), Name("x"))) == "n*x^(n - 1)"
