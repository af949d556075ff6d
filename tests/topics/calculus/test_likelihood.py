import numpy as np
import pytest

from workbook.errors import InputError
from workbook.exercise.attempts import Attempt
from workbook.exercise.settings import Settings
from workbook.topics import find_kind

KIND = find_kind("likelihood")
X = np.array([2, 3, 7, 0, 4])


@pytest.mark.parametrize(
    ("distribution", "x", "estimate"),
    [
        ("bernoulli", [1, 0, 1, 1, 0], 0.6),
        ("poisson", X, X.mean()),
        ("exponential", X / 4, 4 / X.mean()),
        ("normal", X - 4, [X.mean() - 4, X.var()]),
        ("normal", [-1, 1], [0, 1]),
    ],
)
def test_the_estimates_are_the_textbooks(distribution, x, estimate):
    answers = KIND.solve(KIND.read({"distribution": distribution, "x": x}), Settings()).answers
    assert np.allclose(np.array(answers["estimate"], float), estimate)


def test_the_variance_goes_on_from_a_students_mean():
    keys = KIND.read({"distribution": "normal", "x": [2, 3, 7]})
    assert KIND.rework(keys, Attempt(1, [3], Settings())) * 3 == 1 + 0 + 16
    assert KIND.rework(keys, Attempt(1, [4], Settings(), "variance-by-n-minus-one")) == 7


@pytest.mark.parametrize(
    ("distribution", "x", "cause"),
    [
        ("bernoulli", [1, 2], "only the values 0 and 1"),
        ("bernoulli", [1, 1], "every value is 1"),
        ("poisson", [1.5, 2], "whole numbers"),
        ("poisson", [0, 0], "every value is 0"),
        ("exponential", [-1, 2], "no negative"),
        ("normal", [3, 3], "all equal"),
    ],
)
def test_a_sample_with_no_estimate_is_refused(distribution, x, cause):
    with pytest.raises(InputError, match=cause):
        KIND.read({"distribution": distribution, "x": x})
