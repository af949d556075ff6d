"""Matrices as keys hold them, drawn, or written entry by entry. Places count from 0, and are printed from 1."""

from collections.abc import Callable, Iterable, Sequence
from fractions import Fraction
from itertools import product
from random import Random
from typing import TypeAlias

from workbook.exercise.lines import Line
from workbook.maths.expr import Expr, Matrix, Name
from workbook.maths.values import Exact

Rows: TypeAlias = tuple[tuple[Fraction, ...], ...]


def as_rows(rows: Iterable[Iterable[int | Fraction]]) -> Rows:
    return tuple(tuple(map(Fraction, row)) for row in rows)


def shape_of(rows: Rows) -> tuple[int, int]:
    return len(rows), len(rows[0])


def drawn_rows(random: Random, choices: Sequence[Exact], rows: int, columns: int) -> Rows:
    return tuple(tuple(map(Fraction, random.choices(choices, k=columns))) for _ in range(rows))


def entry(name: Name, row: int, column: int) -> Name:
    return name.at(row + 1, column + 1)


def grid(rows: int, columns: int, formula: Callable[[int, int], Expr]) -> Matrix:
    return Matrix(tuple(tuple(formula(i, j) for j in range(columns)) for i in range(rows)))


def gathered(name: Name, rows: int, columns: int, answer: str) -> Line:
    """Asks for the matrix whose entries earlier lines gave. Later lines take their entries from the answer."""
    entries = {one: one for one in (entry(name, i, j) for i, j in product(range(rows), range(columns)))}
    formula = grid(rows, columns, lambda i, j: entry(name, i, j))
    return Line(name, formula, answer=answer, entries=entries, numbered=False)
