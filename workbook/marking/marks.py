"""What marking comes to: a verdict on each part of each student's paper."""

from dataclasses import dataclass
from fractions import Fraction
from typing import Literal

Verdict = Literal["right", "carried", "wrong", "blank", "unreadable"]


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


@dataclass(frozen=True, slots=True)
class MarkedStudent:
    """One row of the responses. `row` is its number in the spreadsheet."""

    variant: str
    student: str | None
    student_id: str | None
    row: int
    parts: tuple[MarkedPart, ...]

    @property
    def score(self) -> Fraction:
        return sum((part.points for part in self.parts), Fraction())

    @property
    def total(self) -> Fraction:
        return sum((part.worth for part in self.parts), Fraction())
