import math
import subprocess
import sys
from fractions import Fraction

import pytest

from workbook.maths.arithmetic import FUNCTIONS
from workbook.maths.compute import compute
from workbook.maths.expr import INFINITY, Derivative, Gradient, Limit, Name, Series, Tuple, as_expr, call
from workbook.maths.failures import Misfit, OutOfRange, Undecidable, Undefined
from workbook.maths.notation import vocabulary
from workbook.maths.notation.formula import read_formula
from workbook.maths.scope import Function
from workbook.maths.values import matrix, reals, vector

x, y, j, f = map(Name, "xyjf")
VALUES = {
    Name("A"): matrix([[0, 2], [3, 4]]),
    Name("u"): vector([1, 2, 2]),
    Name("v"): vector([3, 0, -4]),
    x: 3,
    y: Fraction(1, 2),
    f: Function((x, y), read_formula("x^2 y")),
}


def value(text):
    return compute(read_formula(text), VALUES)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("0.1 + 0.2", Fraction(3, 10)),
        ("x/y - 1", 5),
        ("sqrt(9/4)", Fraction(3, 2)),
        ("log(8, 2)", 3),
        ("lg(0.001)", -3),
        ("sin(pi)", 0),
        ("(-8)^(1/3)", -2),
        ("(-8)^(-2/3)", Fraction(1, 4)),
        ("root(10^60, 3)", 10**20),
        ("floor(sqrt(2)^2) + ceil(-1/2)", 2),
        ("binom(5, 2) + factorial(4)", 34),
        ("max(1, 3/2, sqrt(2))", Fraction(3, 2)),
        ("det(A)", -6),
        ("A^(-1)", matrix([[Fraction(-2, 3), Fraction(1, 3)], [Fraction(1, 2), 0]])),
        ("A^T A + 2I", matrix([[11, 12], [12, 22]])),
        ("u^T v", -5),
        ("u - 2v", vector([-5, 2, 10])),
        ("norm(u) + norm(v, 1) + abs(v)", 15),
        ("u_2 + A_{2,1}", 5),
    ],
)
def test_exact_results_stay_exact(text, expected):
    assert value(text) == expected
    assert type(value(text)) is type(expected)


@pytest.mark.parametrize("name", ["sin", "cos", "tan", "sinh", "cosh", "tanh", "exp", "sqrt", "asin", "atan", "atanh"])
def test_functions_agree_with_the_standard_library(name):
    assert float(value(f"{name}(0.3) + y")) == pytest.approx(getattr(math, name)(0.3) + 0.5)


def test_every_function_of_the_notation_is_known():
    assert set(vocabulary.FUNCTIONS) - set(FUNCTIONS) == {"det", "norm", "diag", "cbrt"}


def test_noise_is_zero_and_a_tiny_value_is_not():
    assert value("sqrt(2) sqrt(2) - 2") == 0
    assert float(value("exp(-200)")) == pytest.approx(math.exp(-200), abs=0)


def test_reals_follow_the_precision_in_force():
    value("sqrt(2)")
    with reals().workdps(200):
        assert abs(value("sqrt(2)") ** 2 - 2) < 1e-190


def test_a_sum_counts_through_entries():
    assert compute(Series(Name("u").at(j) * Name("v").at(j), j, as_expr(1), x), VALUES) == -5


def test_derivatives_and_limits():
    assert compute(Derivative(read_formula("x^3 y"), x, 2), VALUES) == 9
    assert compute(Gradient(f(1, 5)), VALUES) == vector([10, 1])
    assert compute(Derivative(Tuple((f(2 * x, 1), y)), x), VALUES) == vector([24, 0])
    assert compute(Limit(call("sin", 2 * x) / x, x, as_expr(0))) == 2
    assert compute(Limit((3 * x + 1) / x, x, INFINITY)) == 3


@pytest.mark.parametrize("text", ["abs(x - 3)", "sign(x - 3)", "(x - 3)/(x - 3)", "((x - 3)^3)^(1/3)"])
def test_there_is_no_derivative_at_a_corner_or_a_hole(text):
    with pytest.raises(Undefined):
        compute(Derivative(read_formula(text), x), VALUES)


@pytest.mark.parametrize(
    ("text", "failure", "message"),
    [
        ("1/sin(pi)", Undefined, "divides by zero"),
        ("ln(0)", Undefined, "ln needs a number above 0"),
        ("sqrt(-1)", Undefined, "even root"),
        ("(A - A)^(-1)", Undefined, "singular"),
        ("9^9^9", OutOfRange, "too large"),
        ("exp(10^9)", OutOfRange, "too large"),
        ("A u", Misfit, "a 2 × 2 matrix cannot multiply a 3 × 1 matrix"),
        ("z + 1", Undecidable, "z has no value"),
    ],
)
def test_a_failure_names_its_cause(text, failure, message):
    with pytest.raises(failure, match=message):
        value(text)


def test_nested_sums_are_refused_at_once():
    inner = Series(j, j, as_expr(1), as_expr(10_000))
    with pytest.raises(Undecidable, match="too much work"):
        compute(Series(inner, y, as_expr(1), as_expr(10_000)))


def test_exact_work_loads_no_library():
    program = (
        "import sys; from workbook.maths.compute import compute; from workbook.maths.expr import call;"
        "compute(call('sqrt', 9) / 2); sys.exit('mpmath' in sys.modules or 'sympy' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", program], check=False).returncode == 0
