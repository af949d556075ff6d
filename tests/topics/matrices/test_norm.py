from decimal import Decimal

import numpy as np
import pytest

from workbook import solve
from workbook.maths.expr import Expr, call
from workbook.maths.judge.evaluator import evaluate


@pytest.mark.parametrize(
    ("mistake", "line", "step", "value"),
    [
        ("signs-kept", "L₁ ≠ 5 − 4 + 1 = 2", 1, 10),
        ("negative-square", "S₂ ≠ 5² − 4² + 1² = 10", 2, 42),
        ("root-forgotten", "L₂ ≠ 42", 3, Decimal("6.4807406984078602310")),
    ],
)
def test_a_slip_prints_the_mistaken_operation(mistake, line, step, value):
    solved = solve("find-the-slip", of="norm", vector=[5, -4, 1], mistake=mistake)
    assert solved.answers == {"step": step, "value": value}
    assert line in str(solved)


def test_long_decimals_are_squared_before_they_are_added():
    assert "√(0.0000000001 + 0.0000000004)" in str(solve("norm", vector=[0.00001, -0.00002]))


@pytest.mark.parametrize("vector", [[1, 2, -3], [3, -4], [0, 0], [-0.5]])
def test_norms_are_numpys(vector):
    norms = solve("norm", vector=vector, p=[1, 2, 3, 1.5, "inf"]).answers["norms"]
    assert list(map(real, norms)) == pytest.approx([np.linalg.norm(vector, p) for p in (1, 2, 3, 1.5, np.inf)])


def test_a_root_is_simplified():
    [_, length] = solve("norm", vector=[-15, -15]).exercise.solution.parts
    assert length.answer == 15 * call("sqrt", 2)


def real(answer):
    return float(evaluate(answer) if isinstance(answer, Expr) else answer)
