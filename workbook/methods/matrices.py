"""Exact matrix arithmetic as it is done by hand: products, and Gauss–Jordan elimination stage by stage."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from math import prod
from operator import mul

from workbook.values import Array, Exact, matrix

DETERMINANT_FORGOTTEN = "determinant-forgotten"


@dataclass(frozen=True, slots=True)
class Stage:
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


def transposed(a: Array) -> Array:
    return matrix(zip(*a.rows, strict=True))


def product(left: Array, right: Array) -> Array:
    columns = transposed(right).rows
    return matrix([dot(row, column) for column in columns] for row in left.rows)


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
    match a.rows:
        case ((p, q), (r, s)):
            return Fraction(p * s - q * r)
    stages = list(eliminate(a))
    if len(stages) < len(a.rows):
        return 0
    return prod(stage.pivot if stage.found == stage.column else -stage.pivot for stage in stages)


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
    size, stages = len(a.rows), list(eliminate(beside_identity(a)))
    return matrix(row[size:] for row in stages[-1].result.rows) if len(stages) == size else None
