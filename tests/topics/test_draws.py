import re
from itertools import pairwise
from math import prod

import pytest
import sympy

from workbook import solve
from workbook.building.drawing.variants import draw_variants
from workbook.building.spec.entry import read_entry
from workbook.exercise.keys import as_given
from workbook.exercise.settings import Settings
from workbook.maths.notation.calculator import to_calculator


def draws(kind, count=60, **keys):
    return [given for [given] in draw_variants([read_entry({"kind": kind, **keys}, Settings())], count, 0).variants]


def shapes_of(given):
    return [(len(rows), len(rows[0])) for rows in given.matrices.values()]


@pytest.mark.parametrize(("operation", "entries"), [("sum", 6), ("scale", 6), ("transpose", 6), ("inverse", 4)])
def test_every_student_has_as_many_entries_to_work(operation, entries):
    assert {prod(shapes_of(given)[0]) for given in draws("matrix", operation=operation)} == {entries}


def test_every_product_takes_as_many_multiplications_in_differing_shapes():
    layouts = {tuple(shapes_of(given)) for given in draws("matrix", operation="product")}
    assert len(layouts) > 1
    assert {prod(left) * right[1] for left, right in layouts} == {12}


def test_a_transpose_cannot_be_copied_from_the_question():
    squares = [rows for given in draws("matrix", operation="transpose", size=2) for rows in given.matrices.values()]
    assert all(rows[0][1] != rows[1][0] for rows in squares)


def test_an_unsteered_law_is_about_as_often_true_as_false():
    assert 20 <= sum(to_calculator(given.right) == "B*A" for given in draws("matrix-law")) <= 40


def test_no_drawn_shape_is_square():
    assert all(rows != columns for given in draws("shapes", 20) for rows, columns in given.shapes.values())


def test_predictions_are_neither_zero_nor_alike():
    for given in draws("prediction", 200):
        values = {given.bias + sum(w * x for w, x in zip(given.weights, row, strict=True)) for row in given.x}
        assert len(values - {0}) == 3


@pytest.mark.parametrize("of", ["norm", "metrics"])
def test_the_slip_is_not_always_on_one_line(of):
    assert len({given.step for given in draws("find-the-slip", 30, of=of)}) == 3


@pytest.mark.parametrize(
    ("keys", "mistake", "written", "right"),
    [
        ({"of": "norm", "vector": [4, -1]}, "signs-kept", "4 − 1 = 3", 5),
        ({"of": "norm", "vector": [4, -1]}, "negative-square", "4² − 1² = 15", 17),
        ({"of": "metrics", "actual": [1, 5], "predicted": [6, 4]}, "signs-kept", "(5 − 1)/2 = 2", 3),
        ({"of": "metrics", "actual": [1, 5], "predicted": [6, 4]}, "negative-square", "5² − 1² = 24", 26),
    ],
)
def test_a_kept_minus_sign_is_a_slip(keys, mistake, written, right):
    solved = solve("find-the-slip", mistake=mistake, **keys)
    assert f"≠ {written}\n" in str(solved)
    assert solved.answers["value"] == right


def test_a_student_is_shown_no_line_that_only_reorders_terms():
    assert "simplifying" not in str(solve("find-the-slip", of="derivative", f="(6x^3 - 5) e^x"))


def test_first_principles_multiplies_out_in_a_teachers_order():
    assert "x² + 2x h + h²" in str(solve("first-principles", f="x^2"))


def test_a_tangents_question_says_which_value_is_rounded():
    assert "Round the slope" in " ".join(str(solve("tangent", f="e^x", at=1, figures=False)).split())


@pytest.mark.parametrize("at", ["drawn", 1, 3])
def test_a_drawn_derivative_has_a_value_that_can_be_written_down(at):
    x = sympy.Symbol("x")
    for given in draws("derivative", rule="chain", at=at):
        f = sympy.sympify(to_calculator(given.f), {"e": sympy.E})
        value = abs(f.diff(x).subs(x, given.at))
        assert 0.01 <= value < 10_000


def test_a_huge_given_value_is_asked_for_in_scientific_notation():
    assert "scientific notation" in str(solve("derivative", f="e^(x^3)", at=4))
    assert "scientific notation" not in str(solve("derivative", f="e^(x^3)", at=2))


def solved(kind, count=30, **keys):
    settings = {name: keys[name] for name in keys.keys() & {"decimals"}}
    return [solve(kind, **as_given(given), **settings, figures=False) for given in draws(kind, count, **keys)]


@pytest.mark.parametrize(
    ("kind", "keys"),
    [("regression-descent", {"method": "sag"}), ("regression-descent", {"method": "sgd"}), ("descent", {"rate": 0.01})],
)
def test_each_step_shows_at_few_decimals(kind, keys):
    for one in solved(kind, decimals=1, **keys):
        path = [[float(entry) for entry in point] for point in one.answers["path"]]
        assert all(max(abs(a - b) for a, b in zip(*pair, strict=True)) > 0.0999 for pair in pairwise(path))


def test_variants_still_differ_where_no_draw_is_preferred():
    found = draws("regression-descent", 20, rate=0.0001, decimals=0)
    assert len(set(found)) == 20


@pytest.mark.parametrize("keys", [{}, {"penalty": 5}, {"penalty": 0.01}, {"z": 0.3}, {"z": -40}])
def test_some_soft_thresholds_are_zero_and_most_are_not(keys):
    found = draws("soft-threshold", 30, **keys)
    assert 0 < sum(abs(given.z) < given.penalty for given in found) <= 12


def test_undefined_is_not_the_answer_to_most_given_expressions():
    assert all(one.answers["shapes"].count("undefined") <= 1 for one in solved("shapes", find=["AB", "(AB)C", "AC"]))


@pytest.mark.parametrize("rates", [[0.1, 0.5, 1.1], [0.01, 0.1, 0.2], [0.001, 0.003]])
def test_a_drawn_parabola_has_its_limit_among_the_given_rates(rates):
    for one in solved("learning-rate", 10, rates=rates):
        assert one.answers["behaviour"][0] == "converges"
        assert one.answers["behaviour"][-1] != "converges"


def test_drawn_errors_are_on_the_scale_of_small_data():
    assert all(abs(value) < 1.5 for given in draws("metrics", actual=[0.2, 0.5, 0.9]) for value in given.predicted)


def test_a_drawn_rate_does_not_diverge_after_the_steps_that_are_asked():
    assert not any("diverges" in str(one) for one in solved("descent", 40, f="x^4 - 3x^2 + x"))


def test_the_true_model_is_not_said_to_overfit():
    said = [
        re.search(r"Models? ([\d, and]+) beats? ", " ".join(str(one).split()))
        for one in solved("model-comparison", test_size=0.3)
    ]
    assert any(said)
    assert not any("2" in found[1] for found in said if found)


def test_a_given_parabola_has_whole_starts_first_and_then_enough_others_for_a_class():
    starts = [given.start[0] for given in draws("descent", 40, f="x^2", rate=0.1)]
    assert len(set(starts)) == 40
    assert all(start.denominator == 1 for start in starts[:8])


def test_a_second_derivative_of_a_quotient_can_be_drawn_at_a_given_point():
    assert len(set(draws("derivative", 5, rule="quotient", order=2, at=0.5))) == 5
