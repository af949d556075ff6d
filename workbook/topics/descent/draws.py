"""Draws the learning rates and the orders of samples that descents are set with."""

from collections.abc import Iterator
from fractions import Fraction
from itertools import cycle, islice
from random import Random

from workbook.maths.values import Exact
from workbook.topics.descent.step import Batch


def round_numbers_below(bound: Exact) -> Iterator[Fraction]:
    """Yields those of 0.5, 0.2, 0.1, 0.05, … that are less than a positive bound."""
    scale = Fraction(1, 10)
    while True:
        yield from (digit * scale for digit in (5, 2, 1) if digit * scale < bound)
        scale /= 10


def draw_rate(random: Random, curvature: Exact) -> Fraction:
    """Returns a round rate that makes good progress, and does not overshoot where the curvature is at most this."""
    return random.choice(list(islice(round_numbers_below(1 / Fraction(curvature or 1)), 2)))


def draw_order(random: Random, samples: int, size: int, steps: int) -> tuple[Batch, ...]:
    """Goes round the samples in one shuffled order, which a question can state briefly however long the run is."""
    visits = cycle(random.sample(range(samples), samples))
    return tuple(tuple(sorted(islice(visits, size))) for _ in range(steps))
