import re
from fractions import Fraction
from random import Random

import numpy as np
import pytest

from workbook import solve
from workbook.errors import InputError
from workbook.exercise.settings import Settings
from workbook.topics.regression.kinds.normal_equation import KIND


def draws(count, **keys):
    asked, random = KIND.read(keys), Random(1)
    return [KIND.complete(asked, random) for _ in range(count)]


def numpy_weights(x, y, intercept=True, ridge=0):
    """Ridge is least squares with a row of √λ added for each penalised weight."""
    features = np.array(x, dtype=float).reshape(len(y), -1)
    design = np.hstack([np.ones((len(y), int(intercept))), features])
    extra = float(ridge) ** 0.5 * np.eye(design.shape[1])[int(intercept) :]
    return np.linalg.lstsq(np.vstack([design, extra]), [*map(float, y), *[0] * len(extra)], rcond=None)[0]


@pytest.mark.parametrize(
    ("keys", "theta"),
    [
        ({}, [0, 2]),
        ({"ridge": 2}, [2, 1]),
        ({"intercept": False}, [2]),
        ({"intercept": False, "ridge": 1}, [Fraction(28, 15)]),
    ],
)
def test_three_points_on_a_line(keys, theta):
    assert solve("normal-equation", x=[1, 2, 3], y=[2, 4, 6], **keys).answers["theta"] == theta


def test_the_key_shows_the_determinant_the_model_and_the_residuals():
    solved = solve("normal-equation", x=[1, 2, 3], y=[1, 2, 2])
    assert solved.answers["residuals"] == [Fraction(1, 6), Fraction(-1, 3), Fraction(1, 6)]
    text = solved.render("md")
    assert r"3 \times 14 - 6 \times 6" in text
    assert r"\hat{y} = \frac{2}{3} + \frac{1}{2}" in text


@pytest.mark.parametrize(
    ("samples", "features", "intercept", "ridge"),
    [
        (1, 1, False, 0),
        (1, 2, True, 1),
        (2, 1, True, 0),
        (2, 3, False, 0.5),
        (6, 2, True, 0),
        (7, 3, True, 2),
        (14, 2, False, 0),
        (20, 9, True, 0),
    ],
)
def test_weights_agree_with_numpy(samples, features, intercept, ridge):
    data = np.random.default_rng(samples).normal(size=(samples, features + 1)).round(1)
    x, y = data[:, 1:], data[:, 0]
    solved = solve("normal-equation", x=x, y=y, intercept=intercept, ridge=ridge)
    assert list(map(float, solved.answers["theta"])) == pytest.approx(numpy_weights(x, y, intercept, ridge))
    assert not re.search(r"\+ -|\\frac\{1\}\{1\}|(?<![\d.])1x", solved.render("md"))


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"x": [[1, 2], [2, 4], [3, 6]]}, "column 2 of `x` is a multiple of column 1 of `x`.*`ridge`"),
        ({"x": [[1, 2], [2, 3], [3, 4]]}, "combination of the intercept's column of ones and column 1"),
        ({"x": [2, 2, 2], "y": [1, 2, 3]}, "`x` is a multiple of the intercept's"),
        ({"x": [0, 0], "intercept": False}, "`x` is all zeros"),
        ({"samples": 2, "features": 2}, "3 weights cannot be found from 2 samples.*`ridge`"),
        ({"x": [1, 2, 3], "y": [1, 2]}, "`x` has 3 samples, but `y` has 2"),
        ({"y": [1, 2, 3], "samples": 4}, "`samples` is 4, but `y` has 3"),
        ({"x": [1, 2, 3], "features": 2}, "`features` is 2, but `x` has 1 feature"),
        ({"x": [[10**399] * 12] * 2, "ridge": 1}, "too many digits"),
    ],
)
def test_bad_input_names_its_cause(keys, message):
    with pytest.raises(InputError, match=message):
        solve("normal-equation", **keys)


@pytest.mark.parametrize("keys", [{"samples": 3}, {"samples": 4}, {"samples": 5, "features": 2}, {"ridge": 1}])
def test_draws_are_varied_with_whole_weights_and_some_residual(keys):
    drawn = draws(100, **keys)
    assert len(set(drawn)) > 90
    for given in drawn[:15]:
        answers = KIND.solve(given, Settings()).answers
        assert answers["theta"] == pytest.approx(numpy_weights(given.x, given.y, ridge=given.ridge))
        assert all(weight.denominator == 1 and weight for weight in answers["theta"])
        assert any(answers["residuals"])


@pytest.mark.parametrize(
    "keys",
    [
        {"x": [0.5, 1.7, 3.1]},
        {"y": [3, 1, 4]},
        {"y": [0, 0, 0, 0], "features": 2},
        {"ridge": 0.37},
        {"samples": 2},
        {"samples": 1, "intercept": False},
        {"samples": 1, "features": 2, "ridge": 1},
        {"samples": 20, "features": 4},
    ],
)
def test_any_keys_may_be_left_out_and_the_rest_are_kept(keys):
    solved = solve("normal-equation", **keys)
    given = solved.given
    assert all(given[name] == value for name, value in keys.items() if name not in ("samples", "features"))
    expected = numpy_weights(given["x"], given["y"], given["intercept"], given["ridge"])
    assert list(map(float, solved.answers["theta"])) == pytest.approx(expected, abs=1e-9)


def test_long_weights_are_printed_rounded_and_answered_exactly():
    solved = solve("normal-equation", x=[3], y=[10**15], intercept=False)
    assert solved.answers["theta"] == [Fraction(10**15, 3)]
    assert r"3.3333 \times 10^{14}" in solved.render("md")


def test_draws_with_four_weights_have_distinct_rows_and_a_small_determinant():
    for given in draws(30, features=3):
        design = np.array([(1, *row) for row in given.x], dtype=float)
        assert len(set(given.x)) == len(given.x)
        assert 40 <= round(np.linalg.det(design.T @ design)) <= 400


@pytest.mark.parametrize(
    ("keys", "asked", "answer"),
    [
        ({"x": [1, 2, 3], "y": [2, 3, 7]}, "as whole numbers or fractions", "θ = (−1, 5/2)"),
        ({"x": [1, 2, 3], "y": [0.2, 0.3, 0.7]}, "Give exact values, as decimals", "θ = (−0.1, 0.25)"),
        (
            {"x": [2104, 1600, 2400, 1416], "y": [399.9, 329.9, 369, 232], "decimals": 2},
            "Round only the results, to 2 decimal places",
            "θ = (8010251/95980, 101797/767840) ≈ (83.46, 0.13)",
        ),
    ],
)
def test_the_weights_are_asked_for_in_the_form_that_suits_the_data(keys, asked, answer):
    text = " ".join(str(solve("normal-equation", **keys)).split())
    assert asked in text
    assert f"Answer. (a) {answer}" in text
