"""One equality in its context, and what a rule can say about it."""

from collections.abc import Callable
from functools import cached_property
from typing import NamedTuple, TypeAlias

from workbook.maths.expr import Expr, Name, Span
from workbook.maths.scope import Meaning
from workbook.proofread.context import Context
from workbook.proofread.names.roles import defined_by


class Claim(NamedTuple):
    """Two sides of a chain, at places `first` and `second`. They are neighbours, or one apart to place the blame."""

    context: Context
    first: int
    second: int
    left: Expr
    right: Expr
    # Read as ≈, whatever its sign.
    loosened: bool = False

    @property
    def sides(self) -> tuple[Expr, Expr]:
        return self.left, self.right

    @property
    def nodes(self) -> list[Expr]:
        return [*self.left.walk(), *self.right.walk()]

    @property
    def is_definition(self) -> bool:
        return self.first == 0 and bool(defined_by(self.left, self.context.ledger))

    @property
    def is_rough(self) -> bool:
        signs = self.context.statement.relations
        return self.loosened or "≈" in (signs[self.first].text, signs[self.second - 1].text)

    @property
    def stands_alone(self) -> bool:
        return len(self.context.trees) == 2


class Mend(NamedTuple):
    """A side as it is and as it should be. If it defines a `name`, that should have this `meaning`."""

    side: Expr
    mended: Expr
    name: Name | None = None
    meaning: Meaning = None


class Slip(NamedTuple):
    rule: str
    span: Span
    expected: str
    message: str
    cause: str | None = None
    # Only the chain that the slip is in sees this.
    mend: Mend | None = None
    blames_nothing: bool = False


class Holds(NamedTuple):
    """`rounded` says that it holds only to the printed places.

    `assuming` is what was taken from the prose to make it hold. Prose can be misread, so it counts as not checked.
    """

    rounded: bool = False
    assuming: str = ""


class Undecided(NamedTuple):
    reason: str


class Doubt(NamedTuple):
    """What was not decided: the `place` to point at, and the text round it to quote."""

    place: Span
    quote: Span
    reason: str


class Tally:
    """What was found in a passage or a table. Each slip comes with the place where its statement starts."""

    def __init__(self) -> None:
        self.slips: list[tuple[Slip, int]] = []
        self.doubts: list[Doubt] = []
        self.checked = 0
        # The remembered names that a slip rests on, each with the place where it was set.
        self.rests_on: dict[Slip, list[tuple[str, int]]] = {}
        # The operations that the text defines anew, and those in the statements that have a slip.
        self.redefined: set[str] = set()
        self.faulted: set[str | None] = set()


class Fails:
    """`explain` says what is wrong. A failure with a `doubt` counts only with more evidence.

    Both may search for a repair, so neither is worked out until it is needed.
    """

    def __init__(self, explain: Callable[[], Slip], find_doubt: Callable[[], str]) -> None:
        self.explain, self._find_doubt = explain, find_doubt

    @cached_property
    def doubt(self) -> str:
        return self._find_doubt()


Outcome: TypeAlias = Holds | Undecided | Fails
