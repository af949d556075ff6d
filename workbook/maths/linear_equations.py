"""Solves linear equations exactly. It works in whole numbers, since fractions are far slower."""

from collections.abc import Iterable, Sequence
from fractions import Fraction
from math import gcd, lcm, prod
from operator import attrgetter, floordiv, mul

from workbook.maths.values import Array, Exact
from workbook.progress import tracked

_denominator = attrgetter("denominator")


class SingularError(ArithmeticError):
    """The equations have no single solution."""


def dot(left: Sequence[Exact], right: Sequence[Exact]) -> Exact:
    total: Exact = sum(map(mul, left, right))
    return total


def in_whole_numbers(values: Sequence[Exact]) -> tuple[list[int], int]:
    """Returns the values times their common denominator, and that denominator."""
    scale = lcm(*set(map(_denominator, values)))
    return list(map(int, values)) if scale == 1 else [v.numerator * (scale // v.denominator) for v in values], scale


def rows_in_whole_numbers(rows: Sequence[Sequence[Exact]]) -> tuple[list[list[int]], int]:
    """Returns the rows times the common denominator of them all, and that denominator."""
    entries, scale = in_whole_numbers([value for row in rows for value in row])
    return [entries[start : start + len(rows[0])] for start in range(0, len(entries), len(rows[0]))], scale


def over(top: Exact, bottom: int) -> Exact:
    return top if bottom == 1 else Fraction(top, bottom)


def determinant(a: Array) -> Exact:
    rows, scales = zip(*map(in_whole_numbers, a.rows), strict=True)
    try:
        return over(_triangle(list(rows))[-1][0], prod(scales))
    except SingularError:
        return 0


def solutions(square: Sequence[Sequence[Exact]], rights: Iterable[Sequence[Exact]]) -> list[tuple[Fraction, ...]]:
    """Solves linear equations for each of several right sides, or raises SingularError."""
    # Short numbers are far quicker to eliminate than long ones. So each right side keeps a denominator of its own, and
    # each column gives up its common factor.
    rows, scales = zip(*map(in_whole_numbers, square), strict=True)
    sides, bottoms = zip(*(in_whole_numbers(list(map(mul, right, scales))) for right in rights), strict=True)
    factors = [gcd(*column) or 1 for column in zip(*rows, strict=True)]
    triangle = _triangle([[*map(floordiv, row, factors), *more] for row, *more in zip(rows, *sides, strict=True)])
    # The last pivot is the determinant, so by Cramer's rule each unknown times it is whole.
    last, found = triangle[-1][0], []
    for place, bottom in enumerate(bottoms, -len(bottoms)):
        tops: list[int] = []
        for pivot, *row in reversed(triangle):
            tops.insert(0, (row[place] * last - sum(map(mul, row, tops))) // pivot)
        found.append(tuple(Fraction(top, last * bottom * factor) for top, factor in zip(tops, factors, strict=True)))
    return found


def _triangle(rows: list[list[int]]) -> list[list[int]]:
    """Bareiss's elimination, whose divisions are all exact. Each row that it returns starts at its pivot."""
    triangle, previous = [], 1
    for _ in tracked(range(len(rows)), "Solving"):
        if (place := next((i for i, row in enumerate(rows) if row[0]), None)) is None:
            raise SingularError
        # A change of sign makes up for moving a row past an odd number of others.
        triangle.append([-entry for entry in rows.pop(place)] if place % 2 else rows.pop(place))
        pivot, *lead = triangle[-1]
        rows = [[(pivot * x - first * y) // previous for x, y in zip(rest, lead, strict=True)] for first, *rest in rows]
        previous = pivot
    return triangle
