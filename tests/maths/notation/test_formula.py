import pytest

from workbook.errors import InputError
from workbook.maths.notation.calculator import to_calculator
from workbook.maths.notation.formula import read_formula
from workbook.maths.notation.parser import parse


@pytest.mark.parametrize(
    ("typed", "strict"),
    [
        ("2x", "2*x"),
        ("x**2", "x^2"),
        ("sin 2x", "sin(2*x)"),
        ("sin2x", "sin(2*x)"),
        ("Sin(x)", "sin(x)"),
        ("xsinx", "x*sin(x)"),
        ("θ₁² + θ₂²", "theta_1^2 + theta_2^2"),
        ("w1 w2", "w_1*w_2"),
        (r"\sin{x}\cdot\ln{x}", "sin(x)*ln(x)"),
        (r"$\dfrac12 x$", "(1/2)*x"),
        ("1/2 x^2", "(1/2)*x^2"),
        ("x(x + 1)^2", "x*(x + 1)^2"),
        ("2^3^2", "2^(3^2)"),
        ("e^-x^2", "e^(-x^2)"),
        ("exp(2x)", "e^(2*x)"),
        ("2e^x", "2*e^x"),
        ("1e-3x", "1e-3*x"),
        ("sin^2 x", "sin(x)^2"),
        (r"\tan^{-1} x", "arctan(x)"),
        ("sin x cos x", "sin(x)*cos(x)"),
        ("ln ln x", "ln(ln(x))"),
        ("ln|x|", "ln(abs(x))"),
        ("log_2 x", "log(x, 2)"),
        ("log2(x)", "log(x, 2)"),
        ("log10(x)", "log(x, 10)"),
        (r"\sqrt[3]{x}", "(x^(1/3))"),
        ("√x + １", "sqrt(x) + 1"),
        ("|x| + |y|", "abs(x) + abs(y)"),
    ],
)
def test_formulas_are_read_as_people_type_them(typed, strict):
    assert to_calculator(read_formula(typed)) == strict


@pytest.mark.parametrize(
    ("typed", "message"),
    [
        ("x^2 + (3x", r"character 10: `\)` is missing"),
        ("x + * 2", "character 5"),
        ("sinn(x)", "Did you mean `sin`"),
        ("nan", "not a number"),
        ("1/2x", "add brackets"),
        ("e^2x", "add brackets"),
        ("2 3", "no sign between"),
        (r"\foo{x}", r"`\\foo` is not known"),
        ("__import__('os')", "cannot read"),
        ("(" * 5000 + "x" + ")" * 5000, "nested more than"),
        ("x" + "/x" * 5000, "nested more than"),
        ("1e999999999", "digits"),
        ("", "ends too soon"),
    ],
)
def test_a_formula_that_cannot_be_read_says_where_and_why(typed, message):
    with pytest.raises(InputError, match=message):
        read_formula(typed)


def test_a_parsed_node_knows_its_place():
    text = r"0.92 − 0.1\times(-3.24)"
    assert [text[slice(*node.span)] for node in parse(text).walk() if not node.children] == ["0.92", "0.1", "3.24"]


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("cosecx", "csc(x)"),
        ("Cosec(x)", "csc(x)"),
        ("ctg x + arctg x", "cot(x) + arctan(x)"),
        ("Ln(x) + LN x", "ln(x) + ln(x)"),
        ("Ln + 1", "L n + 1"),
        ("log10 x", "log(x, 10)"),
        ("log2x", "log(2x)"),
        ("∛x + cbrt x + ∜(x + 1)", "root(x, 3) + root(x, 3) + root(x + 1, 4)"),
        ("axlnx", "a x ln(x)"),
        ("e^{(2x + 1)} + e^{(t)} + x^{(1/2)} + a^{(-x)}", "e^(2x + 1) + e^t + x^(1/2) + a^(-x)"),
        ("(y_hat - x_bar_1)^2", r"(\hat{y} - \bar{x}_1)^2"),
        ("T_in - T_{out}", r"T_\mathrm{in} - T_\mathrm{out}"),
        ("V_max x", r"V_{\max} x"),
        ("w_jx_j + a_nx^n", "w_j x_j + a_n x^n"),
        ("log3(x)", "log(x, 3)"),
        ("𝑥² + 𝑠𝑖𝑛𝑥 + 𝜃", "x^2 + sin(x) + theta"),
        ("kxyz", "k x y z"),
        ("w_old^2", r"w_\mathrm{old}^2"),
    ],
)
def test_other_spellings_are_read_as_they_are_meant(typed, meant):
    assert read_formula(typed) == read_formula(meant)


@pytest.mark.parametrize(
    ("typed", "said"),
    [
        ("acoth(x)", "`acoth` is not a known function"),
        ("log1p(x)", "`log1p` is not a known function"),
        ("g(x)^2", "`g` is not a known function"),
        ("erf x", "`erf` is not a known function"),
        ("ReLU x", "`ReLU` is not a known function"),
        ("J(w, b) = w^2", r"leave out `J\(w, b\) =`"),
    ],
)
def test_what_would_be_misread_is_refused(typed, said):
    with pytest.raises(InputError, match=said):
        read_formula(typed)
