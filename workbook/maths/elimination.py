"""Gauss–Jordan elimination, stage by stage as it is done by hand."""

from collections.abc import Iterator, Sequence
from itertools import takewhile

from workbook.frozen import Frozen
from workbook.maths.arithmetic import divide, multiply, subtract
from workbook.maths.values import Array, Scalar, matrix


class Stage(Frozen):
    """The row operations that clear one column, and the matrix after them. Rows and columns count from 0.

    Row `found` is swapped into `row` and divided by `pivot`. Then, for each (row, multiple) in `multiples`,
    that multiple of it is taken from that row.
    """

    column: int
    row: int
    found: int
    pivot: Scalar
    multiples: tuple[tuple[int, Scalar], ...]
    result: Array

    @property
    def factors(self) -> tuple[Scalar, ...]:
        """What it gives to the determinant: its pivot, and −1 for a swap."""
        return (self.pivot,) if self.found == self.row else (-1, self.pivot)


def beside_identity(a: Array) -> Array:
    return matrix((*row, *(int(i == j) for j in range(len(a.rows)))) for i, row in enumerate(a.rows))


def eliminate(a: Array) -> Iterator[Stage]:
    """Clears a column for each row, from the left. Stops early at a column that depends on those before it."""
    return takewhile(lambda stage: stage.row == stage.column, reduce_rows(a, len(a.rows)))


def reduce_rows(a: Array, columns: int) -> Iterator[Stage]:
    """Brings the first `columns` to reduced echelon form. A column with no pivot has no stage."""
    rows, top = list(a.rows), 0
    for column in range(columns):
        found = next((i for i in range(top, len(rows)) if rows[i][column]), None)
        if found is None:
            continue
        rows[top], rows[found] = rows[found], rows[top]
        pivot = rows[top][column]
        lead = rows[top] = tuple(divide(entry, pivot) if entry else 0 for entry in rows[top])
        multiples = tuple((i, row[column]) for i, row in enumerate(rows) if i != top and row[column])
        for i, multiple in multiples:
            rows[i] = tuple(subtract(x, multiply(multiple, y)) if y else x for x, y in zip(rows[i], lead, strict=True))
        yield Stage(column, top, found, pivot, multiples, matrix(rows))
        top += 1


def null_space(stages: Sequence[Stage], columns: int) -> dict[int, list[Scalar]]:
    """Returns for each free unknown the solution of Ax = 0 in which it is 1, and the other free ones are 0."""
    pivots = {stage.column: stages[-1].result.rows[stage.row] for stage in stages}
    free = (j for j in range(columns) if j not in pivots)
    return {j: [-pivots[i][j] if i in pivots else int(i == j) for i in range(columns)] for j in free}


def dependent_columns(a: Array) -> tuple[int, ...]:
    """Returns the first columns of a square matrix of which some combination is zero, or none if it is invertible."""
    stages = list(eliminate(a))
    if (stuck := len(stages)) == len(a.rows):
        return ()
    return (*(i for i in range(stuck) if stages[-1].result.rows[i][stuck]), stuck)
