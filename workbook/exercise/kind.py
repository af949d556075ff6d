"""A kind of exercise: its keys, how it draws, and how it is worked."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from random import Random
from typing import Generic, TypeVar

from workbook.errors import InputError
from workbook.exercise.keys import left_out, read_keys
from workbook.exercise.readers import with_whole_words
from workbook.exercise.settings import Settings
from workbook.exercise.steps import Answer, Solution
from workbook.exercise.verify import verify
from workbook.exercise.working import Working
from workbook.frozen import Frozen

Keys = TypeVar("Keys")
Answers = Mapping[str, Answer]
_ATTEMPTS = 3000


def _as_asked(asked: Keys) -> Keys:
    return asked


class Attempt(Frozen):
    """How a student may have come to the part at index `part`.

    `earlier` has their own answer to each part before it, shaped like the key's, or None where they gave none.
    Without an earlier answer the method goes on from its own result, with the same `mistake` if there is one.
    """

    part: int
    earlier: Sequence[Answer | None]
    settings: Settings
    mistake: str | None = None


def _any_draw(asked: object, given: object, decimals: int) -> bool:
    return True


def _no_rework(given: object, attempt: Attempt) -> None:
    return None


@dataclass(frozen=True, kw_only=True)
class Kind(Generic[Keys]):
    """`keys` is a frozen dataclass of `key` fields, and `example` is TOML to paste under `kind = …`.

    `settle` fills the defaults that follow from other keys and raises InputError where keys disagree. It runs
    before a draw, when keys may still be DRAWN, and again after. `draw` fills what is left out, or returns None to
    reject its own attempt. It uses no randomness but `random`, and the order of no set. `prefers` is given
    the keys as asked, a draw and the decimal places. The draws that it likes are used first, while they last.
    `caution` returns a note for the instructor on keys that are valid, but probably not what was meant.

    `rework` returns the answer that an attempt comes to, with no write-up. It returns None where the mistake has no
    place in that part, or where an earlier answer makes the part impossible or trivial. Each of `mistakes` is worded
    by the phrase `mistakes.<name>`.

    A kind that `carries` goes on from rounded values in the `carried` mode, so its answers depend on the mode.
    One that `only_shuffles` has few draws by nature. `space` is its room on a sheet, if not one to suit its working.
    `wording` names the keys that hold the instructor's own words, which never steer a draw.
    """

    name: str
    summary: str
    example: str
    keys: type[Keys]
    draw: Callable[[Keys, Random], Keys | None]
    work: Callable[[Keys, Working], Answers]
    settle: Callable[[Keys], Keys] = _as_asked
    prefers: Callable[[Keys, Keys, int], bool] = _any_draw
    caution: Callable[[Keys], str | None] = lambda _: None
    rework: Callable[[Keys, Attempt], Answer | None] = _no_rework
    mistakes: tuple[str, ...] = ()
    carries: bool = False
    only_shuffles: bool = False
    space: float | None = None
    wording: tuple[str, ...] = ()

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
        working = Working(self.name, settings)
        solution = working.finish(self.work(given, working))
        verify(solution)
        return solution
