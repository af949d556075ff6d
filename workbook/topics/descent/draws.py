"""Draws the learning rates that descents are set with, and tells a good draw."""

from collections.abc import Iterator
from fractions import Fraction
from itertools import islice
from random import Random

from workbook.maths.values import Exact, as_fraction
from workbook.topics.descent.step import Descent, Vector
from workbook.topics.descent.walk import walk

STEPS_TRIED, _STEPS_SEEN = 6, 4


def round_numbers_below(bound: Exact) -> Iterator[Fraction]:
    """Yields those of 0.5, 0.2, 0.1, 0.05, … that are less than a positive bound."""
    scale = Fraction(1, 10)
    while True:
        yield from (digit * scale for digit in (5, 2, 1) if digit * scale < bound)
        scale /= 10


def draw_rate(random: Random, curvature: Exact) -> Fraction:
    """Returns a round rate that makes good progress, and does not overshoot where the curvature is at most this."""
    return random.choice(list(islice(round_numbers_below(1 / Fraction(curvature or 1)), 2)))


def hides_a_mistake(descent: Descent, margin: Exact = 0) -> bool:
    """Whether a mistake in one of the first steps would give that step's right answer, to within `margin`."""
    for step in walk(descent, descent.batches[:STEPS_TRIED]).steps:
        for mistake in descent.mistakes:
            wrong = walk(descent, [step.batch], start=step.before, mistake=mistake)
            if wrong.has_slipped and wrong.steps and _distance(wrong.steps[0].after.point, step.after.point) <= margin:
                return True
    return False


def shows_each_step(descent: Descent, places: int) -> bool:
    """Whether each of the first steps moves the point by at least 1 in the last place."""
    steps = walk(descent, descent.batches[:_STEPS_SEEN]).steps
    return all(_distance(step.before.point, step.after.point) * 10**places >= 1 for step in steps)


def _distance(first: Vector, second: Vector) -> Fraction:
    return max(abs(as_fraction(a) - as_fraction(b)) for a, b in zip(first, second, strict=True))
