from fractions import Fraction

import numpy as np
import pytest
import sympy

from workbook.maths.linear_equations import SingularError, determinant
from workbook.maths.matrix_arithmetic import inverse
from workbook.maths.values import matrix
from workbook.topics.regression.least_squares import normal_system, solve_exactly


@pytest.mark.parametrize("intercept", [True, False])
@pytest.mark.parametrize("ridge", [0, Fraction(5, 2)])
def test_weights_are_scikit_learns(intercept, ridge):
    from sklearn.linear_model import Ridge

    hundredths = np.random.default_rng(3).integers(-999, 999, size=(6, 300))
    *features, targets = ([Fraction(value, 100) for value in row] for row in hundredths.tolist())
    model = Ridge(alpha=float(ridge), fit_intercept=intercept).fit(hundredths[:-1].T / 100, hundredths[-1] / 100)
    weights = normal_system(features, targets, intercept=intercept, ridge=ridge).solve()
    assert list(map(float, weights)) == pytest.approx([*[model.intercept_] * intercept, *model.coef_])


@pytest.mark.parametrize("seed", range(40))
def test_equations_are_solved_as_sympy_solves_them(seed):
    random, size = np.random.default_rng(seed), seed % 5 + 1
    tops, bottoms = random.integers(-1, 3, (size, size + 1)).tolist(), random.integers(1, 4, (size, size + 1)).tolist()
    rows = [list(map(Fraction, *pair)) for pair in zip(tops, bottoms, strict=True)]
    square, right = [row[:-1] for row in rows], [row[-1] for row in rows]
    assert determinant(matrix(square)) == sympy.Matrix(square).det()
    if sympy.Matrix(square).det():
        assert inverse(matrix(square)).entries == list(sympy.Matrix(square).inv())
        assert list(solve_exactly(square, right)) == list(sympy.Matrix(square).solve(sympy.Matrix(right)))
    else:
        with pytest.raises(SingularError):
            solve_exactly(square, right)


def test_an_ill_conditioned_polynomial_is_recovered_exactly():
    xs = [Fraction(1000 + step, 10) for step in range(30)]
    powers = [[x**power for x in xs] for power in range(1, 9)]
    targets = [1 + sum(row) for row in zip(*powers, strict=True)]
    assert normal_system(powers, targets, intercept=True).solve() == (1,) * 9
