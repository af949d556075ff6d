"""Turns offsets in the text that was read into cells, lines and columns of the text that the author typed."""

from bisect import bisect_right
from collections.abc import Mapping
from functools import cached_property
from itertools import accumulate

from workbook.proofread.claims import Doubt, Slip
from workbook.proofread.findings import Finding, Unchecked
from workbook.proofread.readers import CELL_BREAK
from workbook.proofread.readers.tracing import Traced

_LONGEST_QUOTE = 80


class Places:
    """A document that is not a notebook is one cell, whose number is None."""

    def __init__(self, cells: Mapping[int | None, str], traced: Traced) -> None:
        self.source, self._traced, self._numbers = CELL_BREAK.join(cells.values()), traced, list(cells)
        self._first_lines = [0, *accumulate((cell + CELL_BREAK).count("\n") for cell in cells.values())]

    @cached_property
    def _lines(self) -> list[str]:
        return self.source.split("\n")

    @cached_property
    def _starts(self) -> list[int]:
        return [0, *accumulate(len(line) + 1 for line in self._lines[:-1])]

    def _place(self, position: int) -> tuple[int | None, int, int, str]:
        line = bisect_right(self._starts, position) - 1
        cell = bisect_right(self._first_lines, line) - 1
        column = position - self._starts[line] + 1
        return self._numbers[cell], line - self._first_lines[cell] + 1, column, self._lines[line]

    def _quote(self, start: int, end: int) -> str:
        return " ".join(self.source[slice(*self._traced.in_source((start, end)))].split())

    def finding(self, slip: Slip, opens: int, offset: int) -> Finding:
        """`opens` is where the statement that holds the slip starts. Both count from `offset`."""
        first, last = offset + slip.span[0], offset + slip.span[1]
        start, end = self._traced.in_source((first, last))
        cell, line, column, source = self._place(start)
        formula = self._quote(max(min(offset + opens, first), first - _LONGEST_QUOTE), last)
        written = self.source[start:end]
        return Finding(line, column, slip.rule, written, slip.expected, slip.message, slip.cause, source, cell, formula)

    def unchecked(self, doubt: Doubt, offset: int) -> Unchecked:
        (first, last), (start, end), reason = doubt
        cell, line, column, _ = self._place(self._traced.in_source((offset + first, offset + first))[0])
        quote = self._quote(offset + max(start, first - _LONGEST_QUOTE), offset + min(end, last + _LONGEST_QUOTE))
        return Unchecked(line, column, quote, reason, cell)
