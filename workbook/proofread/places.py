"""Turns offsets in the text that was read into cells, lines and columns of the text that the author typed."""

from bisect import bisect_left, bisect_right
from collections.abc import Mapping, Sequence
from functools import cached_property
from itertools import accumulate

from workbook.maths.expr import Span
from workbook.proofread.claims import Doubt, Slip, Tally
from workbook.proofread.findings import Excerpt, Finding, Origin, Spot, Unchecked
from workbook.proofread.lazy_regex import lazy
from workbook.proofread.readers import CELL_BREAK
from workbook.proofread.readers.delimiters import find_maths
from workbook.proofread.readers.tracing import Traced

_LONGEST_QUOTE = 80
_LEAD_IN = 300
_SENTENCE_END = lazy(r"[.!?]\s|[。！？]|\n\n")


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

    def __init__(self, cells: Mapping[int | None, str], traced: Traced, spots: Sequence[Spot] = ()) -> None:
        self._spots = spots
        self.source, self._traced, self._numbers = CELL_BREAK.join(cells.values()), traced, list(cells)
        self._lines = Lines(self.source)
        self._lines_before = [0, *accumulate((cell + CELL_BREAK).count("\n") for cell in cells.values())]

    def _place(self, position: int) -> tuple[int | None, int, int, str]:
        line, column, source = self._lines.at(position)
        if spot := self._spot(position):
            return None, spot.line, column, source
        cell = bisect_right(self._lines_before, line - 1) - 1
        return self._numbers[cell], line - self._lines_before[cell], column, source

    def _spot(self, position: int) -> Spot | None:
        if not self._spots:
            return None
        spot = self._spots[max(0, bisect_right(self._spots, position, key=lambda spot: spot.start) - 1)]
        # A formula keeps the lines that it had, but not those that were put before it.
        passed = self.source[spot.start : position].lstrip("\n").count("\n") if spot.line else 0
        return spot._replace(start=position, line=spot.line + passed)

    def _quote(self, start: int, end: int) -> str:
        return " ".join(self.source[slice(*self._traced.in_source((start, end)))].split())

    def findings(self, judged: Tally, offset: int) -> list[Finding]:
        """Places the slips of a passage that starts at `offset`."""
        return [self._finding(slip, opens, judged.rests_on.get(slip, []), offset) for slip, opens in judged.slips]

    def _finding(self, slip: Slip, opens: int, names: list[tuple[str, int]], offset: int) -> Finding:
        opens, first, last = offset + opens, offset + slip.span[0], offset + slip.span[1]
        start, end = self._traced.in_source((first, last))
        cell, line, column, source = self._place(start)
        origins = (self._origin(name, offset + position) for name, position in names)
        spot = self._spot(start)
        rests_on = tuple(origin for origin in origins if origin[1:] != (line, cell, spot.place if spot else ""))
        closes = self._outside_maths(max(last, opens + 1))[1]
        return Finding(
            line,
            column,
            slip.rule,
            self.source[start:end],
            slip.expected,
            slip.message + _where_set(rests_on, cell),
            slip.cause,
            source,
            cell,
            formula=self._quote(max(min(opens, first), first - _LONGEST_QUOTE), last),
            rests_on=rests_on,
            statement=self._quote(opens, closes + _LONGEST_QUOTE * (closes == last)),
            excerpt=self._excerpt(min(opens, first), first, last, closes),
            spot=spot,
        )

    def _origin(self, name: str, position: int) -> Origin:
        cell, line, _, _ = self._place(position := self._traced.in_source((position, position))[0])
        return Origin(name, line, cell, spot.place if (spot := self._spot(position)) else "")

    @cached_property
    def _formulas(self) -> list[Span]:
        return [(region.opens, region.closes) for region in find_maths(self._traced.text)]

    def _outside_maths(self, position: int) -> Span:
        """Returns the nearest places before and after that are within no formula."""
        index = bisect_left(self._formulas, (position, 0))
        return self._formulas[index - 1] if index and position < self._formulas[index - 1][1] else (position, position)

    def _excerpt(self, opens: int, first: int, last: int, closes: int) -> Excerpt:
        """Takes the sentences that lead up to the statement, and the rest of its line."""
        text, opens = self._traced.text, self._outside_maths(opens)[0]
        earliest = max(0, opens - _LEAD_IN)
        stop = _SENTENCE_END.search(text, earliest, opens) if earliest else None
        start = self._outside_maths(stop.end() if stop else earliest)[0]
        end = self._outside_maths(closes + len(text[closes : closes + _LEAD_IN].partition("\n")[0]))[1]
        return Excerpt(text[start:end], (first - start, last - start))

    def unchecked(self, doubt: Doubt, offset: int) -> Unchecked:
        (first, last), (start, end), reason = doubt
        cell, line, column, _ = self._place(position := self._traced.in_source((offset + first, offset + first))[0])
        quote = self._quote(offset + max(start, first - _LONGEST_QUOTE), offset + min(end, last + _LONGEST_QUOTE))
        return Unchecked(line, column, quote, reason, cell, self._spot(position))


def _where_set(origins: tuple[Origin, ...], cell: int | None) -> str:
    names: dict[str, list[str]] = {}
    for origin in origins:
        place = f"line {origin.line}" if origin.cell == cell else f"cell {origin.cell}, line {origin.line}"
        names.setdefault(origin.place or place, []).append(origin.name)
    listed = "; ".join(f"{', '.join(some)} from {place}" for place, some in names.items())
    return f" (with {listed})" if listed else ""
