"""How the class did: each part's verdicts, and the commonest mistakes."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence

from workbook.building.output.responses_file import in_label_order
from workbook.frozen import Frozen
from workbook.marking.marks import MarkedStudent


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
