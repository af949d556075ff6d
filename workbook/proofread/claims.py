"""One equality in its setting, and what a rule can say about it."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TypeAlias

from workbook.expr import Expr, Name, Span
from workbook.proofread.cues import cue
from workbook.proofread.ledger import Ledger
from workbook.proofread.statements import Statement

# Works out a derivative, in order to suggest a cure. It is lent from above, so that nothing here loads SymPy.
Differentiate: TypeAlias = Callable[[Expr, Name], Expr | None]
_SENTENCE_END = re.compile(r"[.!?](?:\$|\\\])*\s|[。！？]|\n[ \t]*\n")
_HEADING = re.compile(r"\n#|\\(?:sub)*section")
_WORD = re.compile(r"(?<!\\)\b[A-Za-z]{2}|[一-鿿]")
_LONGEST_WORD = 30
_LONGEST_SENTENCE = 400
_LONGEST_EXAMPLE = 4000


@dataclass(frozen=True, slots=True)
class Setting:
    """A statement where it stands. `trees` are its sides, with None for one that cannot be read."""

    text: str
    statement: Statement
    trees: Sequence[Expr | None]
    ledger: Ledger
    upcoming: Sequence[Statement]
    differentiate: Differentiate | None

    @property
    def position(self) -> int:
        return self.statement.region.start

    @property
    def is_prose(self) -> bool:
        return self.statement.region.opens == self.statement.region.start

    def nearby_says(self, name: str, *, sentences: int = 2) -> bool:
        return bool(cue(name).search(self.nearby_text(sentences)))

    def nearby_text(self, sentences: int = 2) -> str:
        """Returns the statement's own sentence and, by default, the one on either side."""
        start, end = self.statement.span
        before = _SENTENCE_END.split(self.text[max(self.ledger.began, start - _LONGEST_SENTENCE) : start])
        after = _SENTENCE_END.split(_HEADING.split(self.text[start : end + _LONGEST_SENTENCE])[0])
        # The sentence of a display runs on across the blank lines round it.
        worded = (
            [part for part in before[:-1] if _WORD.search(part)],
            [part for part in after[1:] if _WORD.search(part)],
        )
        reach = sentences - 1 + (self.statement.region.display and sentences == 1)
        parts = [*worded[0][::-1][:reach], before[-1], after[0], *worded[1][:reach]]
        return " ".join(parts)

    def follows(self, name: str) -> bool:
        """Whether a cue is the last word before the formula."""
        opens = self.statement.region.opens
        before = self.text[max(0, opens - _LONGEST_WORD) : opens].rstrip(" ,:，：\n")
        is_first = not self.text[self.position : self.statement.span[0]].strip()
        return is_first and any(found.end() == len(before) for found in cue(name).finditer(before))

    def example_text(self) -> str:
        start, end = self.statement.span
        following = _HEADING.split(self.text[end : end + _LONGEST_SENTENCE])[0]
        return self.text[max(self.ledger.began, start - _LONGEST_EXAMPLE) : end] + following

    def example_says(self, name: str) -> bool:
        return bool(cue(name).search(self.example_text()))


@dataclass(frozen=True, slots=True)
class Claim:
    """Two sides of a chain, at places `first` and `second`. They are neighbours, except when blame is being placed."""

    setting: Setting
    first: int
    second: int
    left: Expr
    right: Expr
    # Read as ≈, whatever its sign.
    loosened: bool = False

    @property
    def is_rough(self) -> bool:
        return self.loosened or any(
            relation.text == "≈" for relation in self.setting.statement.relations[self.first : self.second]
        )

    @property
    def stands_alone(self) -> bool:
        return len(self.setting.trees) == 2


@dataclass(frozen=True, slots=True)
class Slip:
    rule: str
    span: Span
    expected: str
    message: str
    cause: str | None = None


@dataclass(frozen=True, slots=True)
class Holds:
    """`rounded` says that it holds only to the printed places."""

    rounded: bool = False


@dataclass(frozen=True, slots=True)
class Silent:
    reason: str


@dataclass(frozen=True)
class Fails:
    """`explain` says what is wrong. A failure with a `doubt` counts only with more evidence.

    Both may search for a repair, so neither is worked out until it is needed.
    """

    explain: Callable[[], Slip]
    find_doubt: Callable[[], str]

    @cached_property
    def doubt(self) -> str:
        return self.find_doubt()


Outcome: TypeAlias = Holds | Silent | Fails
