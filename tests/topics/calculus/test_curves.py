from fractions import Fraction

import pytest
import sympy

from workbook import check, solve
from workbook.errors import InputError
from workbook.maths.notation.calculator import to_calculator

KINDS = ["first-principles", "tangent", "stationary-points", "learning-rate", "soft-threshold"]


def agrees(tree, expected):
    gap = sympy.sympify(f"{to_calculator(tree)} - ({expected})", {"e": sympy.E, "ln": sympy.log})
    return abs(gap.subs("x", sympy.Rational(7, 5)).n()) < 1e-12


@pytest.fixture
def worked(tmp_path):
    """Solves, and requires that the key, read cold, has no finding."""

    def work(kind, **keys):
        solved = solve(kind, **keys)
        for form in ("md", "tex"):
            (path := tmp_path / f"key.{form}").write_text(solved.render(form), encoding="utf-8")
            assert [finding for file in check(path).files for finding in file.findings] == []
        return solved.answers

    return work


@pytest.mark.parametrize(
    "f",
    [
        "x^3",
        "x",
        "7",
        "2*x+1",
        "1/x",
        "(x+1)/(x^2-3)",
        "sqrt(x)",
        "1/sqrt(2*x+1)",
        "x^(2/3)",
        "sin(x)",
        "cos(3*x)",
        "tan(x)",
        "exp(-x^2)",
        "2^x",
        "ln(x)",
        "x*sin(x)",
        "x^2-3*ln(x)",
    ],
)
def test_first_principles_gives_the_derivative(worked, f):
    assert agrees(worked("first-principles", f=f)["derivative"], sympy.sympify(f).diff("x"))


@pytest.mark.parametrize(
    ("f", "at", "line"),
    [("x^2", 3, "6*x - 9"), ("sin x", "pi/2", "1"), ("e^x", 0, "x + 1"), ("ln x", 2, "x/2 + ln(2) - 1")],
)
def test_tangent(worked, f, at, line):
    assert agrees(worked("tangent", f=f, at=at)["line"], line)


@pytest.mark.parametrize(
    ("f", "expected"),
    [
        ("3x^5 - 5x^3", {"-1": "maximum", "0": "neither", "1": "minimum"}),
        ("x^3 + x", {}),
        ("x^3 - 6x", {"-sqrt(2)": "maximum", "sqrt(2)": "minimum"}),
        ("x + 1/x", {"-1": "maximum", "1": "minimum"}),
        ("x ln x", {"1/e": "minimum"}),
        ("x^2 e^(-x)", {"0": "minimum", "2": "maximum"}),
        ("e^x - 2x", {"ln(2)": "minimum"}),
        ("x^2 - 2 ln x", {"1": "minimum"}),
        ("x - 4 sqrt(x)", {"4": "minimum"}),
        ("sqrt(4 - x^2)", {"0": "maximum"}),
        ("x^3 - 0.000003x", {"-0.001": "maximum", "0.001": "minimum"}),
    ],
)
def test_stationary_points(worked, f, expected):
    answers = worked("stationary-points", f=f)
    assert answers["nature"] == list(expected.values())
    assert all(map(agrees, answers["points"], expected))


def test_learning_rates_either_side_of_the_limit(worked):
    answers = worked("learning-rate", f="3(x - 1)^2", start=2, rates=[0.1, 0.33, "1/3", 0.34], steps=4)
    assert answers == {"limit": Fraction(1, 3), "behaviour": ["converges", "converges", "oscillates", "diverges"]}


@pytest.mark.parametrize(("z", "theta"), [(0.3, 0), (-2, -1.5), (0.5, 0), (2, 1.5), (0, 0)])
def test_soft_threshold(worked, z, theta):
    assert worked("soft-threshold", z=z, penalty=0.5) == {"theta": theta}


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize(("rounding", "lang"), [("exact", "en"), ("carried", "zh")])
def test_draws_give_the_same_answers_when_pasted_back(worked, kind, rounding, lang):
    for seed in range(3):
        drawn = solve(kind, seed=seed, rounding=rounding)
        assert worked(kind, **{"rounding": rounding, "lang": lang, **drawn.given}) == drawn.answers


@pytest.mark.parametrize(
    ("kind", "keys", "message"),
    [
        ("first-principles", {"f": "x^x"}, "cannot be worked"),
        ("first-principles", {"f": "(x + 1)^500"}, "the most is degree"),
        ("tangent", {"f": "1/x", "at": 0}, "no value"),
        ("tangent", {"f": "t^2", "at": 0}, "`variable`"),
        ("stationary-points", {"f": "sin x"}, "infinitely many"),
        ("stationary-points", {"f": "5"}, "constant"),
        ("stationary-points", {"f": "e^x + x^2"}, "cannot be solved"),
        ("stationary-points", {"f": "x^6 + x^2 + x"}, "cannot be solved"),
        ("stationary-points", {"f": "x^3 + a x"}, "does not settle"),
        ("learning-rate", {"f": "x^4 + x^2"}, "quadratic"),
        ("learning-rate", {"f": "-x^2"}, "no minimum"),
        ("learning-rate", {"f": "x^2", "start": 0}, "is the minimum"),
        ("soft-threshold", {"penalty": -1}, "0 or more"),
    ],
)
def test_bad_input(kind, keys, message):
    with pytest.raises(InputError, match=message):
        solve(kind, **keys)


@pytest.mark.parametrize(("f", "at"), [("1000(1 + x/365)^3650", "0.05"), ("x^50 + e^x", "1.001")])
def test_a_tangent_whose_coefficients_have_too_many_digits_keeps_them_as_arithmetic(f, at):
    solved, x, place = solve("tangent", f=f, at=at), sympy.Symbol("x"), sympy.Rational(at)
    curve = sympy.sympify(f.replace("1000(", "1000*("), {"e": sympy.E})
    line = sympy.sympify(to_calculator(solved.answers["line"]), {"e": sympy.E}, rational=True)
    expected = curve.subs(x, place) + curve.diff(x).subs(x, place) * (2 - place)
    assert float(line.subs(x, 2)) == pytest.approx(float(expected))
    assert max(map(len, str(solved).split())) < 40
