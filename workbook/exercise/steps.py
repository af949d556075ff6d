"""A question and its worked solution, as data: no wording, no markup."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from enum import Enum
from operator import attrgetter
from typing import Any, Literal, TypeAlias

from msgspec import field

from workbook.exercise.answer_types import Answer as Answer
from workbook.exercise.answer_types import AnswerType
from workbook.exercise.markup import Markup
from workbook.frozen import Frozen
from workbook.maths.expr import Expr, Name
from workbook.maths.scope import EMPTY, Scope

Relation = Literal["=", "≈", "≠", "<", "≤", ">", "≥", "←"]


class Role(Enum):
    CLAIM = "claim"
    # Introduces notation or an update rule, so there is nothing to decide. Prefer a claim in a scope.
    DEFINITION = "definition"
    # Set for a student to find: its first relation must be false, and the others must hold.
    SLIP = "slip"


class Link(Frozen):
    relation: Relation
    side: Expr
    reason: Phrase | None = None


class Chain(Frozen, eq=False):
    """Sides joined by relations, each of which must hold in `scope`.

    Two sides joined by ≈ agree when rounded to `places`. With `bare`, as in a table's cell, only the last
    side is printed, and it is still judged against the lead.
    """

    lead: Expr
    links: tuple[Link, ...]
    scope: Scope = EMPTY
    places: int = 4
    role: Role = Role.CLAIM
    bare: bool = False

    @property
    def sides(self) -> tuple[Expr, ...]:
        return self.lead, *[link.side for link in self.links]


class Phrase(Frozen):
    """A key in the phrase file, such as `derivative.question`, and what fills its `{placeholders}`."""

    key: str
    arguments: Mapping[str, Inline] = field(default_factory=dict)


class Listing(Frozen):
    """Items in a sentence: "a, b and c" when `conjoined`, and "a, b, c" otherwise."""

    items: tuple[Inline, ...]
    conjoined: bool = True


# A str is the user's own text or an identifier, and is printed as it is.
Inline: TypeAlias = Expr | Chain | Phrase | Listing | int | str


class Paragraph(Frozen):
    sentences: tuple[Phrase, ...]


class Subheading(Frozen):
    """A short line that opens a stage of the working, such as "Step 2, sample 3"."""

    text: Phrase


class Display(Frozen):
    """Chains set on their own lines, aligned at their first relations."""

    chains: tuple[Chain, ...]


class Blank(Frozen):
    """A cell to fill in that answers the part of this name, which then has no other blank on the sheet."""

    part: str


class Table(Frozen):
    """A table. None is a cell for the student to fill in, with room for `numbers_in_a_blank` numbers."""

    header: tuple[Inline, ...]
    rows: tuple[tuple[Inline | Blank | None, ...], ...]
    numbers_in_a_blank: int = 1


Point = tuple[float, float]


class Trace(Frozen):
    """Points, and how they are drawn. Each further line or set of dots of a panel gets its own dash or marker.

    A `path` is numbered steps joined by arrows. `segments` and `arrows` take the points in pairs. A nan breaks a line.
    `rings` go round other dots, and `crosses` mark centres. `names` stand beside the points. A `series`, counted from
    0, fixes the colour and marker, so that a class looks the same in every panel.
    """

    points: tuple[Point, ...]
    style: Literal["line", "dots", "path", "segments", "arrows", "rings", "crosses"] = "line"
    label: Inline | None = None
    names: tuple[str, ...] = ()
    series: int | None = None


class Contours(Frozen):
    """The level lines of a function of two variables, over a range of each."""

    height: Expr
    variables: tuple[Name, ...]
    x_range: tuple[float, float]
    y_range: tuple[float, float]


class Panel(Frozen):
    x_label: Inline
    y_label: Inline
    traces: tuple[Trace, ...]
    title: Inline | None = None
    contours: Contours | None = None
    y_range: tuple[float, float] | None = None
    logarithmic: bool = False
    equal_axes: bool = False


class Node(Frozen):
    """It stands `at` a column and a row, counted downwards, which may be fractions. `notes` go under it."""

    at: Point
    label: Inline
    notes: tuple[Inline, ...] = ()
    shape: Literal["circle", "box"] = "circle"


class Edge(Frozen):
    """Joins two nodes by their places in the list. Its label is this share of the way `along` it."""

    start: int
    end: int
    label: Inline | None = None
    along: float = 0.5


class Diagram(Frozen):
    nodes: tuple[Node, ...]
    edges: tuple[Edge, ...]


class Figure(Frozen):
    """Panels side by side, or else a `diagram`. `alt` says what it shows, in words alone, and is also the caption."""

    panels: tuple[Panel, ...]
    alt: Phrase
    diagram: Diagram | None = None


class Code(Frozen):
    """Python for the reader to run."""

    text: str


class DataFile(Frozen):
    """A table that is written beside the sheet. `name` is a safe file name that differs whenever the content does."""

    name: str
    content: bytes
    mention: Phrase


Block: TypeAlias = Paragraph | Subheading | Display | Table | Figure | Code | DataFile | Markup


class Part(Frozen):
    """A blank that a student fills in. The sheet prints `prompt` before it, and the key prints `statement`.

    `name` is unique in the exercise. It is the name of one of the kind's answers, or has an index, as in `path_2`.
    With `keeps_small`, its entries that would all but vanish at the places asked for are wanted to significant digits.
    """

    name: str
    type: AnswerType
    prompt: Inline
    statement: Inline
    answer: Answer
    keeps_small: bool = False
    # An open part's model answer and rubric, which the key prints in place of `statement`.
    model: tuple[Block, ...] = ()


class Unasked(Frozen):
    """The answers to the steps that a very long run does not ask for. They come after `after` steps that it does."""

    after: int = 0
    answers: Sequence[Answer] = ()
    name: str = "step"


class Solution(Frozen):
    """One exercise, worked. `aids` are for the sheet alone, and `remarks` follow the answer in the key."""

    title: Phrase
    question: tuple[Block, ...]
    aids: tuple[Block, ...]
    steps: tuple[Block, ...]
    parts: tuple[Part, ...]
    remarks: tuple[Block, ...]
    answers: Mapping[str, Answer]
    unasked: Unasked = Unasked()
    # What the judge must confirm of the lines that are not printed.
    checks: tuple[Chain, ...] = ()

    def chains(self) -> list[Chain]:
        """Returns every chain that a sheet or a key prints."""
        statements = [part.statement for part in self.parts]
        return chains_in([self.title, *self.question, *self.aids, *self.steps, *statements, *self.remarks])

    def data_files(self, *, worked: bool) -> list[DataFile]:
        """Returns the files that a sheet needs beside it or, when `worked`, that a key needs."""
        blocks = self.question + self.aids + (self.steps + self.remarks if worked else ())
        return [block for block in blocks if isinstance(block, DataFile)]


def phrase(key: str, /, **arguments: Inline) -> Phrase:
    return Phrase(key, arguments)


def listing(items: Iterable[Inline], *, conjoined: bool = True) -> Listing:
    return Listing(tuple(items), conjoined)


def chains_in(items: Iterable[Block | Inline]) -> list[Chain]:
    chains: list[Chain] = []
    _gather_chains(items, chains)
    return chains


def _gather_chains(items: Iterable[Block | Inline | None], chains: list[Chain]) -> None:
    for item in items:
        if type(item) is Chain:
            chains.append(item)
        if contents := _CONTENTS.get(type(item)):
            _gather_chains(contents(item), chains)


_CONTENTS: dict[type, Callable[[Any], Iterable[Inline | None]]] = {
    Chain: lambda chain: [link.reason for link in chain.links],
    Phrase: lambda phrase: phrase.arguments.values(),
    Listing: attrgetter("items"),
    Paragraph: attrgetter("sentences"),
    Display: attrgetter("chains"),
    Subheading: lambda heading: [heading.text],
    Figure: lambda figure: [figure.alt],
    DataFile: lambda file: [file.mention],
    Table: lambda table: [cell for row in (table.header, *table.rows) for cell in row],
}
