"""One variant of a sheet: what the renderers are given."""

from collections.abc import Mapping
from fractions import Fraction
from pathlib import Path
from string import ascii_lowercase
from typing import Literal

from msgspec import field

from workbook.exercise.markup import Markup
from workbook.exercise.steps import Solution
from workbook.frozen import Frozen

Document = Literal["sheet", "key"]


class Section(Frozen):
    """What is printed before an exercise, on the sheet and in the key."""

    title: str | None
    intro: Markup | None


class Exercise(Frozen, eq=False):
    """A verified exercise. `given` is in the form of a spec, and `title` is the instructor's own, if any."""

    number: int
    kind: str
    given: Mapping[str, object]
    solution: Solution
    # What each part is worth.
    part_points: tuple[Fraction, ...]
    title: str | None = None
    opens: Section | None = None
    # Room to work on the sheet, in centimetres. By default it suits the length of the working.
    space: float | None = None
    # Its `story`, `ask`, `hint` and `then`, in the form of a spec.
    shape: Mapping[str, object] = field(default_factory=dict)

    @property
    def points(self) -> Fraction:
        return sum(self.part_points, Fraction())

    @property
    def letters(self) -> list[str]:
        return letters_for(len(self.solution.parts))

    @property
    def labels(self) -> list[str]:
        return [f"{self.number}{letter}" for letter in self.letters]


class Setup(Frozen):
    """How every paper of a build looks. A file in `templates` takes the place of ours with the same name."""

    size: Literal["a4", "letter"] = "a4"
    course: str | None = None
    date: str | None = None
    instructions: Markup | None = None
    answers_only: bool = False
    templates: Path | None = None


class Paper(Frozen):
    title: str
    variant: str
    exercises: tuple[Exercise, ...]
    language: str = "en"
    student: str | None = None
    student_id: str | None = None
    setup: Setup = Setup()
    # Ties the answers that its form saves to this paper.
    seal: str = ""

    @property
    def points(self) -> Fraction:
        return sum((exercise.points for exercise in self.exercises), Fraction())


def letters_for(parts: int) -> list[str]:
    """The parts' letters: a to z, then aa. A lone part has none."""
    return [""] if parts == 1 else [_letters(index) for index in range(parts)]


def _letters(index: int) -> str:
    turns, last = divmod(index, len(ascii_lowercase))
    return (_letters(turns - 1) if turns else "") + ascii_lowercase[last]
