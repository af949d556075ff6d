import pytest

from workbook.maths.notation.formula import read_formula
from workbook.maths.notation.outline import outline
from workbook.maths.notation.stencil import SLOT, as_pattern, cut, filled, numbered


@pytest.mark.parametrize(
    ("latex", "numerals"),
    [
        (r"\frac{12}{0.5} - 3x^2", ["12", "0.5", "3"]),
        (r"\sin^{-1} x_{12} + \frac12 + 1e5", []),
        (f"x^{{{SLOT}0}} + 4", [f"{SLOT}0", "4"]),
    ],
)
def test_a_stencil_gives_its_formula_back(latex, numerals):
    stencil, found = cut(latex)
    assert found == numerals
    assert filled(as_pattern(numbered(stencil)), found) == latex


@pytest.mark.parametrize(
    ("left", "right", "alike"),
    [
        ("(-2)x", "-2*x", True),
        ("(a + b) + c", "a + b + c", True),
        ("2.5e-4", "2.5*10^(-4)", True),
        ("(-3)^2", "-3^2", False),
        ("a - (b + c)", "a - b + c", False),
        ("a*(-b)", "a - b", False),
        ("a/(b c)", "(a/b) c", False),
        ("sin(x + 1)", "sin(x) + 1", False),
    ],
)
def test_an_outline_leaves_out_only_spare_brackets_and_marks(left, right, alike):
    assert (outline(read_formula(left)) == outline(read_formula(right))) is alike
