"""Finds the nearest points of two classes' convex hulls, exactly. The widest margin lies between them."""

from collections.abc import Sequence
from fractions import Fraction
from functools import lru_cache

from workbook.exercise.grids import Rows
from workbook.maths.linear_equations import dot, in_whole_numbers, rows_in_whole_numbers, solutions


@lru_cache(maxsize=64)
def nearest_shares(x: Rows, y: tuple[int, ...]) -> tuple[Fraction, ...] | None:
    """Returns each row's share in its class's nearest point, or None if the hulls meet. Both classes need a row.

    This is Wolfe's algorithm for the point nearest the origin, on the differences between the classes.
    """
    (rows, _), size = rows_in_whole_numbers(x), len(x[0])
    pairs = [(i, j) for i, a in enumerate(y) if a > 0 for j, b in enumerate(y) if b < 0]
    gaps = {(i, j): [a - b for a, b in zip(rows[i], rows[j], strict=True)] for i, j in pairs}
    shares = {min(pairs, key=lambda pair: dot(gaps[pair], gaps[pair])): Fraction(1)}
    while True:
        z, scale = in_whole_numbers([sum(share * gaps[p][k] for p, share in shares.items()) for k in range(size)])
        if not any(z):
            return None
        least, best = min((dot(z, gap), pair) for pair, gap in gaps.items())
        if least * scale >= dot(z, z):
            return tuple(Fraction(sum(s for pair, s in shares.items() if j in pair)) for j in range(len(x)))
        shares[best] = Fraction(0)
        while min(free := _nearest_in_span([gaps[pair] for pair in shares])) < 0:
            # Go towards that point as far as the hull reaches, and drop the corner that is left behind.
            moves = list(zip(shares, shares.values(), free, strict=True))
            step = min(old / (old - new) for _, old, new in moves if new < 0)
            shares = {pair: share for pair, old, new in moves if (share := old + step * (new - old)) or new > 0}
        shares = {pair: share for pair, share in zip(shares, free, strict=True) if share}


def _nearest_in_span(corners: Sequence[Sequence[int]]) -> tuple[Fraction, ...]:
    """Returns the shares, of any sign, that add up to 1 and come nearest the origin."""
    [found] = solutions([[dot(a, b) + 1 for b in corners] for a in corners], [[1] * len(corners)])
    return tuple(share / sum(found) for share in found)


def hull_point(x: Rows, y: Sequence[int], shares: Sequence[Fraction], label: int) -> list[Fraction]:
    mine = [share * (sign == label) for share, sign in zip(shares, y, strict=True)]
    return [Fraction(dot(mine, column)) for column in zip(*x, strict=True)]


def widest_line(x: Rows, y: tuple[int, ...]) -> tuple[list[Fraction], list[int]]:
    """Returns the weights, with the intercept first, and the rows on the margin. The classes must be separable."""
    shares = nearest_shares(x, y)
    assert shares
    p, q = (hull_point(x, y, shares, label) for label in (1, -1))
    gap = [a - b for a, b in zip(p, q, strict=True)]
    slopes = [2 * entry / dot(gap, gap) for entry in gap]
    intercept = Fraction(1 - dot(slopes, p))
    return [intercept, *slopes], [j for j, row in enumerate(x, 1) if abs(intercept + dot(slopes, row)) == 1]
