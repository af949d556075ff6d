"""Eigenvectors by row reduction, and matrices that are drawn to have whole ones."""

from fractions import Fraction
from math import isqrt, lcm
from random import Random

from workbook.exercise.working import Working
from workbook.maths.elimination import null_space, reduce_rows
from workbook.maths.expr import Expr
from workbook.maths.failures import Undecidable
from workbook.maths.values import Array, Scalar, Value, is_exact, vector
from workbook.topics.matrices.spectrum import shifted
from workbook.topics.matrices.working import show_row_operations
from workbook.topics.matrices.writing import write_matrix

_ENTRIES = (-6, -5, -4, -3, -2, -1, 1, 2, 3, 4, 5, 6)


def basis(a: Array, root: Scalar) -> list[list[Scalar]]:
    size = len(a.rows)
    return list(null_space(list(reduce_rows(shifted(a, root), size)), size).values())


def by_reduction(a: Array, root: Scalar, repeat: int) -> Value:
    """Returns an eigenvector in whole numbers. Each `repeat` of the eigenvalue gets another, while there is one."""
    if not (is_exact(root) and (vectors := basis(a, root))):
        raise Undecidable("this is not an eigenvalue")
    found = vectors[min(repeat, len(vectors) - 1)]
    return vector(entry * lcm(*(x.denominator for x in found)) for entry in found)


def show_reduction(working: Working, subject: Expr, a: Array) -> None:
    working.steps.say("reduce", matrix=subject)
    working.steps.show(working.claim(subject, write_matrix(a)))
    working.steps.close()
    show_row_operations(working, a, list(reduce_rows(a, len(a.rows))))
    working.steps.say("free")


def draw_with_whole_values(size: int, random: Random) -> tuple[tuple[Fraction, ...], ...] | None:
    """Draws a matrix whose eigenvalues are whole, differ and are not 0."""
    if size == 2:
        (a, d), (b, c) = (random.randint(-6, 9) for _ in "ad"), random.choices(_ENTRIES, k=2)
        square, rows = (a - d) ** 2 + 4 * b * c, [[a, b], [c, d]]
        # A trace of 0 would hide a slip in the roots' sign.
        if square <= 0 or isqrt(square) ** 2 != square or not a + d or a * d == b * c:
            return None
    else:
        values = random.sample((-3, -2, -1, 1, 2, 3, 4, 5), size)
        rows = [[value * (i == j) for j in range(size)] for i, value in enumerate(values)]
        # A row operation, and its inverse on the columns, keep the eigenvalues.
        for _ in range(5):
            (i, j), sign = random.sample(range(size), 2), random.choice((-1, 1))
            rows[i] = [x + sign * y for x, y in zip(rows[i], rows[j], strict=True)]
            for row in rows:
                row[j] -= sign * row[i]
        if max(abs(x) for row in rows for x in row) > 7 or sum(row.count(0) for row in rows) > 2:
            return None
    return tuple(tuple(map(Fraction, row)) for row in rows)
