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
from workbook.frozen import Frozen, replace
from workbook.maths.rounding import round_to

Verdict = Literal["right", "carried", "partial", "wrong", "blank", "unreadable", "open"]


class Outcome(Frozen):
    """`grid` is what later parts go on from, and is None where the key's own answer serves or nothing can.

    A `partial` answer earns `share` of the points, or `carried_share` if errors may be carried.
    """

    verdict: Verdict
    note: Phrase | None = None
    mistake: str | None = None
    grid: Grid | None = None
    share: Fraction = Fraction()
    carried_share: Fraction = Fraction()


class HandMark(Frozen):
    """What a person gave to `response`, in this `row` of their table. There may be a comment and no points."""

    points: Fraction | None
    comment: str
    response: str
    row: int = 0


@dataclass(frozen=True, slots=True)
class MarkedPart:
    """`points` are earned out of `worth`. `note` is in the sheet's language, and words the known `mistake`, if any.

    An open part's `guidance` is its model answer, and then the lines of its rubric. An unreadable choice has
    its right letters there, and then its options.
    Points that a person gave are `by_hand`. If the response has changed since, `marked_for` is the one that they saw.
    """

    label: str
    verdict: Verdict
    points: Fraction
    worth: Fraction
    response: str
    answer: str
    note: str | None = None
    mistake: str | None = None
    guidance: tuple[str, ...] = ()
    comment: str = ""
    by_hand: bool = False
    marked_for: str | None = None

    @property
    def waits(self) -> bool:
        return self.verdict in ("open", "unreadable")

    def with_mark(self, mark: HandMark | None) -> "MarkedPart":
        if mark is None or mark.points is None:
            return replace(self, comment=mark.comment) if mark else self
        verdict: Verdict = "right" if mark.points == self.worth else "partial" if mark.points else "wrong"
        # The machine's note would contradict a person who disagrees with it.
        part = self if verdict == self.verdict else replace(self, verdict=verdict, note=None, mistake=None)
        seen = None if mark.response == self.response else mark.response
        return replace(part, points=mark.points, comment=mark.comment, by_hand=True, marked_for=seen)


@dataclass(frozen=True)
class MarkedStudent:
    """One row of the responses. `row` is its number in the spreadsheet, and `edition` that of the paper."""

    variant: str
    student: str | None
    student_id: str | None
    row: int
    parts: tuple[MarkedPart, ...]
    edition: int | None = None
    email: str | None = None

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


def plain_number(points: Fraction) -> int | float:
    return points.numerator if points.denominator == 1 else float(round_to(points, 4))


def shortened(text: str, most: int) -> str:
    return text if len(text) <= most else text[:most] + "…"
