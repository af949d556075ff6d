"""What marking comes to: a verdict on each part of each student's paper."""

from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from math import lcm
from typing import Literal

from workbook.answers.grid import Grid
from workbook.exercise.steps import Phrase
from workbook.frozen import Frozen

Verdict = Literal["right", "carried", "wrong", "blank", "unreadable"]


class Outcome(Frozen):
    """`grid` is what later parts go on from, and is None where the key's own answer serves or nothing can."""

    verdict: Verdict
    note: Phrase | None = None
    mistake: str | None = None
    grid: Grid | None = None


@dataclass(frozen=True, slots=True)
class MarkedPart:
    """`points` are earned out of `worth`. `note` is in the sheet's language, and words the known `mistake`, if any."""

    label: str
    verdict: Verdict
    points: Fraction
    worth: Fraction
    response: str
    answer: str
    note: str | None = None
    mistake: str | None = None


@dataclass(frozen=True)
class MarkedStudent:
    """One row of the responses. `row` is its number in the spreadsheet."""

    variant: str
    student: str | None
    student_id: str | None
    row: int
    parts: tuple[MarkedPart, ...]

    @cached_property
    def score(self) -> Fraction:
        return _sum([part.points for part in self.parts])

    @cached_property
    def total(self) -> Fraction:
        return _sum([part.worth for part in self.parts])


def _sum(points: list[Fraction]) -> Fraction:
    """Adding fractions one by one would take longer than the rest of a report."""
    common = lcm(*(share.denominator for share in points))
    return Fraction(sum(share.numerator * common // share.denominator for share in points), common)
