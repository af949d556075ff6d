"""Breaking a formula into rows must keep what it says."""

import pytest

from workbook.maths.expr import ungrouped
from workbook.maths.notation.parser import parse
from workbook.render.layout.formulas import break_into_rows

LONG = " - ".join(f"{n}.125 x^{n}" for n in range(2, 14))


@pytest.mark.parametrize("formula", [LONG, f"({LONG})/(2m)", f"1 - ({LONG})^2", f"sin({LONG})", f"({LONG}, 1, 2)"])
def test_rows_read_back_as_the_same_formula(formula):
    tree = ungrouped(parse(formula))
    rows = break_into_rows(tree, 20)
    assert len(rows) > 2
    assert ungrouped(parse(" ".join(rows))) == tree


def test_a_row_that_starts_between_factors_has_a_sign():
    rows = break_into_rows(parse("(x + 1000000)(x + 2000000)(x + 3000000)"), 14)
    assert rows == ["(x + 1000000)(x + 2000000)", r"\cdot (x + 3000000)"]
