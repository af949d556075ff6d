"""Reads the numbers in a student's earlier answer, so that a later part can go on from them."""

from fractions import Fraction

from workbook.judge.failures import Undecidable
from workbook.values import as_fraction
from workbook.working.kind import Attempt
from workbook.writeups.earlier_answers import numbers_in


def their_numbers(attempt: Attempt, part: int) -> list[Fraction] | None:
    """Returns the entries of their answer to `part`, row by row, or None if they gave no numbers."""
    answer = attempt.earlier[part] if part < len(attempt.earlier) else None
    try:
        return None if answer is None else list(map(as_fraction, numbers_in(answer))) or None
    except Undecidable:
        return None
