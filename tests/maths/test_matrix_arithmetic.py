"""Exact matrices are inverted in whole numbers, and those with reals stage by stage."""

from fractions import Fraction

import numpy as np
import pytest

from workbook.maths.failures import Undefined
from workbook.maths.matrix_arithmetic import determinant, inverse
from workbook.maths.values import matrix, reals

ROOT = reals().sqrt(2)


@pytest.mark.parametrize("entry", [5, Fraction(2, 7), ROOT])
def test_the_inverse_and_the_determinant_are_numpys(entry):
    rows = [[0, entry, 2], [1, 0, 3], [4, -3, entry]]
    floats = np.array(rows, dtype=float)
    assert np.array(inverse(matrix(rows)).rows, dtype=float) == pytest.approx(np.linalg.inv(floats))
    assert float(determinant(matrix(rows))) == pytest.approx(np.linalg.det(floats))


@pytest.mark.parametrize("rows", [[[1, 2], [2, 4]], [[ROOT, 2], [1, ROOT]], [[0, ROOT], [0, 1]]])
def test_a_singular_matrix_has_no_inverse(rows):
    assert determinant(matrix(rows)) == 0
    with pytest.raises(Undefined, match="singular"):
        inverse(matrix(rows))
