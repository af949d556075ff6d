from fractions import Fraction

import pytest

from workbook import solve
from workbook.errors import VerificationError
from workbook.exercise.lines import Line
from workbook.frozen import replace
from workbook.maths import matrix_arithmetic
from workbook.maths.expr import Name
from workbook.topics.descent.step import Optimiser
from workbook.topics.descent.surface import surface
from workbook.topics.descent.walk import walk

X, V = Name("x"), Name("v")
CHAPTER = {"of": "regression-descent", "x": [1, 2, 3], "y": [2, 4, 6], "rate": 0.1}


def test_an_optimiser_with_a_memory_fits_the_loop():
    def update(memory, gradient, page):
        velocity = yield Line(V, V / 2 + gradient, digits=page.digits)
        return ((V, velocity),), V

    descent = surface(X**2, (X,)).descent(Fraction(1, 10), (1,), 3)
    steps = walk(replace(descent, optimiser=Optimiser(lambda _: ((V, 0),), update)), descent.batches).steps
    # The velocities are 2, 2.6 and 2.38.
    assert [step.after.point for step in steps] == [(Fraction(x),) for x in ("0.8", "0.54", "0.302")]


def test_a_broken_update_fails_verification(monkeypatch):
    monkeypatch.setattr(matrix_arithmetic, "neg", abs)
    with pytest.raises(VerificationError):
        solve("descent", f="x^2 + 7y^2", start=[1, 13], rate=0.03, steps=2)


@pytest.mark.parametrize(
    ("keys", "line"),
    [
        ({**CHAPTER, "steps": 1, "mistake": "gradient-added", "step": 5}, "0 + 0.1 × (−9.3333)"),
        ({**CHAPTER, "steps": 1, "mistake": "mean-lost", "step": 4}, "−2 − 8 − 18 = −28"),
        ({**CHAPTER, "steps": 1, "mistake": "factor-added", "step": 2}, "2 × (0 × 2 − 4) × 2 = −16"),
        ({**CHAPTER, "method": "sag", "order": [1, 2], "mistake": "sag-seen", "step": 5}, "(−2 − 7.7332 + 0)/2"),
        ({**CHAPTER, "method": "sag", "order": [3, 3], "mistake": "sag-stale", "step": 5}, "(0 + 0 − 18)/3 = −6"),
        # The second slope is taken at the new x, −0.5, where it is −0.5 + 2 × 1.
        (
            {"of": "descent", "f": "x^2 + x y + y^2", "start": [5, 1], "rate": 0.5, "mistake": "in-turn", "step": 2},
            "(5, 1) − 0.5 × (11, 1.5) = (−0.5, 0.25)",
        ),
    ],
)
def test_a_hidden_slip_prints_the_mistaken_operation(keys, line):
    assert f"≠ {line}" in " ".join(str(solve("find-the-slip", **keys)).split())
