"""A kind of exercise: its keys, how it draws, and how it is worked."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from random import Random
from typing import Any, Generic, TypeVar

from workbook.errors import InputError
from workbook.exercise import attempts
from workbook.exercise.attempts import Attempt
from workbook.exercise.calculation import Result, Run, answers_of
from workbook.exercise.keys import left_out, read_keys
from workbook.exercise.lines import Answers, Found, Lines
from workbook.exercise.readers import with_whole_words
from workbook.exercise.settings import Settings
from workbook.exercise.steps import Answer, Phrase, Solution
from workbook.exercise.verify import verify
from workbook.exercise.worked_lines import WorkedLines
from workbook.exercise.working import Working
from workbook.frozen import Frozen
from workbook.maths.failures import Undecidable

Keys = TypeVar("Keys")
_ATTEMPTS = 3000


class Convention(Frozen):
    """The answers of a book that works another way. `how` ends the sentence "the whole table is right …".

    `setting` is the key's value, where a key selects that way.
    """

    how: str
    answers: Answers
    setting: str | None = None


def _no_value(given: object, error: Undecidable) -> str:
    return f"a line of the working has no value: {error}. Give other numbers."


@dataclass(frozen=True, kw_only=True)
class Kind(Generic[Keys]):
    """The first seven fields are all that a kind needs."""

    name: str
    summary: str
    # TOML to paste under `kind = …`.
    example: str
    # A frozen dataclass of `key` fields.
    keys: type[Keys]
    # Fills what is left out, or returns None to try again. It uses no other randomness, and the order of no set.
    draw: Callable[[Keys, Random], Keys | None]
    # States the maths, once, as lines.
    calculate: Callable[[Keys, Settings], Lines]
    # Words the question, and lays the lines out in the key.
    write: Callable[[Keys, Working, WorkedLines], None]

    # The mistakes that the lines name, each worded by the phrase `mistakes.<name>`.
    mistakes: tuple[str, ...] = ()
    # Those that the instructor wrote into the keys, each with its wording.
    own_mistakes: Callable[[Keys], Mapping[str, Phrase]] = lambda _: {}
    # Whether it goes on from rounded values in the `carried` mode. If not, it rounds only its answers.
    carries: bool = False
    # Fills the defaults that follow from other keys, and raises InputError where keys disagree.
    # It runs before a draw, when keys may still be DRAWN, and again after.
    settle: Callable[[Keys], Keys] = lambda asked: asked
    # Given the keys as asked, a draw and the decimal places, picks the draws to use first.
    prefers: Callable[[Keys, Keys, int], bool] = lambda _asked, _given, _decimals: True
    # Where draws differ in the work that they take: what decides it, such as the operation. A whole class shares it.
    workload: Callable[[Keys], Hashable] | None = None
    # A note for the instructor on keys that are valid, but probably not what was meant.
    caution: Callable[[Keys], str | None] = lambda _: None
    # The error for keys that leave a line without a value.
    no_value: Callable[[Keys, Undecidable], str] = _no_value
    # Whether it has few draws by nature.
    only_shuffles: bool = False
    # Its room on a sheet, if not one to suit its working.
    space: float | None = None
    # The keys that hold the instructor's own words, which never steer a draw.
    wording: tuple[str, ...] = ()

    # Fills in keys so that the working has several lines to hide a slip among.
    for_a_slip: Callable[[Keys, Random], Keys] | None = None
    # Whether students use a computer, so that there are no such lines.
    by_computer: bool = False
    # The other ways of working that replay tries on a book's table.
    conventions: Callable[[Keys, Settings], Iterable[Convention]] = lambda _given, _settings: ()
    # For an answer with a row for each step, the row that a book may print before the first.
    start_rows: Callable[[Keys], Answers] = lambda _: {}
    # For marking one of very many parts: an earlier part, and the lines from there on, which need no answer before it.
    shortcut: Callable[[Keys, Settings, int], tuple[int, Lines] | None] = lambda _given, _settings, _part: None

    # Not for a kind to set: what writes it up once an instructor has shaped it.
    reshaped: Callable[[Keys, Settings], Solution] | None = None

    @property
    def can_hide_a_slip(self) -> bool:
        return bool(self.mistakes) and not self.by_computer

    def mistakes_of(self, keys: Keys) -> dict[str, Phrase]:
        """Returns the wording of each mistake that one exercise knows. The instructor's own come first."""
        return {**self.own_mistakes(keys), **{name: Phrase(f"mistakes.{name}") for name in self.mistakes}}

    def wording_of(self, given: Mapping[str, Any]) -> tuple[str, ...]:
        """Returns `wording` for one exercise, which may hold an exercise of another kind."""
        return self.wording

    def read(self, table: Mapping[str, object], also: tuple[str, ...] = ()) -> Keys:
        return self.settle(read_keys(self.keys, with_whole_words(table), also))

    def complete(self, asked: Keys, random: Random) -> Keys:
        """Returns keys with nothing left out."""
        if not left_out(asked):
            return asked
        for _ in range(_ATTEMPTS):
            if (given := self.draw(asked, random)) is not None:
                return self.settle(given)
        wanted = ", ".join(f"`{name}`" for name in left_out(asked))
        raise InputError(f"no draw suits the keys that are given. Give {wanted} too, or fix fewer keys.")

    def solve(self, given: Keys, settings: Settings) -> Solution:
        """Works the exercise, and raises VerificationError unless the judge confirms every line."""
        verify(solution := self.unverified(given, settings))
        return solution

    def unverified(self, given: Keys, settings: Settings) -> Solution:
        return self.reshaped(given, settings) if self.reshaped else self.worked(given, settings)[0]

    def worked(self, given: Keys, settings: Settings) -> tuple[Solution, Sequence[Result]]:
        """Returns the kind's own write-up, with the results behind it."""
        working = Working(self.name, settings)
        run = self.run(given, settings)
        try:
            lines = WorkedLines(working, list(run))
        except Undecidable as error:
            raise InputError(self.no_value(given, error)) from None
        self.write(given, working, lines)
        checks = lines.finish()
        return working.finish(answers_of(lines.results, run.returned or {}), checks), lines.results

    def run(
        self,
        given: Keys,
        settings: Settings,
        mistake: str | None = None,
        *,
        in_full: bool | Callable[[Found], bool] = False,
    ) -> Run:
        places = settings.carried_places if self.carries else None
        return Run(self.calculate(given, settings), places, mistake, in_full=in_full)

    def rework(self, given: Keys, attempt: Attempt) -> Answer | None:
        """Returns the answer that an attempt comes to, with no write-up, or None if nothing follows from it."""
        if short := self.shortcut(given, attempt.settings, attempt.part):
            first, lines = short
            places = attempt.settings.carried_places if self.carries else None
            with suppress(Undecidable):
                return attempts.rework_briefly(Run(lines, places, attempt.mistake), first, attempt)
        return attempts.rework(lambda mistake: self.run(given, attempt.settings, mistake), given, attempt)
