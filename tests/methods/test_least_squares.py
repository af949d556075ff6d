from fractions import Fraction

import numpy as np
import pytest

from workbook.methods.least_squares import normal_system


@pytest.mark.parametrize("intercept", [True, False])
@pytest.mark.parametrize("ridge", [0, Fraction(5, 2)])
def test_weights_are_scikit_learns(intercept, ridge):
    from sklearn.linear_model import Ridge

    hundredths = np.random.default_rng(3).integers(-999, 999, size=(6, 300))
    *features, targets = ([Fraction(value, 100) for value in row] for row in hundredths.tolist())
    model = Ridge(alpha=float(ridge), fit_intercept=intercept).fit(hundredths[:-1].T / 100, hundredths[-1] / 100)
    weights = normal_system(features, targets, intercept=intercept, ridge=ridge).solve()
    assert list(map(float, weights)) == pytest.approx([*[model.intercept_] * intercept, *model.coef_])


def test_an_ill_conditioned_polynomial_is_recovered_exactly():
    xs = [Fraction(1000 + step, 10) for step in range(30)]
    powers = [[x**power for x in xs] for power in range(1, 9)]
    targets = [1 + sum(row) for row in zip(*powers, strict=True)]
    assert normal_system(powers, targets, intercept=True).solve() == (1,) * 9
