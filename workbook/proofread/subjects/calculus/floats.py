"""Integrates and sums in floats, which is quick enough for triple integrals. What does not settle is undefined."""

import math
from collections.abc import Callable
from functools import cache
from itertools import accumulate, pairwise

from workbook.maths.failures import Undefined
from workbook.maths.values import reals

_SETTLED, _STEP = 1e-8, 1e-5
_MOST_PIECES, _FEW_TERMS, _MOST_TERMS = 40, 64, 1024
Curve = Callable[[float], float]


def integrate(curve: Curve, lower: float, upper: float) -> float:
    """Applies two of Gauss's rules, and halves the piece on which they differ most until they agree."""
    if lower >= upper:
        return -integrate(curve, upper, lower) if lower > upper else 0.0
    if math.isinf(lower) and math.isinf(upper):
        return integrate(curve, lower, 0) + integrate(curve, 0, upper)
    if math.isinf(lower):
        return integrate(lambda x: curve(-x), -upper, math.inf)
    if math.isinf(upper):
        if not (value := integrate(lambda t: curve(lower + t / (1 - t)) / (1 - t) ** 2, 0, 1)):
            raise Undefined("the integral's peak was not found")
        return value

    def piece(start: float, end: float) -> tuple[float, float, float, float, float]:
        def weighed(order: int) -> list[float]:
            # The change of variable 3t² − 2t³ smooths a square root at either end.
            places = ((start + (end - start) * node, weight * (end - start) * width) for node, weight in _gauss(order))
            return [curve(lower + width * t * t * (3 - 2 * t)) * 6 * t * (1 - t) * weight for t, weight in places]

        fine = weighed(15)
        return abs(sum(fine) - sum(weighed(10))), sum(fine), sum(map(abs, fine)), start, end

    width = upper - lower
    pieces = [piece(0, 1)]
    while not sum(each[0] for each in pieces) <= _SETTLED * sum(each[2] for each in pieces):
        if len(pieces) == _MOST_PIECES:
            raise Undefined("the integral does not settle on a value")
        pieces.sort()
        *_, start, end = pieces.pop()
        pieces += piece(start, (start + end) / 2), piece((start + end) / 2, end)
    value = sum(each[1] for each in pieces)
    return value if abs(value) > _SETTLED * sum(each[2] for each in pieces) / 10 else 0.0


@cache
def _gauss(order: int) -> list[tuple[float, float]]:
    with reals().workdps(18):
        nodes, weights = reals().gauss_quadrature(order, "legendre01")
    return list(zip(map(float, nodes), map(float, weights), strict=True))


def smooth_slope(curve: Curve, x: float) -> float | None:
    """Returns a central difference, if one with twice the step bears it out."""
    try:
        fine, coarse = ((curve(x + step) - curve(x - step)) / (2 * step) for step in (_STEP, 2 * _STEP))
    except (ArithmeticError, ValueError):
        return None
    return fine if math.isclose(fine, coarse, rel_tol=_SETTLED) else None


def add_up(term: Curve, first: int) -> float:
    """Sums an infinite series: directly, by averaging if its signs alternate, or else by Richardson's method."""
    terms: list[float] = []
    while len(terms) < _MOST_TERMS:
        terms += [term(first + len(terms) + step) for step in range(_FEW_TERMS)]
        if max(map(abs, terms[-8:])) <= _SETTLED**1.5 * max(map(abs, terms)):
            return math.fsum(terms)
    sums = list(accumulate(terms))
    if max(map(abs, terms[-8:])) < 0.9 * max(map(abs, terms[_FEW_TERMS - 8 : _FEW_TERMS])):
        averages, guesses = sums[-12:], [sums[(_MOST_TERMS >> halvings) - 1] for halvings in range(6, -1, -1)]
        while len(averages) > 2:
            averages = [(a + b) / 2 for a, b in pairwise(averages)]
        for order in range(1, len(guesses) - 1):
            guesses = [b + (b - a) / (2**order - 1) for a, b in pairwise(guesses)]
        coarse, fine = averages if terms[-1] * terms[-2] < 0 else guesses
        if abs(fine - coarse) < _SETTLED * abs(fine):
            return fine
    raise Undefined("the series does not settle on a value")
