from fractions import Fraction

import pytest

from workbook import solve

CHAPTER = {"x": [1, 2, 3], "y": [2, 4, 6], "rate": 0.1}


def words(kind, **keys):
    return " ".join(str(solve(kind, **keys)).split())


def test_the_key_shows_the_predictions_and_the_loss():
    key = words("regression-descent", **CHAPTER, method="sgd", order=[1, 2])
    # J(w) = 14(w − 2)²/6, at 0, 0.2 and 0.92.
    assert "ŷ₂ = 0.2 × 2 = 0.4" in key and "J(w⁽⁰⁾) ≈ 9.3333" in key and "0.2 7.56" in key and "0.92 2.7216" in key
    assert "Every step has lowered J" in key


def test_the_key_says_when_a_step_overshoots_or_moves_away():
    assert "Step 1 overshot" in words("descent", f="x^2", start=1, rate=0.8, steps=2)
    assert "overshot" not in words("descent", f="x^2", start=1, rate=0.2, steps=2)
    away = words("regression-descent", x=[1, 1], y=[4, -1], rate=0.3, method="sgd", order=[1, 2])
    assert "Step 2 moved away from the best fit" in away


@pytest.mark.parametrize("method", ["full", "sgd", "minibatch", "sag"])
def test_a_drawn_run_has_short_decimals(method):
    for seed in range(5):
        answers = solve("regression-descent", method=method, seed=seed).answers
        assert all((Fraction(value) * 10**6).denominator == 1 for [value] in answers["path"] + answers["gradients"])


def test_the_limit_is_not_always_among_the_rates():
    assert {"oscillates for ever." in words("learning-rate", seed=seed).split("Solution")[1] for seed in range(8)} == {
        True,
        False,
    }
