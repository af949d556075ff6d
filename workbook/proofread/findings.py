"""What the checker says about a document. Lines, columns and cells count from 1."""

from dataclasses import dataclass

from workbook.frozen import Frozen

RULES = (
    "wrong-result",
    "wrong-operand",
    "wrong-derivative",
    "wrong-identity",
    "wrong-algebra",
    "wrong-integral",
    "wrong-row-operation",
    "wrong-solution",
    "wrong-inequality",
    "wrong-cell",
    "wrong-replay",
    "other-convention",
)
# The reason of an equality that claims nothing.
DEFINITION = "it defines a name"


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


@dataclass(frozen=True, slots=True)
class Unchecked:
    """An equality that was not decided, placed at its sign."""

    line: int
    column: int
    text: str
    reason: str
    cell: int | None = None


class Proofread(Frozen):
    findings: tuple[Finding, ...] = ()
    checked: int = 0
    unchecked: tuple[Unchecked, ...] = ()
