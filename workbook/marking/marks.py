"""The results of marking: a verdict on each part of each paper, and how the class did."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from typing import Literal

from workbook.answers.grid import Grid
from workbook.building.output.responses_file import in_label_order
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
        return sum((part.points for part in self.parts), Fraction())

    @cached_property
    def total(self) -> Fraction:
        return sum((part.worth for part in self.parts), Fraction())


class PartSummary(Frozen):
    """`counts` has the number of students with each verdict."""

    label: str
    counts: Mapping[str, int]

    @property
    def share_right(self) -> float:
        return self.counts["right"] / sum(self.counts.values())


class CommonMistake(Frozen):
    mistake: str
    note: str
    students: int
    labels: tuple[str, ...]


def part_summaries(students: Sequence[MarkedStudent]) -> list[PartSummary]:
    counts: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for student in students:
        for part in student.parts:
            counts[part.label][part.verdict] += 1
    return [PartSummary(label, counts[label]) for label in in_label_order(counts)]


def common_mistakes(students: Sequence[MarkedStudent]) -> list[CommonMistake]:
    """Returns the commonest first. A student who repeats a mistake counts once."""
    seen = defaultdict(list)
    for place, student in enumerate(students):
        for part in student.parts:
            if part.mistake and part.note:
                seen[part.mistake, part.note].append((place, part.label))
    mistakes = [
        CommonMistake(*named, len({place for place, _ in cases}), tuple(in_label_order(label for _, label in cases)))
        for named, cases in seen.items()
    ]
    return sorted(mistakes, key=lambda mistake: (-mistake.students, mistake.mistake))
