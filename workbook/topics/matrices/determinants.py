"""Writes up a determinant: by its formula, by cofactors or, for a large matrix, by row operations."""

from collections.abc import Callable

from workbook.exercise.steps import Chain, Link
from workbook.exercise.working import Working
from workbook.maths.elimination import eliminate
from workbook.maths.expr import Expr, Mark, Matrix, Name, Product, call, total
from workbook.maths.linear_equations import determinant
from workbook.maths.rounding import write_exact
from workbook.maths.values import Array, matrix
from workbook.topics.matrices.row_operations import product_of_pivots, show_row_operations
from workbook.topics.matrices.writing import columns_of, crosswise, fits_a_line, write_matrix

_LARGEST_EXPANDED = 4


def show_determinant(working: Working, subject: Expr, square: Array) -> None:
    steps, size, lead = working.steps, len(square.rows), call("det", subject)
    if size == 2:
        a, b, c, d = map(Name, "abcd")
        formula = Chain(call("det", Matrix(((a, b), (c, d)))), (Link("=", a * d - b * c),))
        steps.say("matrix.determinant-formula", formula=formula)
    if 1 < size <= _LARGEST_EXPANDED and fits_a_line(square):
        _expand(working, subject, square)
        return
    stages = list(eliminate(square))
    if size > 1 and all(map(fits_a_line, [square, *(stage.result for stage in stages)])):
        steps.say("matrix.determinant-by-rows", matrix=subject, R=Name("R").at(Name("i")), i=Name("i"))
        show_row_operations(working, square, stages)
        steps.say("matrix.determinant-pivots" if len(stages) == size else "matrix.determinant-no-pivot")
        if len(stages) == size:
            steps.show(product_of_pivots(working, subject, stages))
            return
    else:
        steps.say("matrix.determinant-too-long" if size > 1 else "matrix.determinant-single", matrix=subject)
    steps.show(working.claim(lead, write_exact(determinant(square))))


def _expand(working: Working, subject: Expr, square: Array) -> None:
    """Goes along the row or the column that has the most zeros."""
    size, lead, result = len(square.rows), call("det", subject), write_exact(determinant(square))
    if size == 2:
        working.steps.show(working.claim(lead, crosswise(square), result))
        return
    lines = [*square.rows, *columns_of(square)]
    best = max(range(len(lines)), key=lambda place: lines[place].count(0))
    is_column, line = divmod(best, size)
    terms = []
    for step, entry in enumerate(lines[best]):
        i, j = (step, line) if is_column else (line, step)
        if entry:
            minor = matrix(row[:j] + row[j + 1 :] for row in square.rows[:i] + square.rows[i + 1 :])
            terms.append(((i + j) % 2, write_exact(entry), minor))

    def expansion(write: Callable[[Array], Expr], mark: Mark) -> Expr:
        products = ((odd, Product((entry, write(minor)), mark)) for odd, entry, minor in terms)
        return total([-product if odd else product for odd, product in products] or [result])

    minors = expansion(lambda minor: call("det", write_matrix(minor)), "")
    along = working.phrase("matrix.column" if is_column else "matrix.row", number=line + 1)
    working.steps.say("matrix.cofactors", matrix=subject, along=along)
    sides = [expansion(crosswise, "×")] if size == 3 else []
    if size > 3:
        working.steps.show(working.claim(lead, minors))
        for *_, minor in terms:
            _expand(working, write_matrix(minor), minor)
        working.steps.say("matrix.minors-together")
    values = expansion(lambda minor: write_exact(determinant(minor)), "×")
    working.steps.show(working.claim(lead, *[minors] * (size == 3), *sides, values, result))
