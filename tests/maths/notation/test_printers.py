import pytest

from workbook.maths.expr import Derivative, Matrix, Name, Neg, Number, Product, call, transpose
from workbook.maths.notation.calculator import to_calculator
from workbook.maths.notation.latex import to_latex
from workbook.maths.notation.plain import to_plain

x, A, B, two, three = Name("x"), Name("A"), Name("B"), Number("2"), Number("3")


@pytest.mark.parametrize(
    ("tree", "latex", "calculator", "plain"),
    [
        (Product((Number("0.1"), Neg(two)), "×"), r"0.1 \times (-2)", "0.1*(-2)", "0.1 × (−2)"),
        (Neg(three) ** 2, "(-3)^2", "(-3)^2", "(−3)²"),
        (-(three**2), "-3^2", "-3^2", "−3²"),
        (x - Neg(two), "x - (-2)", "x - (-2)", "x − (−2)"),
        (x + Neg(three), "x - 3", "x - 3", "x − 3"),
        (x - (x + 1), "x - (x + 1)", "x - (x + 1)", "x − (x + 1)"),
        (two * three, r"2 \times 3", "2*3", "2 × 3"),
        (Neg(Number("3.1140")), "-3.1140", "-3.1140", "−3.1140"),
        ((x / 2) ** 2, r"\left(\frac{x}{2}\right)^2", "(x/2)^2", "(x/2)²"),
        (call("cos", x) * call("ln", x), r"\cos x \ln x", "cos(x)*ln(x)", "cos x ln x"),
        (call("sin", x) * x, r"\sin x \cdot x", "sin(x)*x", "sin x · x"),
        (call("cos", x) ** 2, r"\cos^2 x", "cos(x)^2", "cos² x"),
        (call("log", x, 6), r"\log_6 x", "log(x, 6)", "log₆ x"),
        (transpose(A) * B**-1, "A^T B^{-1}", "A^T*B^-1", "Aᵀ B⁻¹"),
        (2 * Name("theta").at(1), r"2\theta_1", "2*theta_1", "2θ₁"),
    ],
)
def test_brackets_and_signs_come_out_as_a_teacher_writes_them(tree, latex, calculator, plain):
    assert (to_latex(tree), to_calculator(tree), to_plain(tree)) == (latex, calculator, plain)


def test_a_prime_after_an_upper_index_is_no_second_superscript():
    assert to_latex(Derivative(x.numbered(1))) == "(x^{(1)})'"


def test_a_function_of_a_column_has_one_pair_of_brackets():
    column = Matrix(((Number("2"),), (Number("3"),)))
    assert to_latex(call("relu", column)) == r"\mathrm{relu}\left(\begin{matrix} 2 \\ 3 \end{matrix}\right)"
