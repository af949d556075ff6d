"""Exact matrix arithmetic in whole numbers, and Gauss–Jordan elimination stage by stage as it is done by hand."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from fractions import Fraction
from math import gcd, lcm, prod
from operator import attrgetter, floordiv, mul

from workbook.frozen import Frozen
from workbook.maths.values import Array, Exact, matrix
from workbook.progress import tracked

DETERMINANT_FORGOTTEN = "determinant-forgotten"
_denominator = attrgetter("denominator")


class SingularError(ArithmeticError):
    """The equations have no single solution."""


class Stage(Frozen):
    """The row operations that clear one column, and the matrix after them. Rows and columns count from 0.

    Row `found` is swapped into row `column` and divided by `pivot`. Then, for each (row, multiple) in `multiples`,
    that multiple of it is taken from that row.
    """

    column: int
    found: int
    pivot: Exact
    multiples: tuple[tuple[int, Exact], ...]
    result: Array


def dot(left: Sequence[Exact], right: Sequence[Exact]) -> Exact:
    total: Exact = sum(map(mul, left, right))
    return total


def in_whole_numbers(values: Sequence[Exact]) -> tuple[list[int], int]:
    """Returns the values times their common denominator, and that denominator. Fractions are far slower."""
    scale = lcm(*set(map(_denominator, values)))
    return list(map(int, values)) if scale == 1 else [v.numerator * (scale // v.denominator) for v in values], scale


def plain(value: Exact) -> Exact:
    """Returns a whole number as an int, which is much quicker to multiply."""
    return value.numerator if value.denominator == 1 else value


def over(top: Exact, bottom: int) -> Exact:
    return top if bottom == 1 else Fraction(top, bottom)


def transposed(a: Array) -> Array:
    return matrix(zip(*a.rows, strict=True))


def product(left: Array, right: Array) -> Array:
    rows, columns = map(in_whole_numbers, left.rows), list(map(in_whole_numbers, transposed(right).rows))
    return matrix([over(dot(row, column), a * b) for column, b in columns] for row, a in rows)


def diagonal(entries: Sequence[Exact]) -> Array:
    return matrix([entry if i == j else 0 for j in range(len(entries))] for i, entry in enumerate(entries))


def beside_identity(a: Array) -> Array:
    return matrix((*row, *unit) for row, unit in zip(a.rows, diagonal([1] * len(a.rows)).rows, strict=True))


def eliminate(a: Array) -> Iterator[Stage]:
    """Clears a column for each row, from the left. Stops early at a column that depends on those before it."""
    rows = list(a.rows)
    for column in range(len(rows)):
        found = next((i for i in range(column, len(rows)) if rows[i][column]), None)
        if found is None:
            return
        rows[column], rows[found] = rows[found], rows[column]
        pivot = rows[column][column]
        lead = rows[column] = tuple(Fraction(entry, pivot) if entry else 0 for entry in rows[column])
        multiples = tuple((i, row[column]) for i, row in enumerate(rows) if i != column and row[column])
        for i, multiple in multiples:
            rows[i] = tuple(x - multiple * y if y else x for x, y in zip(rows[i], lead, strict=True))
        yield Stage(column, found, pivot, multiples, matrix(rows))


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


def dependent_columns(a: Array) -> tuple[int, ...]:
    """Returns the first columns of a square matrix of which some combination is zero, or none if it is invertible."""
    stages = list(eliminate(a))
    if (stuck := len(stages)) == len(a.rows):
        return ()
    return (*(i for i in range(stuck) if stages[-1].result.rows[i][stuck]), stuck)


def entrywise(combine: Callable[[Exact, Exact], Exact], left: Array, right: Array) -> Array:
    return matrix(map(combine, *rows) for rows in zip(left.rows, right.rows, strict=True))


def scaled(factor: Exact, a: Array) -> Array:
    return a.map(lambda entry: factor * entry)


def inverted(a: Array) -> Array | None:
    """Returns the inverse of a square matrix, or None if it is singular."""
    try:
        return transposed(matrix(solutions(a.rows, diagonal([1] * len(a.rows)).rows)))
    except SingularError:
        return None
