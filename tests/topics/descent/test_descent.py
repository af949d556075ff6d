import math
from decimal import Decimal
from fractions import Fraction
from random import Random

import mpmath
import numpy as np
import pytest

from workbook import solve
from workbook.errors import InputError
from workbook.exercise.settings import Settings
from workbook.exercise.steps import Table
from workbook.topics.descent.kinds.descent import KIND


def descend(**keys):
    return solve("descent", **keys)


def words(solved):
    return " ".join(str(solved).split())


def test_the_chapters_parabola():
    path = descend(f="θ²", start=1, rate=0.4, steps=4).answers["path"]
    assert path == [[Fraction(value)] for value in ("0.2", "0.04", "0.008", "0.0016")]


def test_the_chapters_bowl():
    solved = descend(f="theta_1^2 + theta_2^2", start=[1, 3], rate=0.1, steps=2)
    assert solved.answers["gradients"][0] == [2, 6]
    assert solved.answers["path"][-1] == [Fraction("0.64"), Fraction("1.92")]


def test_carried_rounding_sends_a_tie_away_from_zero():
    solved = descend(f="x^2", start=-0.5, rate=0.25, steps=2, decimals=1, rounding="carried")
    assert solved.answers["path"] == [[Fraction("-0.3")], [Fraction("-0.2")]]


@pytest.mark.parametrize("seed", range(8))
def test_random_descents_follow_a_float_run(seed):
    random = Random(seed)
    a, b, steps = random.randint(1, 4), random.randint(1, 4), random.choice([2, 5, 30])
    place = np.array([random.randint(-9, 9) / 10, random.randint(-9, 9) / 10])
    solved = descend(f=f"{a}x^4 + sin(x y) + e^(y/{b}) + y^2", start=place, rate=0.05, steps=steps)
    for reached in solved.answers["path"]:
        x, y = place
        slope = [4 * a * x**3 + y * math.cos(x * y), x * math.cos(x * y) + math.exp(y / b) / b + 2 * y]
        place = place - 0.05 * np.array(slope)
        assert list(map(float, reached)) == pytest.approx(place, abs=1e-11)
    assert len(solved.answers["path"]) == steps


def test_a_long_run_goes_on_in_decimals_and_shows_only_its_ends():
    solved = descend(f="x^2", start=1, rate=0.4, steps=1000)
    path = solved.answers["path"]
    assert path[199] == [Fraction(1, 5**200)]
    assert path[-1] == [Decimal("1.0715086071862673209e-699")]
    assert "Steps 4 to 998" in words(solved)
    assert len(solved.exercise.solution.parts) == 5


def test_a_short_coordinate_stays_exact_beside_a_long_one():
    *_, [x, y] = descend(f="x^4 + y^2", start=[1, 1], rate=0.1, steps=20).answers["path"]
    assert isinstance(x, Decimal)
    assert y == Fraction(4, 5) ** 20


def test_a_chaotic_run_gets_the_digits_that_it_needs():
    # With rate 1 this is the logistic map x ← 4x(1 − x), whose orbit is sin²(2ⁿ arcsin √x).
    *_, [last] = descend(f="4x^3/3 - 3x^2/2", start=0.3, rate=1, steps=500).answers["path"]
    with mpmath.workdps(400):
        expected = mpmath.sin(2**500 * mpmath.asin(mpmath.sqrt(mpmath.mpf(3) / 10))) ** 2
    assert float(last) == pytest.approx(float(expected), rel=1e-14)


@pytest.mark.parametrize(
    ("f", "rate", "steps", "diverges"),
    [("x^2", 1.1, 3, True), ("x^2", 1, 3, False), ("x^2", 0.9, 3, False), ("x^4", 1, 2, True), ("sin x", 9, 5, False)],
)
def test_divergence_is_named_only_when_it_is_real(f, rate, steps, diverges):
    assert ("The run diverges" in words(descend(f=f, start=2, rate=rate, steps=steps))) == diverges


@pytest.mark.parametrize("rounding", ["exact", "carried"])
def test_a_run_stops_before_it_overflows(rounding):
    solved = descend(f="x^2", start=1, rate=5.5, steps=1000, rounding=rounding)
    assert solved.answers["path"][-1] == [10**300]
    assert "step 301 would give a value beyond" in words(solved)


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"f": "ln x", "start": -1}, "step 1 cannot be taken from −1"),
        ({"f": "ln x", "start": 1, "rate": 0.6, "steps": 5}, "step 2 lands on −1.1"),
        ({"f": "ln x", "start": 1, "rate": 0.6, "steps": 2}, "step 2 lands on −1.1"),
        ({"f": "abs(x)", "start": 1, "rate": 0.5, "steps": 3}, "step 2 lands on 0"),
        ({"f": "x y", "start": [1]}, "one number for each variable"),
        ({"f": "x y", "variables": ["x"]}, "uses y"),
        ({"variables": ["x", "x"]}, "twice"),
        ({"f": "3"}, "no variable"),
        ({"rate": 0}, "more than 0"),
    ],
)
def test_bad_input_is_named(keys, message):
    with pytest.raises(InputError, match=message):
        descend(**keys)


@pytest.mark.parametrize(("f", "start", "reached"), [("ln(x - 5000)", 5001, "5000.9"), ("I^2", 1, "0.8")])
def test_a_narrow_domain_or_an_unusual_letter_is_no_obstacle(f, start, reached):
    assert descend(f=f, start=start, rate=0.1, steps=1).answers["path"] == [[Fraction(reached)]]


def test_symbols_keep_clear_of_the_variables():
    text = words(descend(f="w^2 + eta^2 + g^2 + f^2", start=[1, 2, 3, 4], rate=0.1, steps=1))
    assert "α = 0.1" in text
    assert "p = (η, f, g, w)" in text


@pytest.mark.parametrize(
    "table",
    [
        {},
        {"start": 2},
        {"rate": 3},
        {"variables": ["u", "v", "t"]},
        {"f": "x ln x"},
        {"f": "sqrt(x - 50)"},
        {"f": "x^4 - x", "start": 3},
    ],
)
def test_draws_keep_what_is_given_and_go_downhill(table):
    asked, random = KIND.read(table), Random(1)
    for _ in range(5):
        given = KIND.complete(asked, random)
        solution = KIND.solve(given, Settings())
        assert all(getattr(given, name) == getattr(asked, name) for name in table)
        assert all(any(gradient) for gradient in solution.answers["gradients"])
        said = {sentence.key for block in solution.remarks for sentence in getattr(block, "sentences", ())}
        assert not said & {"descent.diverges", "descent.rises"}


def test_a_thousand_draws_differ():
    asked, random = KIND.read({}), Random(0)
    assert len({KIND.complete(asked, random) for _ in range(1100)}) >= 1000


@pytest.mark.parametrize(("steps", "asked"), [(13, range(1, 14)), (100, range(1, 101)), (101, [1, 2, 3, 100, 101])])
def test_each_step_is_a_part_even_where_its_working_is_left_out(steps, asked):
    solved = descend(f="x^2", start=1, rate=0.25, steps=steps)
    assert [part.answer for part in solved.exercise.solution.parts] == [[Fraction(1, 2**number)] for number in asked]
    assert "Step 4." not in words(solved)
    (table,) = solved.exercise.solution.aids
    assert [row[0] for row in table.rows if isinstance(row[0], int)] == list(asked)
    [summary] = [block for block in solved.exercise.solution.steps if isinstance(block, Table)]
    assert [row[0] for row in summary.rows] == [row[0] for row in table.rows]


def test_a_bounded_run_that_goes_uphill_is_not_said_to_diverge():
    said = words(descend(f="ln(1 + x^2)", start=0.001, rate=2, steps=5))
    assert "gone uphill" in said
    assert "diverge" not in said


def test_a_carried_run_says_that_a_huge_value_goes_on_whole():
    keys = {"f": "x^4", "start": 10, "rate": 0.1, "steps": 4}
    assert "but go on with all its digits" in words(descend(**keys, rounding="carried"))
    assert "scientific notation, and round its first factor" in words(descend(**keys))


@pytest.mark.parametrize(
    ("f", "start", "rule"),
    [
        ("(1 - x)^2 + 100(y - x^2)^2", [-1.2, 1], "[chain rule]"),
        ("x e^x", 1, "[product rule]"),
        ("u/(1 + u^2) + v^2", [1, 1], "[quotient rule]"),
    ],
)
def test_a_gradient_that_needs_a_rule_is_worked(f, start, rule):
    assert rule in words(descend(f=f, start=start, rate=0.001, steps=1))


@pytest.mark.parametrize("f", ["x^4 - 3x", "(x - 2.5)^2 - 1"])
def test_a_gradient_that_can_be_read_off_is_only_stated(f):
    assert "Solution. The derivative is" in words(descend(f=f, start=1, rate=0.01, steps=1))


def test_a_bounce_that_rounding_alone_causes_is_not_blamed_on_the_rate():
    assert "for ever" not in words(descend(f="x^2", start=1, rate=0.999, steps=3, decimals=2, rounding="carried"))
    assert "for ever" in words(descend(f="x^2", start=1, rate=1, steps=3, decimals=2, rounding="carried"))


@pytest.mark.parametrize(
    ("f", "start", "rate", "diverges"),
    [
        # Each step multiplies y by −1.2, and by 1.2 on the saddle. From y = 0 it stays there.
        ("x^2 + 10y^2", [10, 0.01], 0.11, True),
        ("x^2 - y^2", [1, 0.1], 0.1, True),
        ("x^2 + 10y^2", [10, 0], 0.11, False),
        ("x^2 + 10y^2", [10, 0.01], 0.1, False),
        # The start lies along the one direction, (1, −1), in which the run converges.
        ("x^2 + y^2 + 1.9x y", [1, -1], 1, False),
        ("x^2 + y^2 + 1.9x y", [1, -0.999], 1, True),
    ],
)
def test_a_divergence_that_is_still_hidden_is_foretold(f, start, rate, diverges):
    assert ("diverges" in words(descend(f=f, start=start, rate=rate, steps=3))) == diverges


def test_the_rule_for_halves_is_stated_where_one_is_met():
    assert "halves away from zero" in words(descend(f="x^2", start=1, rate=0.25, steps=3, decimals=2))
    assert "halves" not in words(descend(f="x^2", start=1, rate=0.25, steps=3, decimals=3))


def test_a_drawn_run_does_not_leap_past_the_minimum():
    for seed in range(8):
        solved = descend(f="e^x - 2x", seed=seed)
        side = Fraction(str(solved.given["start"][0])) > math.log(2)
        assert all((x > math.log(2)) == side for [x] in solved.answers["path"])
