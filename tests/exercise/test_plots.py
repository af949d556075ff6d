import math

import pytest

from workbook.exercise.plots import curve, function_of
from workbook.maths.expr import Name, as_expr, call

X, Y = Name("x"), Name("y")


@pytest.mark.parametrize(
    ("tree", "breaks"), [(1 / X, 1), (call("tan", X), 2), (X**3 - X, 0), (call("abs", X), 0), (call("sign", X), 1)]
)
def test_a_curve_breaks_only_at_poles_and_jumps(tree, breaks):
    assert sum(math.isnan(y) for _, y in curve(tree, X, -2.03, 2)) == breaks


def test_a_curve_has_no_height_outside_its_domain():
    assert all(math.isnan(y) == (x <= 0) for x, y in curve(call("ln", X), X, -1, 1))


def test_a_negative_number_has_a_cube_root():
    assert curve(X ** (as_expr(1) / 3), X, -8, 8)[0] == pytest.approx((-8, -2))


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    ("tree", "heights"),
    [
        (as_expr(7), [7, 7, 7]),
        (Y**2, [4, 4, 4]),
        (Y / X, [-0.25, math.nan, 2]),
        (call("ln", X) + Y, [math.nan, math.nan, 2]),
        (X ** (as_expr(1) / 3) * Y, [-4, 0, 2]),
        (call("max", X, Y - 2), [0, 0, 1]),
        (call("exp", X**4) * Y, [math.nan, 2, 2 * math.e]),
    ],
)
def test_a_function_has_a_value_wherever_the_formula_has_one(tree, heights):
    assert [function_of(tree, [X, Y])(x, 2.0) for x in (-8.0, 0.0, 1.0)] == pytest.approx(heights, nan_ok=True)
