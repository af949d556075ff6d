"""Breaking a formula into rows, and setting its arithmetic as text, must keep what it says."""

import pytest

from workbook.maths.expr import ungrouped
from workbook.maths.notation.parser import parse
from workbook.render.layout.formulas import broken
from workbook.render.pdf.arithmetic_as_text import as_text, split_tail

LONG = " - ".join(f"{n}.125 x^{n}" for n in range(2, 14))


@pytest.mark.parametrize("formula", [LONG, f"({LONG})/(2m)", f"1 - ({LONG})^2", f"sin({LONG})", f"({LONG}, 1, 2)"])
def test_rows_read_back_as_the_same_formula(formula):
    tree = ungrouped(parse(formula))
    rows = broken(tree, 20)
    assert len(rows) > 2
    assert ungrouped(parse(" ".join(rows))) == tree


def test_a_row_that_starts_between_factors_has_a_sign():
    rows = broken(parse("(x + 1000000)(x + 2000000)(x + 3000000)"), 14)
    assert rows == ["(x + 1000000)(x + 2000000)", r"\cdot (x + 3000000)"]


@pytest.mark.parametrize(
    ("latex", "text"),
    [
        (r"-2 \times (-0.5, 3) - 1 \approx -4", "−2 × (−0.5, 3) − 1 ≈ −4"),
        ("2^3", None),
        ("2 x", None),
        (r"1 \cdots 2", None),
    ],
)
def test_only_arithmetic_is_set_as_text(latex, text):
    spelled = as_text(latex)
    assert (spelled and " ".join(spelled.split())) == text


def test_only_arithmetic_outside_every_group_is_split_off():
    assert split_tail(r"= \frac{1}{2} = 0.5") == (r"= \frac{1}{2} =", "0.5")
    assert split_tail(r"\sum_{j = 1} 2") == (r"\sum_{j = 1} 2", "")
