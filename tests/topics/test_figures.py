import math
from fractions import Fraction

import pytest

from workbook import solve
from workbook.exercise.steps import Figure
from workbook.maths.expr import Name
from workbook.topics.descent.figures import descent_figure
from workbook.topics.descent.surface import surface
from workbook.topics.descent.walk import walk

X, Y = Name("x"), Name("y")


def descent_on_a_parabola(rate, steps):
    shape = surface(X**2, (X,))
    return descent_figure(shape, Name("f"), walk(shape.descent(rate, (1,), steps), [(0,)] * steps))


def test_the_steps_lie_on_the_curve():
    figure = descent_on_a_parabola(Fraction(1, 4), 2)
    assert figure.panels[0].traces[1].points == ((1, 1), (0.5, 0.25), (0.25, 0.0625))
    assert figure.alt.key == "figures.curve"


@pytest.mark.parametrize("rate", [Fraction(3, 2), Fraction(1, 100)])
def test_a_diverging_or_long_run_says_that_only_its_opening_is_shown(rate):
    assert descent_on_a_parabola(rate, 300).alt.key == "figures.curve-opening"


def test_a_polynomial_in_years_is_drawn_true(tmp_path):
    (tmp_path / "years.csv").write_text("year,y\n" + "\n".join(f"{2010 + k},{k**8}" for k in range(-6, 7)))
    solution = solve("fit", data=str(tmp_path / "years.csv"), degree=8).exercise.solution
    figure = next(block for block in solution.steps + solution.remarks if isinstance(block, Figure))
    years, heights = zip(*figure.panels[0].traces[-1].points, strict=True)
    assert heights == pytest.approx([(year - 2010) ** 8 for year in years], abs=0.01)


@pytest.mark.parametrize(("f", "at"), [("tan x", "pi/3"), ("1/x", 1), ("1/x^2", 0.5), ("ln x", 0.05), ("e^(4x)", 0)])
def test_a_tangent_is_not_flattened_by_a_pole_or_a_steep_rise_nearby(f, at):
    [panel] = solve("tangent", f=f, at=at).exercise.solution.remarks[-1].panels
    curve, line, _ = (trace.points for trace in panel.traces)
    assert not any(math.isnan(y) for _, y in curve)
    assert abs(line[-1][1] - line[0][1]) > (panel.y_range[1] - panel.y_range[0]) / 8


@pytest.mark.parametrize(
    ("f", "at"),
    [("x^4 - 4x^3 + 6x^2 - 4x + 1", 1), ("x^3", 0), ("sin x", 0), ("2x + 1", 0), ("x^2", 1000), ("cos x", 2)],
)
def test_a_smooth_curve_is_shown_two_units_to_each_side_of_its_tangent(f, at):
    [panel] = solve("tangent", f=f, at=at).exercise.solution.remarks[-1].panels
    assert (panel.traces[0].points[0][0], panel.traces[0].points[-1][0]) == pytest.approx((at - 2, at + 2))
