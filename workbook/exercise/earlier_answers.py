"""Turns a student's earlier answer into something that a method can go on from."""

from decimal import Decimal
from fractions import Fraction

from workbook.exercise.kind import Attempt
from workbook.exercise.steps import Answer
from workbook.maths.compute import compute
from workbook.maths.expr import Expr, variables_of
from workbook.maths.failures import Undecidable
from workbook.maths.rounding import write_exact
from workbook.maths.values import Scalar, as_fraction, entries_of


def formulas_in(answer: Answer) -> list[Expr]:
    """Returns the entries of an answer, row by row. A word has none."""
    if isinstance(answer, Expr):
        return [answer]
    if isinstance(answer, int | Fraction | Decimal):
        return [write_exact(Fraction(answer))]
    return [] if isinstance(answer, str) else [formula for item in answer for formula in formulas_in(item)]


def numbers_in(answer: Answer) -> tuple[Scalar, ...]:
    """Returns the values of an answer's entries, or raises Undecidable. A word or a formula in letters has none."""
    if isinstance(answer, Expr):
        return () if variables_of(answer) else tuple(entries_of(compute(answer)))
    if isinstance(answer, int | Fraction | Decimal):
        return (Fraction(answer),)
    return () if isinstance(answer, str) else tuple(number for item in answer for number in numbers_in(item))


def their_numbers(attempt: Attempt, part: int) -> list[Fraction] | None:
    """Returns the entries of their answer to `part`, row by row, or None if they gave no numbers."""
    answer = attempt.earlier[part] if part < len(attempt.earlier) else None
    try:
        return None if answer is None else list(map(as_fraction, numbers_in(answer))) or None
    except Undecidable:
        return None
