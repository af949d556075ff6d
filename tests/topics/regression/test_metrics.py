from decimal import Decimal

import pytest

from workbook import solve
from workbook.exercise.attempts import Attempt
from workbook.exercise.settings import Settings
from workbook.maths.expr import call
from workbook.topics.regression.kinds.metrics import KIND


def text_of(**keys):
    return " ".join(str(solve("metrics", **keys)).split())


def test_the_table_shows_each_cells_arithmetic():
    assert "3 6 − 9 = −3 |−3| = 3 (−3)² = 9" in text_of(actual=[3, 6, 9], predicted=[2, 4, 6])


def test_the_measures_are_worked_again_without_an_outlier():
    text = text_of(actual=[0, 0, 0], predicted=[1, 28, -7])
    assert "Sample 2 is an outlier" in text
    assert "RMSE₀ = √((1² + (−7)²)/2) = √((1 + 49)/2) = √(50/2) = 5" in text
    assert "MAE₀ = (|1| + |−7|)/2 = (1 + 7)/2 = 8/2 = 4" in text


@pytest.mark.parametrize("errors", [[1, 27, -7], [0, 0, 0], [1, 28]])
def test_an_outlier_is_four_times_any_of_two_or_more_other_errors(errors):
    assert "outlier" not in text_of(actual=[0] * len(errors), predicted=errors)


def test_a_root_follows_from_a_mean_that_is_no_fraction():
    given = KIND.read({"actual": [3, 6, 9], "predicted": [2, 4, 6]})
    assert round(KIND.rework(given, Attempt(2, [14, call("sqrt", 2)], Settings())), 4) == Decimal("1.1892")
