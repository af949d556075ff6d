"""The points around a query: their distances and their draw."""

from __future__ import annotations

from collections.abc import Sequence
from fractions import Fraction
from itertools import pairwise
from math import floor, isclose, log10
from random import Random

from workbook import limits
from workbook.errors import InputError
from workbook.exercise.keys import is_drawn
from workbook.exercise.mistakes import ROOT_FORGOTTEN, SIGNS_KEPT
from workbook.maths.expr import Expr, call, total

Row = tuple[Fraction, ...]
_OTHER = "other-distance"
MISTAKES = (ROOT_FORGOTTEN, SIGNS_KEPT, _OTHER)
_DRAWN_ROWS = 6


def distance(gaps: Sequence[Expr], p: int) -> Expr:
    if p == 1 or len(gaps) == 1:
        return total([call("abs", gap) for gap in gaps])
    if p == 2:
        return call("sqrt", total([gap**2 for gap in gaps]))
    return call("root", total([call("abs", gap) ** p for gap in gaps]), p)


def wrong_distances(gaps: Sequence[Expr], p: int) -> dict[str, Expr]:
    if p == 1 or len(gaps) == 1:
        return {SIGNS_KEPT: total([*gaps]), _OTHER: distance(gaps, 2)}
    return {ROOT_FORGOTTEN: distance(gaps, p).children[0], _OTHER: distance(gaps, 1 if p == 2 else 2)}


def powers(x: Sequence[Row], query: Row, p: int) -> list[Fraction]:
    """Returns each distance to the power p, which is exact."""
    return [sum((abs(a - b) ** p for a, b in zip(row, query, strict=True)), Fraction()) for row in x]


def too_close(powers: Sequence[Fraction], p: int) -> bool:
    """Whether two distances differ, but by less than a calculator shows."""
    sizes = [float(power) ** (1 / p) for power in sorted(set(powers))]
    return any(isclose(a, b, rel_tol=1e-12, abs_tol=1e-12) for a, b in pairwise(sizes))


def require_measurable(x: Sequence[Row], query: Row, p: int) -> None:
    given = [*([] if is_drawn(x) else x), *([] if is_drawn(query) else [query])]
    if any(max(abs(n.numerator), n.denominator) >= 10**limits.COORDINATE_DIGITS for row in given for n in row):
        raise InputError(f"a number in `x` or `query` has more than {limits.COORDINATE_DIGITS} digits. Round it.")
    if is_drawn(x) or is_drawn(query):
        return
    if len(query) != len(x[0]):
        raise InputError(f"`query` has {len(query)} entries, but a row of `x` has {len(x[0])}.")
    if too_close(powers(x, query, p), p):
        raise InputError("two distances differ by too little for a calculator to show. Move a point, or lower `p`.")


def drawn(
    x: tuple[Row, ...], y: tuple[str, ...], query: Row, k: int, random: Random
) -> tuple[tuple[Row, ...], tuple[str, ...], Row, int]:
    """Fills in those that were left out."""
    usual = _DRAWN_ROWS if is_drawn(k) else max(_DRAWN_ROWS, k + 3)
    count = next((len(rows) for rows in (x, y) if not is_drawn(rows)), usual)
    if count > limits.SAMPLES_BY_HAND:
        raise InputError(f"`k` is {k}, which leaves too few other samples to draw. Lower it, or give `x`.")
    if is_drawn(query):
        columns = [(Fraction(4), Fraction(7))] * 2 if is_drawn(x) else zip(*x, strict=True)
        query = tuple(_between(min(column), max(column), random) for column in columns)
    if is_drawn(x):
        reach, points = max(4, count // (2 if len(query) == 1 else 8) + 1), dict[Row, None]()
        while len(points) < count:
            points[tuple(q + random.randint(-reach, reach) for q in query)] = None
        x = tuple(points)
    if is_drawn(y):
        # The classes lie on two sides of the plane, and mix where they meet.
        slant = [random.uniform(-1, 1) for _ in query]
        along = sorted(range(count), key=lambda j: sum(map(Fraction.__mul__, x[j], slant)) + random.gauss(0, 1))
        y = tuple("AB"[along.index(j) < count // 2] for j in range(count))
    return x, y, query, (3 if count > 3 else 1) if is_drawn(k) else k


def _between(low: Fraction, high: Fraction, random: Random) -> Fraction:
    unit = Fraction(1, 10 ** max(0, -floor(log10(max(float(high - low) / 2, 0.001)))))
    return unit * random.randint(low // unit, high // unit)
