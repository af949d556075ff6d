"""Draws and writes a linear system, its row operations, and what its reduced form says about its solutions."""

from collections.abc import Sequence
from fractions import Fraction
from random import Random

from workbook.exercise.grids import Rows
from workbook.exercise.steps import Link, listing
from workbook.exercise.working import Working
from workbook.maths.elimination import Stage, null_space
from workbook.maths.expr import Expr, Matrix, Name, Product, as_expr, total
from workbook.maths.polynomials import combination
from workbook.maths.rounding import write_each, write_exact, write_fraction
from workbook.maths.values import Array, column
from workbook.topics.matrices.draws import draw_invertible
from workbook.topics.matrices.writing import row_by_column, write_matrix

A, B, X = map(Name, "Abx")
COUNTS = ("one", "none", "many")
ROW_MISTAKES = _KEPT, _SIGN, _UNDIVIDED = "right-side-kept", "right-side-sign", "right-side-undivided"


def draw_system(size: int, random: Random, *, singular: bool) -> Rows:
    """Draws coefficients that stay whole as they are reduced, with a pivot that is not 1."""
    rows = [list(map(Fraction, row)) for row in draw_invertible(size, random)]
    place, factor = random.randrange(size - singular), random.choice((2, 3))
    rows[place] = [factor * entry for entry in rows[place]]
    if singular:
        multiples = random.choices((-2, -1, 1, 2), k=size - 1)
        rows[-1] = [sum((m * rows[i][j] for i, m in enumerate(multiples)), Fraction()) for j in range(size)]
    return tuple(map(tuple, rows))


def stage_formula(stage: Stage, before: Array, mistake: str | None = None) -> Expr:
    """Writes the matrix after a stage, with the arithmetic that takes its right side on from `before`."""
    right = [row[-1] for row in before.rows]
    right[stage.row], right[stage.found] = right[stage.found], right[stage.row]
    cells, lead = list(map(write_fraction, right)), right[stage.row]
    if stage.pivot != 1 and mistake != _UNDIVIDED:
        cells[stage.row] = Product((write_fraction(1 / Fraction(stage.pivot)), cells[stage.row]), "×")
        lead = Fraction(lead) / stage.pivot
    for row, multiple in () if mistake == _KEPT else stage.multiples:
        term = Product((write_fraction(abs(multiple)), write_fraction(lead)), "×")
        cells[row] = cells[row] - term if (multiple > 0) != (mistake == _SIGN) else cells[row] + term
    rows = ((*map(write_fraction, row[:-1]), cell) for row, cell in zip(stage.result.rows, cells, strict=True))
    return Matrix(tuple(rows), before.shape[1] - 1)


def count_solutions(start: Array, stages: Sequence[Stage]) -> str:
    """Returns one of `COUNTS`, for an augmented matrix and its reduction."""
    if any(row[-1] for row in (stages[-1].result if stages else start).rows[len(stages) :]):
        return "none"
    return "many" if len(stages) < start.shape[1] - 1 else "one"


def ask_equations(working: Working, start: Array) -> None:
    working.question.close()
    unknowns = [X.at(place) for place in range(1, start.shape[1])]
    for *coefficients, right in start.rows:
        working.question.show(working.notation(combination(coefficients, unknowns), "=", write_exact(right)))


def show_solutions(working: Working, a: Array, reduced: Array, stages: Sequence[Stage]) -> None:
    """Reads the solutions off, and puts them back into Ax. `A` and `b` must be in the working's scope."""
    steps, right, unknowns = working.steps, [row[-1] for row in reduced.rows], a.shape[1]
    if row := next((i + 1 for i in range(len(stages), len(right)) if right[i]), None):
        steps.say("none", row=row, clash=working.claim(as_expr(0), Link("≠", write_fraction(right[row - 1]))))
        return
    pivots = {stage.column: right[stage.row] for stage in stages}
    point = column(pivots.get(j, 0) for j in range(unknowns))
    if not (free := null_space(stages, unknowns)):
        steps.say("one")
        steps.show(working.define(X, write_matrix(point)))
        steps.say("check")
        steps.show(working.claim(A * X, row_by_column(a, point), B))
        return
    letters = [Name("t").at(k + 1) for k in range(len(free))] if len(free) > 1 else [Name("t")]
    terms = [t * write_each(column(v), write_fraction) for t, v in zip(letters, free.values(), strict=True)]
    steps.say("many", free=listing(X.at(j + 1) for j in free), letters=listing(letters))
    steps.show(working.define(X, total([write_matrix(point), *terms])))
    steps.say("every", check=working.claim(A * X, B))
