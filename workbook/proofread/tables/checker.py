"""Puts tables among a document's statements. What checks them is loaded only when there is one."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from workbook.maths.expr import Expr, Span
from workbook.proofread.names.ledger import Ledger
from workbook.proofread.names.roles import read_sides
from workbook.proofread.readers.reading import Region
from workbook.proofread.readers.tables import Grid, find_grids
from workbook.proofread.statements import Statement

if TYPE_CHECKING:
    from workbook.proofread.tables.recounter import CheckedTable, Recounter

_MOST_CELLS = 2000


class TableStart(Statement):
    """Holds a table's place among the statements."""

    def __init__(self, grid: Grid) -> None:
        start, end = grid.span
        super().__init__(Region(start, start, end, end, display=True), [], [])
        self.grid = grid


def with_tables(statements: list[Statement], text: str) -> list[Statement]:
    starts = [TableStart(grid) for grid in find_grids(text) if len(grid.rows) * len(grid.rows[0]) <= _MOST_CELLS]
    return sorted([*starts, *statements], key=lambda statement: statement.region.start) if starts else statements


class Tables:
    def __init__(self, text: str, statements: list[Statement], ledger: Ledger) -> None:
        self._text, self._statements, self._ledger = text, statements, ledger
        self._recounter: Recounter | None = None

    def check(self, index: int, grid: Grid, ignored: Sequence[Span]) -> "CheckedTable":
        from workbook.proofread.tables.recounter import Recounter

        self._recounter = self._recounter or Recounter(self._text, self._statements, self._ledger)
        return self._recounter.check(index, grid, ignored)

    def read_sides(self, statement: Statement) -> list[Expr | None]:
        return self._recounter.read_sides(statement) if self._recounter else read_sides(statement, self._ledger)
