"""The laid-out page that the templates of every format are given. Widths are in ems."""

from typing import ClassVar, Literal, TypeAlias

from workbook.exercise.markup import Alignment, Style
from workbook.exercise.steps import Chain, Figure
from workbook.files.images import Pixels
from workbook.frozen import Frozen
from workbook.maths.expr import Expr

# What a formula is meant to say: its chains in order, or a tree that claims nothing.
Meaning: TypeAlias = tuple[Chain, ...] | Expr
GAP = "\N{EM SPACE}"
TIE = "\N{NO-BREAK SPACE}"


class Text(Frozen):
    text: str
    style: Style = "plain"


class Maths(Frozen):
    """An instructor's own formula has no `meaning`."""

    latex: str
    meaning: Chain | Expr | None


Run: TypeAlias = Text | Maths


class Line(Frozen):
    runs: tuple[Run, ...] = ()

    def __bool__(self) -> bool:
        return bool(self.runs)

    def __add__(self, other: "Line") -> "Line":
        return Line(self.runs + other.runs)


class Prose(Frozen):
    """A paragraph. One that `leads` stays on the page of what follows it, and one that `heads` names a stage."""

    kind: ClassVar[str] = "prose"
    line: Line
    leads: bool = False
    heads: bool = False


class Row(Frozen):
    """LaTeX on each side of the alignment point. With no `right`, the reason takes its place."""

    left: str
    right: str
    reason: Line = Line()


class Reasoned(Frozen):
    """A chain as it is shown, and the wording of each link's reason."""

    chain: Chain
    reasons: tuple[Line, ...]


class Aligned(Frozen):
    """Displayed maths. It is `oversized` when no way of breaking it surely keeps it within the margins.

    It is also `tall` when that is because a matrix has more rows than a page.
    """

    kind: ClassVar[str] = "aligned"
    rows: tuple[Row, ...]
    content: tuple[Reasoned, ...]
    meaning: Meaning
    oversized: bool
    tall: bool


class Column(Frozen):
    """With no `width`, a column is as wide as its cells, which is about `estimate`."""

    align: Alignment
    estimate: float
    width: float | None = None


class Grid(Frozen):
    """A table. A `blank` one has cells for the student to fill in, and a `short` one stays on one page.

    In an `even` one, every cell is a single line with no fraction or matrix.
    """

    kind: ClassVar[str] = "grid"
    columns: tuple[Column, ...]
    header: tuple[Line, ...]
    rows: tuple[tuple[Line, ...], ...]
    blank: bool
    short: bool
    oversized: bool
    even: bool


class Picture(Frozen):
    """A figure or an instructor's picture. Those with one `language` and `identity` look the same."""

    kind: ClassVar[str] = "picture"
    figure: Figure | Pixels
    caption: Line
    alt: str
    language: str
    identity: str


class Verbatim(Frozen):
    """Lines of Python."""

    kind: ClassVar[str] = "verbatim"
    text: str


class Item(Frozen):
    """A paragraph inside `depth` lists. With no `marker`, it goes on with the item above."""

    kind: ClassVar[str] = "item"
    line: Line
    depth: int
    marker: str


class Formula(Frozen):
    """An instructor's own displayed formula."""

    kind: ClassVar[str] = "formula"
    latex: str


Piece: TypeAlias = Prose | Aligned | Grid | Picture | Verbatim | Item | Formula


class Problem(Frozen):
    """An exercise. A sheet's has `room` in centimetres and rows of `blanks`, and a key's has the working.

    `section` is the title of the section that it opens, if any, and `intro` follows that. A short intro or answer is
    kept on one page. With `room_grows`, the room takes a share of its page's spare height.
    """

    heading: Line
    points: Line
    question: tuple[Piece, ...]
    section: str = ""
    intro: tuple[Piece, ...] = ()
    short_intro: bool = False
    room: float = 0
    room_grows: bool = False
    blanks: tuple[tuple[Line, ...], ...] = ()
    fits_a_page: bool = False
    working: tuple[Piece, ...] = ()
    answer: tuple[Piece, ...] = ()
    remarks: tuple[Piece, ...] = ()
    short_answer: bool = False


class Entry(Frozen):
    """A line of the contents. It leads to the problem at `place`, counted from 0."""

    title: str
    place: int


class Page(Frozen):
    """A whole document. `fields` label the lines that a student signs, and `details` go under the title.

    The `course` and date go above the title, the `student` in place of a line to sign, and the `instructions` before
    the first problem. Any of them may be empty. A page's number goes between `page_word` and `page_suffix`.
    """

    title: str
    language: str
    details: Line
    fields: tuple[Line, ...]
    footer: Line
    page_word: Line
    problems: tuple[Problem, ...]
    page_suffix: Line = Line()
    size: Literal["a4", "letter"] = "a4"
    course: Line = Line()
    student: Line = Line()
    instructions: tuple[Piece, ...] = ()
    contents: tuple[Entry, ...] = ()
    contents_word: Line = Line()

    def entry_at(self, place: int) -> Entry | None:
        return next((entry for entry in self.contents if entry.place == place), None)

    @property
    def has_sections(self) -> bool:
        return any(problem.section for problem in self.problems)
