"""Integrates and sums in floats, which is quick enough for triple integrals. What does not settle is undefined."""

import math
from functools import cache
from itertools import accumulate, pairwise

from mpmath import fp
from mpmath.calculus.quadrature import GaussLegendre

from workbook.maths.failures import Undefined
from workbook.maths.judge.floats import Curve
from workbook.maths.values import reals

_SETTLED, _STEP = 1e-8, 1e-5
_MOST_PIECES, _FEW_TERMS, _MOST_TERMS = 40, 64, 1024


def integrate(curve: Curve, lower: float, upper: float) -> float:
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

    def smoothed(x: float) -> float:
        # This change of variable smooths a square root at either end.
        heights.append(curve(lower + width * (1 + x) ** 2 * (2 - x) / 4) * 0.75 * (1 - x * x) * width)
        return heights[-1]

    heights: list[float] = []
    width, options = upper - lower, {"method": _Gauss, "maxdegree": 2, "error": True}
    value, error = fp.quad(smoothed, [-1, 1], **options)
    size = sum(map(abs, heights)) / len(heights)
    if error > _SETTLED * size:
        value, error = fp.quadsubdiv(smoothed, [-1, 0, 1], _SETTLED * size / 4, _MOST_PIECES, **options)
    if not error <= _SETTLED * max(size, abs(value)):
        raise Undefined("the integral does not settle on a value")
    return value if abs(value) > _SETTLED * size / 10 else 0.0


class _Gauss(GaussLegendre):  # type: ignore[misc]
    """Gives mpmath 10 nodes and then 15. Its search for its own needs more digits than a float has."""

    @staticmethod
    @cache
    def calc_nodes(degree: int, *_: object) -> list[tuple[float, float]]:
        with reals().workdps(18):
            nodes, weights = reals().gauss_quadrature(5 + 5 * degree, "legendre")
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
