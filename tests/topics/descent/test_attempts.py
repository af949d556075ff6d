from fractions import Fraction
from random import Random

import pytest

from workbook.exercise.attempts import Attempt
from workbook.exercise.settings import Settings
from workbook.maths.judge.comparison import Judge, Verdict
from workbook.topics import find_kind
from workbook.topics.calculus.derivative_lines import formulas_in

CHAPTER = {"x": [1, 2, 3], "y": [2, 4, 6], "rate": 0.1}
SAG = {**CHAPTER, "method": "sag", "order": [1, 2, 1]}
DRAWS = [
    *(("regression-descent", {"method": method}) for method in ("full", "sgd", "minibatch", "sag")),
    ("regression-descent", {"intercept": True, "loss": "mean"}),
    ("regression-descent", {"intercept": True, "method": "sag"}),
    ("descent", {}),
]


def rework(name, keys, earlier, mistake=None):
    kind = find_kind(name)
    return kind.rework(kind.read(keys), Attempt(len(earlier), earlier, Settings(), mistake))


def point(*entries):
    return [Fraction(entry) for entry in entries]


def same(first, second):
    pairs = zip(formulas_in(first), formulas_in(second), strict=True)
    return all(Judge().compare(a, b).verdict is Verdict.HOLDS for a, b in pairs)


def test_sag_fills_its_cache_from_the_students_points():
    # The cache is (0.5 − 2, (1 × 2 − 4) × 2, 0).
    assert rework("regression-descent", SAG, [point(1), point("0.5")]) == point(Fraction("0.5") + Fraction("0.55") / 3)


@pytest.mark.parametrize(
    ("keys", "earlier", "mistake", "expected"),
    [
        ({**CHAPTER, "steps": 2}, [], "gradient-added", point("-14/15")),
        ({**CHAPTER, "steps": 2}, [], "mean-lost", point("2.8")),
        ({**CHAPTER, "steps": 2}, [], "factor-added", point("28/15")),
        ({**CHAPTER, "steps": 2}, [], "factor-lost", None),
        ({**CHAPTER, "steps": 2, "loss": "mean"}, [], "factor-lost", point("14/15")),
        ({**CHAPTER, "steps": 2, "intercept": True}, [], "in-turn", point("0.4", "64/75")),
        (SAG, [], "sag-seen", point("0.2")),
        (SAG, [point(1)], "sag-stale", None),
        (SAG, [point(1), point("0.5")], "sag-stale", point("0.7")),
        ({**CHAPTER, "steps": 2}, [point(2)], None, None),
        (SAG, [point(2)], None, None),
        (SAG, [point(1, 1)], None, None),
    ],
)
def test_descents_worked_by_hand(keys, earlier, mistake, expected):
    assert rework("regression-descent", keys, earlier, mistake) == expected


def test_a_long_descent_goes_on_across_the_steps_that_are_not_asked_for():
    keys = {"f": "x^2", "start": 1, "rate": 0.25, "steps": 120}
    assert rework("descent", keys, [None, None, point(2**120)]) == point(16)


@pytest.mark.parametrize("rounding", ["exact", "carried"])
@pytest.mark.parametrize(("name", "keys"), DRAWS)
def test_draws_rework_to_the_key_and_no_mistake_does(name, keys, rounding):
    kind, random, settings = find_kind(name), Random(rounding), Settings(rounding=rounding, figures=False)
    for _ in range(25):
        given = kind.complete(kind.read(keys), random)
        answers = [part.answer for part in kind.solve(given, settings).parts]
        for part, answer in enumerate(answers):
            assert same(kind.rework(given, Attempt(part, answers[:part], settings)), answer)
            earlier = answers[:part]
            # Once SAG has seen every sample, to average over those seen is no mistake.
            for mistake in set(kind.mistakes) - ({"sag-seen"} if part >= 1 else set()):
                wrong = kind.rework(given, Attempt(part, earlier, settings, mistake))
                assert wrong is None or not same(wrong, answer), (given, part, mistake)


def test_a_very_long_descent_follows_no_mistake_through_the_steps_that_are_not_asked():
    keys = {"f": "x^2", "start": 1, "rate": 0.25, "steps": 1001}
    assert rework("descent", keys, [None, None], "gradient-added") == point(Fraction(3, 2) ** 3)
    # A lost factor multiplies x by 3/4 at each step, and not by 1/2.
    assert float(rework("descent", keys, [None] * 3, "factor-lost")[0]) != pytest.approx(0.75**1000, rel=0.5, abs=0)
    assert rework("descent", keys, [None, None, None, point(8)]) == point(4)


def test_a_part_beyond_the_end_of_a_run_has_no_answer():
    assert rework("descent", {"f": "x^4", "start": 3, "rate": 1, "steps": 30}, [None] * 11, "gradient-added") is None


MOMENTUM = {"f": "x^2", "start": 1, "rate": 0.1, "steps": 2, "optimizer": "momentum", "beta1": 0.5}
ADAPTIVE = {"f": "x^2", "start": 2, "rate": 0.1, "steps": 1, "epsilon": 0}
NEWTON = {"f": "x^2 + x y + y^2", "start": [1, 2], "steps": 1, "optimizer": "newton"}


@pytest.mark.parametrize(
    ("keys", "earlier", "mistake", "expected"),
    [
        # From 0.7 the gradient is 1.4, and the velocity 0.5 × 2 + 1.4.
        (MOMENTUM, [point("0.7")], None, point("0.46")),
        (MOMENTUM, [point("0.8")], "optimiser-state-reset", point("0.64")),
        (MOMENTUM, [], "momentum-damped", point("0.9")),
        ({**MOMENTUM, "optimizer": "nesterov"}, [], "nesterov-not-ahead", point("0.8")),
        ({**ADAPTIVE, "optimizer": "adagrad"}, [], "optimiser-root-lost", point("1.975")),
        ({**ADAPTIVE, "optimizer": "rmsprop"}, [], "squares-not-decayed", point("1.9")),
        ({**ADAPTIVE, "optimizer": "adam", "beta2": 0.75}, [], "adam-uncorrected", point("1.98")),
        (NEWTON, [], "hessian-unmixed", point(-1, "-0.5")),
        (NEWTON, [], "hessian-not-inverted", point(-12, -12)),
    ],
)
def test_an_optimiser_goes_on_from_the_students_point_or_mistake(keys, earlier, mistake, expected):
    assert rework("descent", keys, earlier, mistake) == expected


def test_logistic_regression_goes_on_from_the_students_probabilities():
    keys = {"x": [1, 3], "y": [0, 1], "rate": 1, "steps": 1}
    # The gradients are 0.4 × (1, 1) and −0.2 × (1, 3).
    assert rework("logistic-regression", keys, [point("0.4", "0.8"), None]) == point("-0.1", "0.1")
