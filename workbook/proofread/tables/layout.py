"""Turns a grid into columns, each with a heading and values. A table laid out in rows is turned first."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property

from workbook.frozen import Frozen
from workbook.maths.expr import PI, Apply, Expr, Name, Span, Sum
from workbook.maths.failures import Undecidable
from workbook.maths.judge.evaluator import evaluate
from workbook.maths.values import Value
from workbook.proofread.cues import cue
from workbook.proofread.lazy_regex import lazy
from workbook.proofread.names.ledger import Ledger
from workbook.proofread.numerals import Numeral, entries_written, numeral, with_mixed_numbers
from workbook.proofread.readers.reading import Region
from workbook.proofread.readers.tables import Grid
from workbook.proofread.statements import EQUALITIES, statements_in
from workbook.proofread.tables.formulas import by_row, parsed

_LONGEST_CELL = 200
_STYLED = lazy(r"\*\*(.+)\*\*|\*([^*]+)\*|\\(?:textbf|emph|textit)\{(.+)\}", re.DOTALL)
_DELIMITED = lazy(r"(?<!\\)\$([^$]+)\$|\\\((.+?)\\\)", re.DOTALL)
_LABELLED = lazy(
    r"(?:[A-Za-z][a-z]{3,}(?: [a-z]{2,})*|[一-鿿]+|\\text\{[^{}]*\})[:,]?\s*"
    r"(?:[(（]([^()]+)[)）]|(?<=[\s一-鿿}])([^-+*/×·÷−\s].*))"
)
_UNIT = r"\\?%|％|[a-zA-Z]{2,12}(?:/[a-z]{1,4})?[²³]?|[mgshL](?:/[a-z]{1,4})?[²³]?|[一-鿿]{1,3}|°[CF]"
_MEASURED = lazy(
    rf"(?P<money>\\?\$|[€£¥￥])?(?P<number>[-−]?[\d,.]+)"
    rf"(?:(?:\s|~|\\[, ]|(?![A-Za-z]))(?:\\(?:text|mathrm)\{{\s*)?(?!pi|mn)(?P<unit>{_UNIT})\}}?)?"
)
_UNIT_AFTER = lazy(rf"(.*\S)\s+[(\[](?:{_UNIT}|\\?\$)[)\]]")
_PERCENT = lazy(r"[%％]")
_DIGIT = lazy(r"\d|\\pi|π")


class Cell(Frozen):
    """A cell that `shows_working` is an equality, which the other rules judge."""

    tree: Expr
    value: Value
    shows_working: bool
    unit: str = ""

    @property
    def places(self) -> int:
        return max((n.places for n in map(numeral, entries_written(self.tree)) if n and n.is_decimal), default=0)

    @property
    def half_unit(self) -> Fraction:
        decimals = (n for n in map(numeral, entries_written(self.tree)) if n and n.is_decimal)
        return min((found.unit for found in decimals), default=Fraction(0)) / 2


@dataclass(frozen=True)
class Column:
    """`sides` are those of the heading: one for x², and two for ŷ = 2x + 1. A cell that is not a value is None."""

    heading: Span
    label: str
    sides: tuple[Expr, ...]
    cells: tuple[Cell | None, ...]
    total: Cell | None

    @cached_property
    def values(self) -> list[Fraction]:
        """The cells' numbers, or none at all unless every cell has one."""
        found = [Fraction(cell.value) for cell in self.cells if cell and isinstance(cell.value, int | Fraction)]
        return found if len(found) == len(self.cells) else []

    @cached_property
    def is_percent(self) -> bool:
        return any(map(_PERCENT.search, (self.label, *(cell.unit for cell in self.cells if cell))))

    @cached_property
    def _longest(self) -> Numeral | None:
        printed = (found for cell in self.cells if cell and (found := numeral(cell.tree)) and found.is_decimal)
        return max(printed, key=lambda found: (found.figures, found.places), default=None)

    def rounding_of(self, cell: Cell) -> Fraction:
        """Returns how far a cell may be from its true value. Beside 1.4167, a 1.5 is 1.5000."""
        own, longest = numeral(cell.tree), self._longest
        is_short = own and longest and own.figures < longest.figures and own.places < longest.places
        return longest.unit / 2 if longest and is_short else cell.half_unit


class Table(Frozen):
    columns: tuple[Column, ...]
    functions: frozenset[Name]
    is_turned: bool

    def normal(self, tree: Expr, ledger: Ledger) -> Expr:
        return by_row(tree, lambda name: name in self.functions or ledger.is_function(name), ledger.is_function)

    def headed(self, tree: Expr) -> int | None:
        """Returns the place of the one column with this heading."""
        places = [place for place, column in enumerate(self.columns) if tree in column.sides]
        return places[0] if len(places) == 1 else None


def tables_in(text: str, grid: Grid, ledger: Ledger) -> Iterator[Table]:
    """Yields the grid as it stands and turned, unless most of the headings would then be numbers."""
    cells = {span: _cell(text, span, grid.is_maths) for row in grid.rows for span in row}
    for is_turned, (head, *body) in ((False, grid.rows), (True, tuple(zip(*grid.rows, strict=True)))):
        if not any(cells.values()) or all(cells[span] for span in head[1:]):
            continue
        totals: Sequence[Span] = ()
        while body and any(cue("table-summary").search(text, *span) or _is_total(text, span) for span in body[-1]):
            totals = body[-1] if _is_total(text, body[-1][0]) else totals
            body.pop()
        if any(cue("table-summary").search(text, *row[0]) for row in body):
            continue
        headings = [_heading(text, span, grid.is_maths) for span in head]
        bare = {tree for sides in headings for tree in sides}
        applied = {tree.function for tree in bare if isinstance(tree, Apply)}
        reader = Table((), frozenset(applied - bare), is_turned)
        columns = []
        for place, span in enumerate(head):
            *values, total = _in_one_unit(
                [*(cells[row[place]] for row in body), cells[totals[place]] if totals else None]
            )
            sides = tuple(reader.normal(tree, ledger) for tree in headings[place])
            columns.append(Column(span, text[slice(*span)], sides, tuple(values), total))
        yield Table(tuple(columns), reader.functions, is_turned)


def _in_one_unit(cells: list[Cell | None]) -> list[Cell | None]:
    """Drops the cells that have units, if those differ, as 500 g and 2 kg do."""
    units = {cell.unit.removesuffix("s") for cell in cells if cell and cell.unit}
    return [None if len(units) > 1 and cell and cell.unit else cell for cell in cells]


def _is_total(text: str, span: Span) -> bool:
    return bool(cue("table-total").fullmatch(text, *span))


def _heading(text: str, span: Span, is_maths: bool) -> list[Expr]:
    if span[1] - span[0] > _LONGEST_CELL or cue("table-inexact").search(text, *span):
        return []
    span = _unstyled(text, span)
    formulas = [] if is_maths else list(_DELIMITED.finditer(text, *span))
    if len(formulas) > 1:
        return []
    found = formulas[0] if formulas else _LABELLED.fullmatch(text, *span) or _UNIT_AFTER.fullmatch(text, *span)
    sides = _sides(text, _inside(found) if found else span)
    return [tree for tree in sides if tree and tree.names() not in ([], [PI])]


def _cell(text: str, span: Span, is_maths: bool) -> Cell | None:
    if span[1] - span[0] > _LONGEST_CELL or not _DIGIT.search(text, *span):
        return None
    span = _unstyled(text, span)
    span = _inside(found) if (found := _DELIMITED.fullmatch(text, *span)) else span
    # In a formula, letters after a number are its factors.
    measured = _MEASURED.fullmatch(text, *span)
    unit = (measured["unit"] or "") if measured else ""
    if (found or is_maths) and unit.isascii() and unit.isalpha() and text[span[1] - 1] != "}":
        return None
    *working, tree = _sides(text, measured.span("number") if measured else span) or [None]
    # 10–20 is a range, and 2027-01-02 a date.
    if tree is None or isinstance(tree, Sum) or any(name.text != "pi" for name in tree.names()):
        return None
    try:
        return Cell(tree, evaluate(with_mixed_numbers(tree)), bool(working) or with_mixed_numbers(tree) != tree, unit)
    except Undecidable:
        return None


def _sides(text: str, span: Span) -> list[Expr | None]:
    statements = statements_in(text, Region(span[0], *span, span[1], display=False))
    if len(statements) != 1 or any(sign.text not in EQUALITIES for sign in statements[0].relations):
        return []
    return [parsed(side.tokens) for side in statements[0].sides]


def _unstyled(text: str, span: Span) -> Span:
    return _inside(found) if (found := _STYLED.fullmatch(text, *span)) else span


def _inside(found: re.Match[str]) -> Span:
    return found.span(found.lastindex or 0)
