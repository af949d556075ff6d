"""Turns offsets in the text that was read into cells, lines and columns of the text that the author typed."""

from bisect import bisect_right
from collections.abc import Mapping
from functools import cached_property
from itertools import accumulate

from workbook.proofread.claims import Doubt, Slip, Tally
from workbook.proofread.findings import Finding, Unchecked
from workbook.proofread.readers import CELL_BREAK
from workbook.proofread.readers.tracing import Traced

_LONGEST_QUOTE = 80


class Lines:
    """The lines of a text, which are split only once a place in it is asked for."""

    def __init__(self, text: str) -> None:
        self._text = text

    def at(self, position: int) -> tuple[int, int, str]:
        """Returns the line and column, counted from 1, and the whole line."""
        lines, starts = self._split
        number = bisect_right(starts, position)
        return number, position - starts[number - 1] + 1, lines[number - 1]

    @cached_property
    def _split(self) -> tuple[list[str], list[int]]:
        lines = self._text.split("\n")
        return lines, [0, *accumulate(len(line) + 1 for line in lines[:-1])]


class Places:
    """A document that is not a notebook is one cell, whose number is None."""

    def __init__(self, cells: Mapping[int | None, str], traced: Traced) -> None:
        self.source, self._traced, self._numbers = CELL_BREAK.join(cells.values()), traced, list(cells)
        self._lines = Lines(self.source)
        self._lines_before = [0, *accumulate((cell + CELL_BREAK).count("\n") for cell in cells.values())]

    def _place(self, position: int) -> tuple[int | None, int, int, str]:
        line, column, source = self._lines.at(position)
        cell = bisect_right(self._lines_before, line - 1) - 1
        return self._numbers[cell], line - self._lines_before[cell], column, source

    def _quote(self, start: int, end: int) -> str:
        return " ".join(self.source[slice(*self._traced.in_source((start, end)))].split())

    def findings(self, judged: Tally, offset: int) -> list[Finding]:
        """Places the slips of a passage that starts at `offset`."""
        return [self._finding(slip, opens, offset) for slip, opens in judged.slips]

    def _finding(self, slip: Slip, opens: int, offset: int) -> Finding:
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
