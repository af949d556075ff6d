import pytest

from workbook.building.read_back import read_side
from workbook.maths.notation.outline import outline


@pytest.mark.parametrize(
    ("latex", "meant"),
    [
        ("-3^2", "-power(3,2)"),
        ("(-3)^2", "power(-3,2)"),
        (r"1 - (-3) \times \left(-\frac{1}{2}\right)", "sum(1,--3*-over(1,2))"),
        ("(1, -2)", "tuple(1,-2)"),
        ("f(-3)", "apply(f,0,-3)"),
    ],
)
def test_a_sign_stays_where_it_was_printed(latex, meant):
    assert outline(read_side(latex)) == meant
