from fractions import Fraction

import pytest

import workbook
from workbook.exercise.attempts import Attempt
from workbook.exercise.settings import Settings
from workbook.topics import find_kind
from workbook.topics.descent.kinds.descent import KIND


def reworked(earlier, mistake=None, **keys):
    attempt = Attempt(len(earlier), [None if x is None else [Fraction(x)] for x in earlier], Settings(), mistake)
    answer = KIND.rework(KIND.read(keys), attempt)
    return answer and float(answer[0])


# Each step multiplies x by 0.99.
SLOW = {"f": "x^2", "start": 1, "rate": "0.005", "steps": 200}


def test_an_error_is_carried_over_the_steps_that_are_not_asked():
    assert reworked([None, None, 2], **SLOW) == pytest.approx(2 * 0.99**196)
    assert reworked([None, None, 2, 5], **SLOW) == pytest.approx(4.95)


def test_a_mistake_is_made_in_the_steps_that_are_not_asked():
    assert reworked([None] * 4, "gradient-added", **SLOW) == pytest.approx(1.01**200)


def test_the_last_part_follows_from_the_one_before_though_the_students_run_overflows():
    assert reworked([None, None, 50, 1], f="x^4", start="0.5", rate="0.1", steps=200) == pytest.approx(0.6)


def test_nothing_follows_from_a_point_that_does_not_move_or_is_outside_the_domain():
    assert reworked([0], **SLOW) is None
    assert reworked([-1], f="x - ln x", start=2, rate="0.1", steps=2) is None


def test_an_error_is_carried_where_the_unrounded_run_cannot_be_confirmed():
    # At 1 the slope is −2.
    assert reworked([None, None, "1.2", 1], f="x^4 - 3x^2", start="1.1", rate="0.3", steps=12_000) == pytest.approx(1.6)


def test_one_slip_among_the_unasked_steps_of_a_book_is_one_finding():
    path = [0.99**step * (2 if step >= 50 else 1) for step in range(1, 121)]
    keys = 'kind = "descent"\nf = "x^2"\nstart = 1\nrate = 0.005\nsteps = 120'
    rows = ", ".join(f"{x:.6f}" for x in path)
    [file] = workbook.check(text=f"[[exercise]]\n{keys}\nprinted.path = [{rows}]", suffix=".toml").files
    assert file.findings[0].expected == f"{0.99**50:.6f}"
    assert len(file.findings) == 1


@pytest.mark.parametrize("mistake", [None, "sag-stale"])
def test_a_late_step_of_sag_follows_from_all_the_points_at_which_its_gradients_were_stored(mistake):
    x, y, order = [1, 2, 3], [2, 4, 7], [3, 1, 2, 1, 1, 3, 2, 1, 1, 2]
    theirs, stored = [Fraction(step, 7) for step in range(10)], {}
    for w, sample in zip(theirs, order, strict=True):
        if not (mistake and sample in stored):
            stored[sample] = (w * x[sample - 1] - y[sample - 1]) * x[sample - 1]
    kind = find_kind("regression-descent")
    keys = kind.read({"x": x, "y": y, "order": order, "method": "sag", "rate": "0.1"})
    answer = kind.rework(keys, Attempt(9, [[w] for w in theirs[1:]], Settings(), mistake))
    assert answer == [theirs[-1] - sum(stored.values()) / 30]
