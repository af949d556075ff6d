"""Eigenvectors, their working, and matrices that are drawn to have whole ones."""

from collections.abc import Sequence
from itertools import combinations
from math import isqrt, lcm
from random import Random
from typing import Any

from workbook.exercise.grids import Rows, as_rows, entry
from workbook.exercise.lines import Found, Line
from workbook.exercise.steps import phrase
from workbook.exercise.worked_lines import WorkedLines
from workbook.exercise.working import Working
from workbook.maths.elimination import null_space, reduce_rows
from workbook.maths.expr import IDENTITY, Expr, Name, Tuple
from workbook.maths.failures import Undecidable
from workbook.maths.rounding import write_exact
from workbook.maths.values import Array, Scalar, as_fraction, column, is_exact, matrix, vector
from workbook.topics.matrices.row_operations import show_row_operations
from workbook.topics.matrices.spectrum import LAMBDA, cubic_line, repeated_root, shifted
from workbook.topics.matrices.writing import write_matrix

V = Name("v")
_ENTRIES = (-6, -5, -4, -3, -2, -1, 1, 2, 3, 4, 5, 6)


def basis(a: Array, root: Scalar) -> tuple[tuple[int, ...], ...]:
    """Returns a whole eigenvector for each free unknown."""
    size = len(a.rows)
    found = null_space(list(reduce_rows(shifted(a, root), size)), size).values()
    return tuple(tuple(int(x * lcm(*(y.denominator for y in one))) for x in one) for one in found)


def wide_space(a: Array) -> tuple[tuple[int, ...], ...]:
    """Returns the basis for the eigenvalue that has independent eigenvectors, if there is one."""
    vectors = () if (root := repeated_root(a)) is None else basis(a, root)
    return vectors if len(vectors) > 1 else ()


def space_vector(name: Name, a: Name, value: Array, roots: Sequence[Scalar], place: int, **part: Any) -> Line | Found:
    """Returns the line of a 3 × 3 matrix's eigenvector. A repeated eigenvalue gets another while there is one."""
    root, shift = roots[place], LAMBDA.at(place + 1)
    if is_exact(root) and (vectors := basis(value, root)):
        return Found(name, vector(vectors[min(roots[:place].count(root), len(vectors) - 1)]), **part)
    if isinstance(cubic_line(value), Found):
        raise Undecidable("this is not an eigenvalue")

    def cross(i: int, j: int) -> Expr:
        u, v = ([entry(a, row, k) - shift if k == row else entry(a, row, k) for k in range(3)] for row in (i, j))
        return Tuple(tuple(u[k - 2] * v[k - 1] - u[k - 1] * v[k - 2] for k in range(3)))

    # With the largest minor, no entry is a difference of two roots that should cancel.
    m = shifted(value, root).map(as_fraction).rows
    minors = {(i, j): abs(m[i][i] * m[j][j] - m[i][j] * m[j][i]) for i, j in combinations(range(3), 2)}
    i, j = max(minors, key=minors.__getitem__)
    say = phrase("eigen.cross", first=i + 1, second=j + 1, shifted=a - shift * IDENTITY)
    return Line(name, cross(i, j), say, about=phrase("eigen.about-vector", value=shift), **part)


def show_vector(working: Working, lines: WorkedLines, name: Name, a: Array, place: int) -> None:
    """Shows A − λI, the eigenvector that it gives and a check. `name` is the matrix's."""
    steps, shift, found = working.steps, LAMBDA.at(place + 1), lines[V.at(place + 1)]
    root, subject = lines[LAMBDA].value.entries[place], name - shift * IDENTITY
    steps.heading("heading", value=shift)
    if not is_exact(root):
        lines.show(found)
        steps.say("check", check=working.claim(name * found.lead, shift * found.lead))
        return
    steps.say("shift", value=working.claim(shift, write_exact(root)))
    if isinstance(found.line, Found):
        steps.say("reduce", matrix=subject, M=Name("M").at(0))
        show_row_operations(working, shifted(a, root), list(reduce_rows(shifted(a, root), len(a.rows))))
        steps.say("free")
    else:
        steps.show(working.claim(subject, write_matrix(shifted(a, root))))
    lines.show(found)
    v = column(found.value.entries)
    product, image = write_matrix(a) * write_matrix(v), write_matrix(v.map(lambda x: root * x))
    steps.say("check", check=working.claim(name * found.lead, product, image, shift * found.lead))


def draw_with_whole_values(size: int, random: Random) -> Rows | None:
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
        stages = (stage for value in values for stage in reduce_rows(shifted(matrix(rows), value), size))
        if any(x.denominator > 2 for stage in stages for x in stage.result.entries):
            return None
    return as_rows(rows)
