from fractions import Fraction

import pytest

from workbook import solve
from workbook.exercise.attempts import Attempt
from workbook.exercise.settings import Settings
from workbook.topics.descent.kinds.learning_rate import KIND

# The curvature is 4, so the limit is 0.5. The minimum is at 1.
KEYS = {"f": "2x^2 - 4x + 1", "start": 3, "rates": ["0.1", "0.3", "0.6"], "steps": 2}


def reworked(earlier, mistake=None):
    return KIND.rework(KIND.read(KEYS), Attempt(len(earlier), earlier, Settings(), mistake))


def test_a_behaviour_follows_from_the_students_own_limit():
    assert reworked([None] * 4) == "converges"
    assert reworked([Fraction("0.25"), None, None, None]) == "diverges"


@pytest.mark.parametrize("limit", [0, -1, Fraction("0.01"), 100])
def test_a_limit_that_gives_every_rate_one_behaviour_earns_nothing(limit):
    assert reworked([limit, None]) is None
    assert reworked([limit, *[None] * 5]) is None


@pytest.mark.parametrize(
    ("part", "mistake", "answer"),
    [(0, "limit-halved", "0.25"), (0, "factor-lost", "1"), (1, "factor-lost", "2.28"), (1, "gradient-added", "4.92")],
)
def test_a_known_mistake_has_its_answer(part, mistake, answer):
    assert reworked([None] * part, mistake) == Fraction(answer)


def test_a_slip_is_hidden_in_an_update():
    solved = solve("find-the-slip", of="learning-rate", **KEYS, mistake="gradient-added", step=3)
    assert solved.answers == {"step": 3, "value": Fraction("2.2")}
    assert "3 + 0.1 × 8 = 3.8" in " ".join(str(solved).split())
