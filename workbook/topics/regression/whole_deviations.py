"""Draws deviations from a mean that suit work by hand."""

from collections.abc import Container
from random import Random


def whole_deviations(random: Random, count: int, largest: int, variances: Container[float] = ()) -> list[int]:
    """Returns two or more whole numbers that add to 0 and are not all 0, with one of `variances` if any is listed."""
    while True:
        rest = random.choices(range(-largest, largest + 1), k=count - 1)
        if any(rest) and abs(sum(rest)) <= largest:
            deviations = [*rest, -sum(rest)]
            if not variances or sum(d * d for d in deviations) / count in variances:
                return deviations
