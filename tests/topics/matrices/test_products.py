import numpy as np
import pytest

from workbook.errors import VerificationError
from workbook.exercise.settings import Settings
from workbook.exercise.verify import verify
from workbook.exercise.working import Working
from workbook.frozen import replace
from workbook.maths import matrix_arithmetic
from workbook.maths.expr import Name
from workbook.maths.values import matrix
from workbook.topics.matrices import products
from workbook.topics.matrices.writing import write_matrix

A, B = Name("A"), Name("B")


def inverted(rows):
    working = Working("matrix", Settings())
    working.mean(A, matrix(rows))
    inverse = products.show_inverse(working, A, matrix(rows), matrix_arithmetic.inverse(matrix(rows)))
    verify(working.finish({}))
    return float(inverse.factor) * np.array(inverse.inner.rows, dtype=float)


@pytest.mark.parametrize(
    "rows",
    [
        [[-4]],
        [[1, 2], [3, 4]],
        [[2, 1], [1, 1]],
        [[0, 1, 2], [1, 0, 3], [4, -3, 8]],
        [[1, 0, 0], [0, -1, 0], [0, 5, 2]],
        (np.eye(5, dtype=int) + 1).tolist(),
    ],
)
def test_the_worked_inverse_is_numpys(rows):
    assert inverted(rows) == pytest.approx(np.linalg.inv(rows))


def test_a_stage_that_does_not_follow_from_its_row_operations_is_stopped(monkeypatch):
    eliminate = products.eliminate

    def misreported(a):
        first, *rest = eliminate(a)
        return [replace(first, multiples=first.multiples[1:]), *rest]

    monkeypatch.setattr(products, "eliminate", misreported)
    with pytest.raises(VerificationError, match="is false"):
        inverted([[2, 1, 1], [1, 3, 2], [1, 0, 0]])


@pytest.mark.parametrize("sizes", [(1, 1, 1), (1, 3, 1), (3, 1, 3), (2, 3, 2), (4, 4, 4), (2, 15, 2)])
def test_the_worked_product_is_numpys(sizes):
    random = np.random.default_rng(0)
    left, right = random.integers(-5, 6, sizes[:2]), random.integers(-5, 6, sizes[1:])
    working = Working("matrix", Settings())
    working.mean(A, matrix(left.tolist()))
    working.mean(B, matrix(right.tolist()))
    products.show_product(working, A * B, *(matrix(a.tolist()) for a in (left, right, left @ right)))
    verify(solution := working.finish({}))
    assert solution.chains()[-1].sides[-1] == write_matrix(matrix((left @ right).tolist()))
