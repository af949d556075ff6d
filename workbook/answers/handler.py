"""What every type of answer must do."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Sequence
from fractions import Fraction
from typing import TYPE_CHECKING, Generic, TypeVar

from workbook.answers.grid import Grid, grid_of
from workbook.exercise.answer_types import Answer, AnswerType
from workbook.exercise.steps import Chain, Inline
from workbook.frozen import Frozen
from workbook.maths.notation.plain import to_plain
from workbook.maths.scope import Scope
from workbook.render.phrasebook import Phrasebook
from workbook.render.text.plain_line import plain_line

if TYPE_CHECKING:
    from workbook.answers.quiz.gaps import Gaps, InQuiz

T = TypeVar("T", bound=AnswerType)


class Asked(Frozen):
    """The part that a response answers. `scope` gives what its formula's names stand for, and may solve the exercise.

    `words` are the names that are not products of letters, and `known` is all that a response may name.
    """

    key: Grid
    words: frozenset[str]
    known: Callable[[], frozenset[str]]
    places: int
    keeps_small: bool
    scope: Callable[[], Scope]


class Reading(Frozen):
    """`doubt` is why another reading may have been meant, in which case this one must not be called wrong."""

    grid: Grid
    doubt: str | None = None
    # The formula was solved for here, so its form is not the student's.
    rearranged: bool = False
    # What else the student may have meant. It is worked out only for a response that would be wrong.
    rivals: Callable[[], Iterable[Grid]] = tuple


class Unreadable(Exception):
    """A person must look at this response. `reason` is the last word of its phrase."""

    def __init__(self, reason: str = "unreadable") -> None:
        self.reason = reason


class Handler(ABC, Generic[T]):
    """Prints, reads, marks and asks for the answers of one type."""

    def __init__(self, answer_type: T) -> None:
        self.type = answer_type

    def write(self, answer: Answer) -> str:
        """Returns the answer as answers.json stores it, which a student could also fill in."""
        return str(answer)

    def for_markers(self, statement: Inline, book: Phrasebook) -> str:
        """Returns the answer as the key prints it, but in plain text."""
        if isinstance(statement, Chain) and statement.links and statement.links[-1].relation in ("=", "≈"):
            return to_plain(statement.sides[-1])
        return plain_line(book.line(statement))

    def read_key(self, text: str, words: frozenset[str]) -> Grid:
        """Reads back what `write` wrote."""
        return grid_of(text)

    @abstractmethod
    def read(self, cell: str, asked: Asked) -> Reading:
        """Reads a response, or raises Unreadable."""

    def worked_out(self, reading: Reading, asked: Asked) -> Grid | None:
        """Returns what is to be compared with the key, or None if the response leaves work undone."""
        return reading.grid

    def fits(self, grid: Grid, key: Grid) -> bool:
        return grid.fits(key)

    def completed(self, grid: Grid, key: Grid) -> Grid:
        """Returns a response that does not fit the key in the form that a known mistake would give it."""
        return grid

    def agrees(self, grid: Grid, answers: Sequence[Grid], asked: Asked, slack: Sequence[Fraction] = ()) -> bool:
        """Whether a response is one of `answers`, which differ by rounding mode. `slack` widens each tolerance."""
        return any(grid.entries == answer.entries for answer in answers)

    def repeats(self, grid: Grid, earlier: Iterable[Grid], asked: Asked) -> bool:
        """Whether a response that agrees adds nothing to those that earned the earlier parts of this very type."""
        return False

    def share(self, grid: Grid, answers: Sequence[Grid], asked: Asked, slack: Sequence[Fraction] = ()) -> Fraction:
        """Returns the share of the points for a response that fits the key, but does not agree with `answers`."""
        return Fraction()

    def turns_on_domain(self, grid: Grid, key: Grid, *, is_right: bool) -> bool:
        """Whether the verdict depends on where the answer is meant to hold, which is for a person to say."""
        return False

    def in_gaps(self, answer: Answer) -> Grid:
        """Returns what a student with this answer would put in a quiz's gaps."""
        return grid_of(answer)

    @abstractmethod
    def gaps(self, answers: Sequence[Answer], quiz: InQuiz) -> Gaps:
        """Returns a quiz's gaps for `answers`, which differ by rounding mode. Raises Unaskable if there are none."""
