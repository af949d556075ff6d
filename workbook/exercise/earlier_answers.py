"""Turns a student's earlier answer into something that a method can go on from."""

from decimal import Decimal
from fractions import Fraction

from workbook.exercise.steps import Answer
from workbook.maths.expr import Expr
from workbook.maths.rounding import write_exact


def formulas_in(answer: Answer) -> list[Expr]:
    """Returns the entries of an answer, row by row. A word has none."""
    if isinstance(answer, Expr):
        return [answer]
    if isinstance(answer, int | Fraction | Decimal):
        return [write_exact(Fraction(answer))]
    return [] if isinstance(answer, str) else [formula for item in answer for formula in formulas_in(item)]
