from fractions import Fraction

import numpy as np
import pytest
from sklearn import preprocessing

from workbook import solve
from workbook.errors import InputError
from workbook.exercise.attempts import Attempt
from workbook.exercise.settings import Settings
from workbook.topics.regression.kinds.correlation import KIND


@pytest.mark.parametrize(
    ("method", "scale"), [("standard", preprocessing.scale), ("min-max", preprocessing.minmax_scale)]
)
def test_scaling_agrees_with_scikit_learn_even_on_a_constant_column(method, scale):
    x = [[1, 5, 0.3], [2, 5, -0.7], [7, 5, 2]]
    solved = solve("scaling", x=x, method=method)
    assert np.allclose(np.array(solved.answers["scaled"], float), scale(x))
    assert "constant" in str(solved)


def test_correlation_agrees_with_numpy():
    x, y = [1, 2, 4, 7.5], [9, 4, 5, -1]
    answers, r = solve("correlation", x=x, y=y).answers, np.corrcoef(x, y)[0, 1]
    found = [float(answers[name]) for name in ("slope", "intercept", "r", "r_squared")]
    assert np.allclose(found, [*np.polyfit(x, y, 1), r, r * r])


def test_a_wrong_r_is_carried_into_its_square():
    given = KIND.read({"x": [1, 2, 3], "y": [1, 3, 8]})
    assert KIND.rework(given, Attempt(6, [*[None] * 5, Fraction(1, 2)], Settings())) == Fraction(1, 4)


@pytest.mark.parametrize(
    ("kind", "keys", "cause"),
    [
        ("scaling", {"x": [[1, 2, 3]]}, "one sample"),
        ("correlation", {"x": [1, 2], "y": [3, 3]}, "`y` is constant"),
        ("correlation", {"x": [1, 2], "y": [3, 4, 5]}, "`y` has 3"),
    ],
)
def test_a_refusal_names_the_cause(kind, keys, cause):
    with pytest.raises(InputError, match=cause):
        solve(kind, **keys)


@pytest.mark.parametrize("lang", ["en", "zh"])
def test_the_sample_deviation_divides_by_one_less(lang):
    answers = solve("scaling", x=[1, 3, 5], method="sample", lang=lang).answers
    assert (answers["deviations"], answers["scaled"]) == ([2], [[-1], [0], [1]])
