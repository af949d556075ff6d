"""Draws a network that suits work by hand."""

from fractions import Fraction
from random import Random

from workbook.exercise.calculation import Run
from workbook.exercise.grids import drawn_rows
from workbook.exercise.keys import fill, is_drawn
from workbook.exercise.settings import Settings
from workbook.maths.failures import Undecidable
from workbook.maths.values import as_fraction, entries_of
from workbook.topics.networks.network import CROSS_ENTROPY, Keys, sizes_of
from workbook.topics.networks.passes import G, L, Z, calculate, new

_HALF, _TRIES = Fraction(1, 2), 150


def draw(asked: Keys, random: Random) -> Keys:
    """Given numbers or a large network may rule out a wish, and the best of the tries then serves."""
    tried: dict[Keys, list[bool]] = {}
    for _ in range(_TRIES):
        if (given := _candidate(asked, random)) not in tried:
            tried[given] = _wishes(given)
            if all(tried[given]):
                return given
    return max(tried, key=tried.__getitem__)


def _candidate(asked: Keys, random: Random) -> Keys:
    sizes = sizes_of(asked)
    is_one_of_many = sizes[-1] > 1 and (is_drawn(asked.target) or sum(asked.target) == 1)
    last = "identity" if asked.loss != CROSS_ENTROPY else "softmax" if is_one_of_many else "sigmoid"
    given = fill(asked, activations=("relu",) * (len(sizes) - 2) + (last,))
    is_linear = given.activations[-1] in ("identity", "relu")
    [target], hot = drawn_rows(random, range(1, 7) if is_linear else (0, 1), 1, sizes[-1]), random.randrange(sizes[-1])
    choices = (-2, -1, 1, 2, 3) if {*given.activations} <= {"identity", "relu"} else (-1, -_HALF, _HALF, 1)
    return fill(
        given,
        x=drawn_rows(random, (-2, -1, 1, 2, 3), 1, sizes[0])[0],
        target=tuple(Fraction(i == hot) for i in range(sizes[-1])) if given.activations[-1] == "softmax" else target,
        weights=tuple(drawn_rows(random, choices, *shape) for shape in zip(sizes[1:], sizes, strict=False)),
        biases=tuple(drawn_rows(random, (-1, 0, 1), 1, count)[0] for count in sizes[1:]),
        rate=Fraction(1, random.choice((10, 20, 50, 100) if is_linear else (2, 5, 10))),
    )


def _wishes(given: Keys) -> list[bool]:
    """In order: it can be worked, it learns, no ReLU is at its corner, the numbers are small, and some ReLU is off."""
    run = Run(calculate(given, Settings()))
    try:
        values = {one.line.name: [*map(as_fraction, entries_of(one.value))] for one in run}
    except Undecidable:
        return [False]
    sums = [(name == "relu", values.get(Z.numbered(n), [])) for n, name in enumerate(given.activations, 1)]
    return [
        True,
        values[new(L)][0] < values[L][0] and any(values[G.numbered(1)]),
        all(all(z) for is_relu, z in sums if is_relu),
        values[L][0] <= 8 * len(given.target),
        all(abs(one) <= (9 if is_relu else 3) for is_relu, z in sums for one in z),
        all(min(z) < 0 for is_relu, z in sums if is_relu and len(z) > 1),
    ]
