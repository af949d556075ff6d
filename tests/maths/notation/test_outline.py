import pytest

from workbook.maths.notation.formula import read_formula
from workbook.maths.notation.outline import outline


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
