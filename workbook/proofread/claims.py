"""One equality in its setting, and what a rule can say about it."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TypeAlias

from workbook.expr import Expr, Name, Span
from workbook.proofread.cues import cue
from workbook.proofread.ledger import Ledger
from workbook.proofread.statements import Statement

# Works out a derivative, in order to suggest a cure. It is lent from above, so that nothing here loads SymPy.
Differentiate: TypeAlias = Callable[[Expr, Name], Expr | None]
_SENTENCE_END = re.compile(r"[.!?](?:\$|\\\])*\s|[。！？]|\n[ \t]*\n")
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

    def sentence_says(self, name: str) -> bool:
        start, end = self.statement.span
        before = self.text[max(0, start - _LONGEST_SENTENCE) : start]
        after = self.text[end : end + _LONGEST_SENTENCE]
        return bool(cue(name).search(f"{_SENTENCE_END.split(before)[-1]} {_SENTENCE_END.split(after)[0]}"))

    def example_says(self, name: str) -> bool:
        end = self.statement.span[1]
        return bool(
            cue(name).search(self.text, max(self.ledger.began, end - _LONGEST_EXAMPLE), end + _LONGEST_SENTENCE)
        )


@dataclass(frozen=True, slots=True)
class Claim:
    """Two sides of a chain, at places `first` and `second`. They are neighbours, except when blame is being placed."""

    setting: Setting
    first: int
    second: int
    left: Expr
    right: Expr

    @property
    def is_rough(self) -> bool:
        return any(relation.text == "≈" for relation in self.setting.statement.relations[self.first : self.second])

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


@dataclass(frozen=True, slots=True)
class Fails:
    """`explain` says what is wrong. A failure with a `doubt` counts only with more evidence."""

    explain: Callable[[], Slip]
    doubt: str = ""


Outcome: TypeAlias = Holds | Silent | Fails
