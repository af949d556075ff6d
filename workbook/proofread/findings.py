"""What the checker says about a document. Lines, columns and cells count from 1."""

from dataclasses import dataclass, field
from typing import NamedTuple

from workbook.frozen import Frozen
from workbook.maths.expr import Span

RULES = {
    "wrong-result": "A calculation does not give the value that is printed.",
    "wrong-operand": "A number that goes into a calculation is not the one that gives its result.",
    "wrong-derivative": "A derivative or gradient is not what is written.",
    "wrong-integral": "An integral is not what is written.",
    "wrong-identity": "A law of matrix algebra does not hold.",
    "wrong-algebra": "A step changes the value of a formula.",
    "wrong-solution": "A step or a solution does not follow from its equation.",
    "wrong-row-operation": "A row or column operation does not give the matrix that is printed.",
    "wrong-inequality": "Two numbers are not in the order that is claimed.",
    "wrong-cell": "A cell of a table is not what its heading makes it.",
    "wrong-replay": "A printed value is not what the exercise gives.",
    "other-convention": "The printed values follow a convention that the spec does not state.",
}
# The reason of an equality that claims nothing.
DEFINITION = "it defines a name"
# Left, bottom, right and top on the page of a PDF, in points.
Box = tuple[float, float, float, float]


class Spot(NamedTuple):
    """Where a translation's text from `start` on is in the original: at a `line`, or else a `place` in words."""

    start: int
    line: int = 0
    place: str = ""
    page: int | None = None
    slide: int | None = None


class Origin(NamedTuple):
    """Where the text gave a name the meaning that a finding rests on."""

    name: str
    line: int
    cell: int | None = None
    place: str = ""


class Excerpt(NamedTuple):
    """The text round a slip, with the book's macros written out, and the span of it that is at fault."""

    text: str
    fault: Span


@dataclass(frozen=True, slots=True)
class Finding:
    """`written` is the text at fault and `expected` is what belongs there. `source` is its whole line."""

    line: int
    column: int
    rule: str
    written: str
    expected: str
    message: str
    cause: str | None = None
    source: str = ""
    cell: int | None = None
    # The formula up to the fault, by which a baseline knows the slip wherever it moves.
    formula: str = ""
    rests_on: tuple[Origin, ...] = ()
    # The whole formula, in which a baseline's entry is looked for if the blame has moved.
    statement: str = field(default="", repr=False, compare=False)
    excerpt: Excerpt | None = field(default=None, repr=False, compare=False)
    # In a translated document, `source` and `column` are the translation's, and `start` is the fault's offset in it.
    spot: Spot | None = None
    # In a PDF, where the signs of the fault are printed, and those of its whole line or chain.
    boxes: tuple[Box, ...] = field(default=(), repr=False, compare=False)
    context: tuple[Box, ...] = field(default=(), repr=False, compare=False)

    @property
    def has_cure(self) -> bool:
        """Whether `expected` belongs in the place of `written`. It does not where two sides merely differ."""
        return self.rule == "wrong-inequality" or not any(sign in self.written for sign in ("=", "≈", "approx"))


@dataclass(frozen=True, slots=True)
class Unchecked:
    """An equality that was not decided, placed at its sign."""

    line: int
    column: int
    text: str
    reason: str
    cell: int | None = None
    spot: Spot | None = None

    @property
    def is_definition(self) -> bool:
        return self.reason == DEFINITION


class Proofread(Frozen):
    findings: tuple[Finding, ...] = ()
    checked: int = 0
    unchecked: tuple[Unchecked, ...] = ()
