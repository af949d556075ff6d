from fractions import Fraction
from itertools import combinations, product
from random import Random

import numpy as np
import pytest

from workbook import solve
from workbook.errors import InputError
from workbook.exercise.keys import as_given
from workbook.exercise.settings import Settings
from workbook.topics.descent.kinds.regression_descent import KIND

CHAPTER = {"x": [1, 2, 3], "y": [2, 4, 6], "rate": 0.1}
METHODS = ["full", "sgd", "minibatch", "sag"]
SAG = {"method": "sag", "order": [1, 2, 1]}


def fit(**keys):
    return solve("regression-descent", **CHAPTER | keys)


def words(solved):
    return " ".join(str(solved).split())


@pytest.mark.parametrize(
    ("keys", "path"),
    [
        ({"steps": 3}, "14/15 322/225 5726/3375"),
        ({"steps": 3, "rounding": "carried"}, "0.9333 1.4311 1.6966"),
        ({"method": "sgd", "order": [1, 2, 1]}, "0.2 0.92 1.028"),
        (SAG, "1/15 88/225 2371/3375"),
        (SAG | {"rounding": "carried"}, "0.0667 0.3911 0.7025"),
        ({"method": "minibatch", "loss": "half-sum", "order": [[1, 2], [2, 3]]}, "1 2.3"),
    ],
)
def test_the_chapters_paths(keys, path):
    assert fit(**keys).answers["path"] == [[Fraction(value)] for value in path.split()]


def test_sag_replaces_the_cached_gradient_of_a_sample_seen_again():
    solved = fit(**SAG, rounding="carried")
    assert solved.answers["cache"][-1] == [[Fraction("-1.6089")], [Fraction("-7.7332")], [0]]
    for line in ("0.3911 − 0.1 × (−3.1140) = 0.7025", "sample 1 again", "2371/3375", "least-squares weight is 2"):
        assert line in words(solved)


def test_exact_working_keeps_short_fractions():
    assert "1/15 − 0.1 × (−146/45) = 88/225 ≈ 0.3911" in words(fit(**SAG))


@pytest.mark.parametrize(("method", "loss"), list(product(METHODS, ["half-mean", "mean", "half-sum", "sum"])))
@pytest.mark.parametrize("rounding", ["exact", "carried"])
def test_random_descents_follow_a_float_run(method, loss, rounding):
    random = Random(method + loss + rounding)
    samples, features, intercept = random.randint(2, 5), random.randint(1, 3), random.random() < 0.5
    x = np.array([[random.randint(-20, 20) / 10 for _ in range(features)] for _ in range(samples)])
    y = np.array([random.randint(-50, 50) / 10 for _ in range(samples)])
    w = np.array([random.randint(-9, 9) / 10 for _ in range(features + intercept)])
    size = {"full": samples, "minibatch": 2}.get(method, 1)
    order = [random.sample(range(1, samples + 1), size) for _ in range(random.choice([2, 4, 20]))]
    keys = {"steps": len(order)} if method == "full" else {"order": order}
    keys |= {"method": method, "loss": loss, "intercept": intercept, "rounding": rounding, "decimals": 10}
    path = fit(x=x, y=y, start=w, rate=0.02, **keys).answers["path"]

    design = np.c_[np.ones(samples), x] if intercept else x
    stored = np.zeros_like(design)
    for visit, reached in zip(order, path, strict=True):
        rows = np.array(visit) - 1
        stored[rows] = (1 if "half" in loss else 2) * (design[rows] @ w - y[rows])[:, None] * design[rows]
        terms = stored if method == "sag" else stored[rows]
        w = w - 0.02 * (terms.mean(axis=0) if "mean" in loss else terms.sum(axis=0))
        assert list(map(float, reached)) == pytest.approx(w, abs=1e-8)


def test_a_long_run_reaches_least_squares_and_stays_short():
    solved = fit(y=[2, 3, 7], method="sag", steps=1000)
    assert float(solved.answers["path"][-1][0]) == pytest.approx(29 / 14)
    assert "Repeat that until 1000 steps are taken" in words(solved)
    assert len(words(solved)) < 3500


def test_a_gradient_that_has_died_away_is_right_or_zero():
    for step, [gradient] in enumerate(fit(steps=600).answers["gradients"]):
        expected = Fraction(-28, 3) * Fraction(8, 15) ** step
        assert abs(Fraction(gradient) / expected - 1) < 1e-16 or (gradient == 0 and abs(expected) < 1e-80)


def test_a_run_that_closes_in_on_a_tie_is_rounded_rightly_or_refused():
    keys = {"x": [1], "y": [0.125], "rate": 0.5, "decimals": 2}
    assert "w⁽²⁰⁰⁾ ≈ 0.12 " in words(fit(**keys, steps=200))
    with pytest.raises(InputError, match="Set `decimals` to 3"):
        fit(**keys, steps=1500)


@pytest.mark.parametrize(("rate", "diverges"), [(0.42, False), ("3/7", False), (0.43, True)])
def test_full_descent_diverges_past_twice_the_inverse_curvature(rate, diverges):
    assert ("The run diverges" in words(fit(rate=rate, steps=3))) == diverges


def test_a_run_stops_before_it_overflows():
    solved = fit(method="sgd", rate=10, steps=2000, intercept=True)
    assert 1e295 < max(map(abs, solved.answers["path"][-1])) <= 1e300
    assert "The run diverges" in words(solved)


def test_symbols_are_the_instructors_choice():
    assert "θ⁽¹⁾ = θ⁽⁰⁾ − α" in words(fit(steps=1, weight_symbol="theta", rate_symbol="alpha"))


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"y": [1, 2]}, "`x` has 3 samples, but `y` has 2"),
        ({"method": "sgd", "order": [1, 4]}, "`order` names sample 4, but `x` has 3 samples"),
        ({"method": "sgd", "order": [0]}, "no sample 0"),
        ({"order": [1]}, "full descent uses every sample"),
        ({"method": "sag", "order": [[1, 2]]}, "takes one a step"),
        ({"method": "sgd", "order": [1, 2], "steps": 3}, "`order` has 2 steps"),
        ({"method": "minibatch", "order": [[1, 1]]}, "twice"),
        ({"method": "minibatch", "batch_size": 4}, "`batch_size` is 4"),
        ({"batch_size": 2}, "is for `method"),
        ({"intercept": True, "start": [1]}, "needs 2 weights"),
        ({"samples": 4}, "`samples` is 4"),
        ({"features": 2}, "`features` is 2"),
        ({"x": list(range(50)), "y": list(range(50)), "steps": 100_000}, "at most 20,000"),
    ],
)
def test_bad_input_is_named(keys, message):
    with pytest.raises(InputError, match=message):
        fit(**keys)


@pytest.mark.parametrize("method", METHODS)
def test_any_keys_may_be_given_and_given_reads_back(method):
    for names in (names for size in range(4) for names in combinations(CHAPTER, size)):
        asked = KIND.read({"method": method} | {name: CHAPTER[name] for name in names})
        given = KIND.complete(asked, Random(3))
        assert all(getattr(given, name) == getattr(asked, name) for name in names)
        assert KIND.read(as_given(given)) == given
        assert all(map(any, KIND.solve(given, Settings()).answers["gradients"]))


@pytest.mark.parametrize("method", METHODS)
def test_a_thousand_draws_differ(method):
    asked, random = KIND.read({"method": method}), Random(0)
    assert len({KIND.complete(asked, random) for _ in range(1200)}) >= 1000


def test_the_table_has_the_values_of_steps_whose_working_is_left_out():
    # With one sample at x = 1 and y = 0, the gradient is w, so each step multiplies w by 0.9.
    rows = [line.split() for line in str(fit(x=[1], y=[0], method="sag", start=1, steps=13)).splitlines()]
    assert ["7", "1", "0.5314", "0.5314", "0.4783"] in rows


def test_a_stochastic_run_whose_loss_has_exploded_is_said_to_have_diverged():
    assert "has diverged" in words(fit(y=[2, 4, 7], method="sgd", rate=5, steps=60))
    assert "has diverged" not in words(fit(y=[2, 4, 7], method="sgd", rate=0.3, order=[3]))


@pytest.mark.parametrize("loss", ["sum", "half-sum"])
@pytest.mark.parametrize(
    "keys", [{"method": "minibatch", "order": [[1]]}, {"method": "sag", "order": [1]}, {"steps": 1}]
)
def test_a_lone_gradient_that_is_rounded_is_carried_on_as_the_sum(loss, keys):
    # The gradient is −1.111 × 2.22 = −2.46642, or twice that.
    solved = fit(x=[1.111], y=[2.22], rate=1, loss=loss, rounding="carried", decimals=2, **keys)
    assert solved.answers["path"] == [[Fraction("4.93" if loss == "sum" else "2.47")]]


def test_the_point_after_the_steps_left_out_is_printed_as_it_was_rounded():
    # From 0.05, a step of 0.1 × 0.05 gives 0.045, which rounds back to 0.05.
    assert "reach w⁽¹²⁾ ≈ 0.05" in words(fit(x=[1], y=[0], start=0.05, steps=14, rounding="carried", decimals=2))


def test_stored_vectors_have_a_column_each():
    solved = fit(x=[1, 2, 3, 4, 5], y=[2, 4, 6, 8, 9], method="sag", intercept=True, order=[2])
    assert all(f"stored g{index}" in words(solved) for index in "₁₂₃₄₅")
    [table] = solved.exercise.solution.aids
    assert (table.rows[0].count(None), table.rows[0][-1].part) == (6, "path_1")


@pytest.mark.parametrize(
    ("keys", "said"),
    [
        ({"method": "sgd", "order": [1], "loss": "mean"}, "One sample’s loss is (w xⱼ − yⱼ)², and gⱼ is its gradient."),
        ({"method": "sag", "order": [2, 7]}, "ḡ = g₂/7 = −8/7"),
        ({"rate": 1000, "steps": 4}, "Write any result of 10¹² or more in scientific notation"),
    ],
)
def test_the_question_states_what_the_key_relies_on(keys, said):
    data = {"x": [1, 2, 3, 4, 5, 6, 7], "y": [2, 4, 6, 8, 10, 12, 14], "rate": 0.01}
    assert said in " ".join(str(solve("regression-descent", **data | keys)).split())


@pytest.mark.parametrize(
    ("keys", "said"),
    [
        ({"method": "batch"}, "Did you mean `full`"),
        ({"learning_rate": 0.1}, "Did you mean `rate`"),
        ({"rate_symbol": "alpha", "weight_symbol": "alpha"}, "are the same letter"),
    ],
)
def test_another_books_word_or_a_shared_letter_is_explained(keys, said):
    with pytest.raises(InputError, match=said):
        solve("regression-descent", x=[1, 2], y=[2, 4], **keys)


def test_a_rise_is_not_blamed_on_the_rate_when_one_sample_points_uphill():
    # Sample 1 pulls w below 0 at every rate, and the best w is 5/7.
    said = words(fit(y=[-1, 4, 1], method="sgd", rate=0.01, order=[1]))
    assert "can raise it at any learning rate" in said
    assert "diverge" not in said


def test_a_run_at_the_limiting_rate_is_said_to_go_back_and_forth():
    # The curvature is 14/3, so a rate of 3/7 mirrors w in the best weight, 2.
    assert "back and forth for ever, since w⁽³⁾ = w⁽¹⁾" in words(fit(rate="3/7", steps=3))
    assert "back and forth" not in words(fit(rate="3/14", steps=3))


def test_a_start_that_rounding_alone_moves_is_not_said_to_rise():
    said = words(fit(x=[3], y=[1], method="sgd", start=0.33333333, steps=1, decimals=2, rounding="carried"))
    assert "diverge" not in said
    assert "risen" not in said


def test_a_long_loss_breaks_at_its_equals_sign_and_not_after_its_coefficient():
    page = solve("regression-descent", features=5, samples=6, intercept=True).render("tex")
    assert r"= \frac{1}{2m} \sum" in page


def test_a_carried_question_says_that_each_samples_gradient_is_rounded():
    question = words(fit(rounding="carried", steps=2)).partition("Solution")[0]
    assert "One sample’s loss is" in question
    assert "Round each sample’s gradient, the step’s gradient and each new w" in question
