from fractions import Fraction

import numpy as np
import pytest
from sklearn.metrics import mean_absolute_error, mean_squared_error

from workbook import solve
from workbook.errors import InputError
from workbook.maths.expr import Expr
from workbook.maths.judge.evaluator import evaluate

A, B, U = np.array([[1, 2], [3, 4]]), np.array([[0, 1], [5, -2]]), np.array([[1], [-2]])
MATRICES = {"A": A, "B": B, "u": [1, -2], "W1": B, "Cov": A, "k": 3, "C": [[1, 2, 3], [4, 5, 6]], "S": [[1, 2], [2, 4]]}


def real(answer):
    return float(evaluate(answer) if isinstance(answer, Expr) else answer)


@pytest.mark.parametrize(
    ("find", "expected"),
    [
        ("AB", A @ B),
        ("(AB)^T - 2I", (A @ B).T - 2 * np.eye(2)),
        ("A(B + I)u", A @ (B + np.eye(2)) @ U),
        ("-A^3/2", -A @ A @ A / 2),
        ("A^-2", np.linalg.inv(A @ A)),
        ("(A^TA)^-1 A^T u", np.linalg.solve(A, U)),
        ("(u^T u)kA", 15 * A),
        ("CovW1", A @ B),
        ("3u - Au", 3 * U - A @ U),
    ],
)
def test_an_expression_has_numpys_value_and_its_given_reads_back(find, expected):
    solved = solve("matrix", matrices=MATRICES, find=find)
    assert np.array(solved.answers["result"], dtype=float) == pytest.approx(expected)
    assert solve("matrix", **solved.given).answers == solved.answers


def test_a_large_inverse_is_numpys():
    a = np.random.default_rng(0).integers(-20, 21, (8, 8))
    result = solve("matrix", matrices={"A": a}, find="A^-1").answers["result"]
    assert np.array(result, dtype=float) == pytest.approx(np.linalg.inv(a))


@pytest.mark.parametrize(
    ("find", "message"),
    [
        ("CA", "C is 2 × 3 and A is 2 × 2"),
        ("A + C", "A is 2 × 2 and C is 2 × 3"),
        ("C^-1", "square"),
        ("S^-1", "S is singular"),
        ("AZ", "no matrix `Z`"),
        ("A^0.5", "whole number"),
        ("A/B", "cannot be worked"),
    ],
)
def test_a_bad_expression_is_explained(find, message):
    with pytest.raises(InputError, match=message):
        solve("matrix", matrices=MATRICES, find=find)


@pytest.mark.parametrize(
    ("left", "right", "equal"),
    [("AB", "BA", False), ("(AC)^T", "C^T A^T", True), ("AA^-1", "I", True), ("CC^T", "C^TC", False)],
)
def test_a_law_holds_or_fails(left, right, equal):
    assert solve("matrix-law", matrices=MATRICES, left=left, right=right).answers["equal"] is equal


def test_a_prediction_adds_the_bias():
    assert solve("prediction", weights=[2], bias=-5, x=[[1], [2.25]]).answers["predictions"] == [-3, Fraction(-1, 2)]


@pytest.mark.parametrize("keys", [{}, {"outlier": True}, {"actual": [1], "predicted": [1]}, {"samples": 20}])
def test_metrics_are_scikit_learns(keys):
    solved = solve("metrics", **keys)
    data = solved.given["actual"], solved.given["predicted"]
    assert real(solved.answers["rmse"]) ** 2 == pytest.approx(mean_squared_error(*data))
    assert real(solved.answers["mae"]) == pytest.approx(mean_absolute_error(*data))
    assert ("outlier" in str(solved)) == ("outlier" in keys)


def test_two_products_name_their_entries_differently():
    key = solve("normal-equation", samples=8, features=2).render("md")
    assert "s_{1, 1}" in key
    assert "t_{1, 1}" in key
