import re
import subprocess
import sys
from fractions import Fraction
from random import Random

import pytest
import sympy

from workbook import solve
from workbook.errors import InputError, VerificationError
from workbook.frozen import replace
from workbook.maths.expr import Derivative, Product
from workbook.maths.notation.calculator import to_calculator
from workbook.topics.calculus import derivative_rules
from workbook.topics.calculus.differentiation import differentiate
from workbook.topics.calculus.drawn_functions import RULES
from workbook.topics.calculus.kinds.derivative import KIND

X = sympy.Symbol("x")
CLUMSY = re.compile(r"(?<![\d.])1 ?x|\+ ?-|\^\{1\}|\\frac\{1\}\{1\}|(?<![\w.}])(?<!ln )(\d+) = \1(?![\d.])")


def read(text):
    return sympy.sympify(text.replace("arctan", "atan"), {"e": sympy.E, "ln": sympy.log})


def random_formula(random, depth):
    """Every formula that this makes is defined for all x."""
    if not depth:
        return random.choice(["x", "x", "x^2", "3*x", "2"])
    shapes = ["({}) + ({})", "({}) - ({})", "({})*({})", "({})/(({})^2 + 1)", "sin({})", "cos({})", "({})^3"]
    shapes += ["arctan({})", "ln(({})^2 + 2)", "sqrt(({})^2 + 1)", "e^(sin({}))", "(x^2 + 1)^(cos({}))"]
    shapes += ["1/(1 + 1/(({})^2 + 1))", "sqrt(4 + ({})^2/(x^2 + 1)^2)", "tanh({})*cosh(x)"]
    return random.choice(shapes).format(random_formula(random, depth - 1), random_formula(random, depth - 1))


@pytest.mark.parametrize(
    ("f", "expected"),
    [
        ("x^5", "5*x^4"),
        ("7^x", "7^x*ln(7)"),
        ("lg x", "1/(x*ln(10))"),
        ("log(x, 6)", "1/(x*ln(6))"),
        ("e^x + 4 ln x", "e^x + 4/x"),
        ("sin x · ln x", "cos(x)*ln(x) + sin(x)/x"),
        ("e^x / cos(x)", "(cos(x) + sin(x))*e^x/cos(x)^2"),
        ("sin 2x", "2*cos(2*x)"),
        ("tan x", "1/cos(x)^2"),
        ("sin(x)/cos(x)", "1/cos(x)^2"),
        ("5", "0"),
        ("x^x", "x^x*(ln(x) + 1)"),
        ("ln(x)/x", "(1 - ln(x))/x^2"),
        ("(x - 1)/(x + 1)", "2/(x + 1)^2"),
        ("1/(x + 1)^2", "-2/(x + 1)^3"),
        ("x/sqrt(x^2 + 1)", "1/(x^2 + 1)^(3/2)"),
        ("0.1x^3 - 0.5x", "0.3*x^2 - 0.5"),
        ("a x^2 + b x + c", "2*a*x + b"),
        ("u v x^2", "2*u*v*x"),
        ("abs(x - 1)", "(x - 1)/abs(x - 1)"),
        ("(x + 1)^1000", "1000*(x + 1)^999"),
        ("ln(x - 10000)", "1/(x - 10000)"),
        ("arcsin(x - 50)", "1/sqrt(1 - (x - 50)^2)"),
        ("(2x)^x", "(ln(2*x) + 1)*(2*x)^x"),
        ("ln(abs(x))", "1/x"),
        ("ln(abs(cos x))", "-tan(x)"),
        ("x abs(x)", "2*abs(x)"),
        ("x/(1 + abs(x))", "1/(abs(x) + 1)^2"),
        ("arctan(x/2)", "2/(x^2 + 4)"),
        ("arctan(x) + arctan(1/x)", "0"),
        ("arctan(2x/(1 - x^2))", "2/(x^2 + 1)"),
        ("arcsin(x/3)", "1/sqrt(9 - x^2)"),
        ("arccos(1/x)", "1/(abs(x)*sqrt(x^2 - 1))"),
        ("arcsin(x/sqrt(1 + x^2))", "1/(x^2 + 1)"),
        ("arcsin(2x/(1 + x^2))", "2*(1 - x^2)/((x^2 + 1)*abs(x^2 - 1))"),
        ("sqrt(4x^2 + 4x + 1)", "2*(2*x + 1)/abs(2*x + 1)"),
        ("sqrt(1 + (x^2 - 1/(4x^2))^2)", "(4*x^4 - 1)/(2*x^3)"),
        ("sech x", "-sech(x)*tanh(x)"),
        ("csch(2x)", "-2*csch(2*x)*coth(2*x)"),
        ("2 arsinh x", "2/sqrt(x^2 + 1)"),
        ("cosec^2 x", "-2*csc(x)^2*cot(x)"),
        ("sec^-1 x", "1/(abs(x)*sqrt(x^2 - 1))"),
        ("arccsc(2x)", "-1/(abs(x)*sqrt(4*x^2 - 1))"),
        ("arcsec(e^x)", "1/sqrt(e^(2*x) - 1)"),
        ("cbrt((x - 1)^2)", "2/(3*(x - 1)^(1/3))"),
        ("2^x/3^x", "(ln(2) - ln(3))*2^x*3^(-x)"),
        ("price x^2 rate", "2*price*rate*x"),
        ("x e^{(2x)}", "(2*x + 1)*e^(2*x)"),
        ("w_{ij} x^2", "2*w_{i j}*x"),
        ("V_max x/(K_m + x)", "K_m*V_max/(K_m + x)^2"),
        ("d/(d x)", "-1/x^2"),
        ("(x^2 - 1)/(x - 1)", "1"),
        ("x/(x^2 + 1)^2", "(1 - 3*x^2)/(x^2 + 1)^3"),
        ("1/(x + 1/x)", "(1 - x^2)/(x^2 + 1)^2"),
        ("sqrt(x)/(sqrt(x) + 1)^2", "(1 - sqrt(x))/(2*sqrt(x)*(sqrt(x) + 1)^3)"),
        ("x sqrt(1 - x^2)", "(1 - 2*x^2)/sqrt(1 - x^2)"),
        ("x^2 (x + 1)^5", "x*(x + 1)^4*(7*x + 2)"),
        ("sqrt(x sqrt(x))", "3/(4*x^(1/4))"),
        ("ln(sec x + tan x)", "sec(x)"),
        ("tan(x) - x", "tan(x)^2"),
        ("cos x sec x", "0"),
        ("(x + 1)^3/x^2", "(x - 2)*(x + 1)^2/x^3"),
        ("(2x + 1)^3/(x - 1)^2", "2*(x - 4)*(2*x + 1)^2/(x - 1)^3"),
        ("cos x tan x", "cos(x)"),
        ("sin x sec x", "sec(x)^2"),
        ("sec x/(1 + tan x)", "(sin(x) - cos(x))/(cos(x) + sin(x))^2"),
        ("sinh(x)/cosh(x)", "1/cosh(x)^2"),
        ("(1 + 1/x)^x", "(ln(1 + 1/x) - 1/(x + 1))*(1 + 1/x)^x"),
        ("x^2 e^(-x)", "x*(2 - x)*e^(-x)"),
        ("sin(x) cos(x)", "cos(x)^2 - sin(x)^2"),
        ("sin(x)^2/(1 + cos x)", "sin(x)"),
        ("cot(x) sin(x)", "-sin(x)"),
        ("-y ln(1/(1 + e^(-x))) - (1 - y) ln(1 - 1/(1 + e^(-x)))", "1/(e^(-x) + 1) - y"),
        ("(9x)^1000000", "9000000*(9*x)^999999"),
    ],
)
def test_the_answer_has_the_form_that_a_teacher_writes(f, expected):
    assert to_calculator(solve("derivative", f=f).answers["derivative"]) == expected


@pytest.mark.parametrize("seed", range(30))
def test_random_derivatives_agree_with_sympy(seed):
    f = random_formula(Random(seed), 3)
    ours = read(to_calculator(solve("derivative", f=f).answers["derivative"]))
    for place in (sympy.Rational(3, 7), sympy.Rational(-9, 8)):
        expected = read(f).diff(X).evalf(30, subs={X: place})
        assert float(ours.evalf(30, subs={X: place})) == pytest.approx(float(expected), rel=1e-12)


@pytest.mark.parametrize(
    ("f", "ending"),
    [
        ("(x^2 - 1)/(x - 1)", "= (x² − 2x + 1)/(x − 1)² = 1 [combine and cancel]"),
        ("sin x/cos x", "= (cos² x + sin² x)/cos² x = 1/cos² x [since sin² x + cos² x = 1]"),
        ("x e^(-x^2/2)", "= (1 − x²)e^(−x²/2) [common factor]"),
        ("sinh(2x)/cosh(2x)", "[since cosh²(2x) − sinh²(2x) = 1]"),
        ("arccos(1/x)", "√((x² − 1)/x²)) [combine and factorise under the root] = 1/(|x| √(x² − 1))"),
        ("cos x tan x", "= 1/cos x − (sin² x)/cos x [since tan x = (sin x)/cos x] = cos x [trigonometric identities]"),
        ("ln(tan x)", "= 1/(sin x cos x) [since tan x = (sin x)/cos x] Answer."),
        ("(x + 1)^3/x^2", "= (x − 2)(x + 1)²/x³ [common factor]"),
        ("ln(cosh x)", "= tanh x [hyperbolic identities]"),
        ("x e^x", "= x eˣ + eˣ = (x + 1)eˣ [common factor]"),
        ("ln(cos x)", "= −(sin x)/cos x = −tan x [trigonometric identities]"),
    ],
)
def test_each_last_simplification_has_its_line_and_its_reason(f, ending):
    assert ending in " ".join(str(solve("derivative", f=f)).split())


@pytest.mark.parametrize(
    ("kind", "keys", "said"),
    [
        ("derivative", {"f": "1/(1 - x)", "order": 5}, "Answer. f⁽⁵⁾(x) = 120/(1 − x)⁶"),
        ("derivative", {"f": "x^n", "order": 2}, "Answer. f″(x) = n (n − 1)xⁿ⁻²"),
        ("derivative", {"f": "x arccot x", "at": -1}, "Here arccot u = arctan(1/u)."),
        ("first-principles", {"f": "(x/3)/(2x)"}, "Answer. f′(x) = 0"),
        ("gradient", {"f": "weight^2 + bias^2"}, "(2 bias, 2 weight)"),
        ("gradient", {"f": "tax*cost^2", "variables": ["tax", "cost"]}, "(cost², 2 cost tax)"),
        (
            "descent",
            {"f": "(w^{(1)} - 1)^2 + (w^{(2)})^2", "start": [0, 1], "rate": 0.1, "steps": 1},
            "Answer. p⁽¹⁾ = (0.2, 0.8)",
        ),
        ("descent", {"f": "sin x", "start": 1, "rate": 0.5, "steps": 1}, "Angles are in radians."),
        ("descent", {"f": "x log x", "start": 1, "rate": 0.5, "steps": 1}, "Here log is the natural logarithm."),
    ],
)
def test_notation_and_conventions_are_those_of_a_textbook(kind, keys, said):
    assert said in " ".join(str(solve(kind, **keys)).split())


def test_an_index_that_may_be_a_power_of_the_variable_is_refused():
    with pytest.raises(InputError, match="make an index"):
        solve("derivative", f="2 x^{(n-1)}")


def test_a_value_has_no_fraction_within_a_fraction():
    assert to_calculator(solve("derivative", f="1/(1 + e^(-x))", at=1).answers["value"]) == "e/(e + 1)^2"


@pytest.mark.parametrize(("f", "slope"), [("abs(2abs(x) - 1)", -2), ("abs(x abs(x))", -6)])
def test_bars_may_follow_a_factor_inside_other_bars(f, slope):
    solved = solve("derivative", f=f, at=-3)
    assert solved.answers["value"] == slope
    assert r"\lvert x \rvert" in solved.render("md")


def test_each_rule_is_shown_with_its_parts_before_it_is_used():
    text = " ".join(str(solve("derivative", f="x^2 sin(3x)")).split())
    marks = ["product rule", "u = x²", "v = sin(3x)", "chain rule", "p = 3x", "[chain rule]", "[product rule]"]
    places = [text.index(mark) for mark in marks]
    assert places == sorted(places)


def test_a_higher_derivative_by_another_variable():
    answers = solve("derivative", f="t^4 + t", variable="t", order=3, at="1/3").answers
    assert (to_calculator(answers["derivative"]), answers["value"]) == ("24*t", Fraction(8))


def test_a_value_is_exact_and_then_rounded():
    solved = solve("derivative", f="sin x ln x", at="pi/2")
    assert to_calculator(solved.answers["value"]) == "2/pi"
    assert "2/π ≈ 0.6366" in str(solved)


def test_an_odd_root_of_a_negative_number_is_real():
    assert solve("derivative", f="x^(1/3)", at=-8).answers["value"] == Fraction(1, 12)


def test_a_drawn_point_is_inside_a_narrow_domain():
    assert 49 < solve("derivative", f="arcsin(x - 50)", at="drawn").given["at"] < 51


def test_deep_nesting_is_worked():
    result = solve("derivative", f="sin(" * 20 + "x" + ")" * 20, at=0).answers
    assert (len(result["derivative"].factors), result["value"]) == (20, 1)


@pytest.mark.parametrize("rule", RULES)
def test_each_rule_fills_a_thousand_variants(rule):
    asked, random = KIND.read({"rule": rule}), Random(1)
    assert len({KIND.complete(asked, random).f for _ in range(3000)}) >= 1000


@pytest.mark.parametrize("rule", RULES)
def test_drawn_working_has_nothing_clumsy(rule):
    for seed in range(3):
        assert not CLUMSY.search(solve("derivative", rule=rule, at="drawn", seed=seed).render("tex"))


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"f": "ln x", "at": -1}, "no value at x = −1: ln needs a number above 0"),
        ({"f": "sqrt(x)", "at": 0}, "derivative of `f` has no value at x = 0"),
        ({"f": "(x^3)^(1/3)", "at": 0}, "derivative of `f` has no value at x = 0"),
        ({"f": "tan x", "at": "pi/2"}, "no value at x = π/2"),
        ({"f": "sqrt(-1 - x^2)"}, "no point was found"),
        ({"f": "(-2)^x"}, "Use a base above 0"),
        ({"f": "floor(x)"}, "no rule differentiates"),
        ({"f": "9^9^9 x"}, "too large"),
        ({"f": "x", "at": "nan"}, "not a number"),
        ({"rule": "prodcut"}, "Did you mean `product`"),
    ],
)
def test_bad_input_is_refused_with_its_cause(keys, message):
    with pytest.raises(InputError, match=message):
        solve("derivative", **keys)


def test_reading_the_keys_loads_no_sympy():
    code = "import sys; from workbook.topics.calculus.kinds import derivative, gradient"
    code += "; derivative.KIND.read({'f': 'ln x', 'at': 2}); print('sympy' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "False"


def test_a_broken_rule_is_caught(monkeypatch, request):
    def multiply_the_derivatives(f, x):
        rewrite = derivative_rules.product_rule(f, x)
        return replace(rewrite, formula=Product(tuple(map(Derivative, rewrite.named))))

    differentiate.cache_clear()
    request.addfinalizer(differentiate.cache_clear)
    monkeypatch.setattr(derivative_rules, "_RULES", (multiply_the_derivatives,))
    with pytest.raises(VerificationError, match="is false"):
        solve("derivative", f="sin x ln x")


def test_a_terminal_shows_a_cube_root_as_a_power():
    assert "f(x) = (x² + 1)^(1/3)" in " ".join(str(solve("derivative", f=r"\sqrt[3]{x^2+1}")).split())
