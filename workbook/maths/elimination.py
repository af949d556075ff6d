"""Gauss–Jordan elimination, stage by stage as it is done by hand."""

from collections.abc import Iterator

from workbook.frozen import Frozen
from workbook.maths.arithmetic import divide, multiply, subtract
from workbook.maths.values import Array, Scalar, matrix


class Stage(Frozen):
    """The row operations that clear one column, and the matrix after them. Rows and columns count from 0.

    Row `found` is swapped into row `column` and divided by `pivot`. Then, for each (row, multiple) in `multiples`,
    that multiple of it is taken from that row.
    """

    column: int
    found: int
    pivot: Scalar
    multiples: tuple[tuple[int, Scalar], ...]
    result: Array

    @property
    def factors(self) -> tuple[Scalar, ...]:
        """What it gives to the determinant: its pivot, and −1 for a swap."""
        return (self.pivot,) if self.found == self.column else (-1, self.pivot)


def beside_identity(a: Array) -> Array:
    return matrix((*row, *(int(i == j) for j in range(len(a.rows)))) for i, row in enumerate(a.rows))


def eliminate(a: Array) -> Iterator[Stage]:
    """Clears a column for each row, from the left. Stops early at a column that depends on those before it."""
    rows = list(a.rows)
    for column in range(len(rows)):
        found = next((i for i in range(column, len(rows)) if rows[i][column]), None)
        if found is None:
            return
        rows[column], rows[found] = rows[found], rows[column]
        pivot = rows[column][column]
        lead = rows[column] = tuple(divide(entry, pivot) if entry else 0 for entry in rows[column])
        multiples = tuple((i, row[column]) for i, row in enumerate(rows) if i != column and row[column])
        for i, multiple in multiples:
            rows[i] = tuple(subtract(x, multiply(multiple, y)) if y else x for x, y in zip(rows[i], lead, strict=True))
        yield Stage(column, found, pivot, multiples, matrix(rows))


def dependent_columns(a: Array) -> tuple[int, ...]:
    """Returns the first columns of a square matrix of which some combination is zero, or none if it is invertible."""
    stages = list(eliminate(a))
    if (stuck := len(stages)) == len(a.rows):
        return ()
    return (*(i for i in range(stuck) if stages[-1].result.rows[i][stuck]), stuck)
