"""Checks each table where it stands among the statements, and lends its data to the sums that follow."""

from bisect import bisect_left
from collections.abc import Sequence

from workbook.frozen import replace
from workbook.maths.expr import Expr, Name, Place, Series, Span
from workbook.proofread.claims import Doubt, Tally
from workbook.proofread.cues import cue
from workbook.proofread.ignores import IGNORED, overlaps
from workbook.proofread.names.ledger import Entry, Ledger
from workbook.proofread.names.roles import read_sides
from workbook.proofread.numerals import numeral
from workbook.proofread.readers.tables import Grid
from workbook.proofread.rules.table import wrong_cells, wrong_totals
from workbook.proofread.statements import EQUALITIES, Statement
from workbook.proofread.tables.layout import Table, tables_in
from workbook.proofread.tables.links import Links, stated_links
from workbook.proofread.tables.samples import Samples, samples_of

_MOST_SAMPLES = 60
_MOST_STATEMENTS = 40
_NEARBY = 400
_REACH = 2500
_EXCUSES = ("other-arithmetic", "modulus", "floating-point", "fixed-width", "whole-division")


class TableChecker:
    def __init__(self, text: str, statements: list[Statement], ledger: Ledger) -> None:
        self._text, self._statements, self._ledger = text, statements, ledger
        self._data: tuple[Table, Samples] | None = None
        self._entered: dict[Name, Entry] = {}

    def check(self, index: int, grid: Grid, ignored: Sequence[Span]) -> Tally:
        """Checks the table that is statement number `index`."""
        text, ledger, result = self._text, self._ledger, Tally()
        start, end = grid.span
        recent = self._statements[max(0, index - _MOST_STATEMENTS) : index]
        before = [statement for statement in recent if statement.region.start >= ledger.began]
        if legend := cue("table-legend").match(text, end):
            last = bisect_left(self._statements, legend.end(), index, key=lambda later: later.region.start)
            following = self._statements[index:last]
            before += [statement for statement in following if end <= statement.region.start]
        nearby = text[max(ledger.began, start - _NEARBY) : end] + text[end : end + _NEARBY].split("\n#")[0]
        earlier, self._data = self._current(start), None
        self._withdraw()
        for table in tables_in(text, grid, ledger):
            samples = samples_of(table, end)
            stated = stated_links(text, before, table, ledger)
            links = Links(table, stated, ledger, is_observed=bool(cue("table-observed").search(nearby)))
            verdicts = wrong_cells(links, samples.means(ledger) if samples else {})
            right, totals = wrong_totals(table, verdicts)
            slips = [*verdicts.slips.values(), *(() if result.slips else totals)]
            doubted = dict.fromkeys(sorted(verdicts.doubted), "too many of its cells differ, so it may be misread")
            if slips and (excuse := _excuse(table, nearby, grid, ignored)):
                slips, doubted = [], doubted | {column: excuse for column, _ in verdicts.slips}
            result.slips += ((slip, slip.span[0]) for slip in slips)
            result.checked += right + len(slips) + sum(column not in doubted for column, _ in verdicts.agreeing)
            result.doubts += (Doubt(heading := table.columns[at].heading, heading, doubted[at]) for at in doubted)
            if samples and samples.count <= _MOST_SAMPLES and not self._data:
                is_sure = not (verdicts.slips or totals) and _counts_from_one(table) and not _clash(earlier, samples)
                self._data = table, replace(samples, is_sure=is_sure)
        if self._data:
            self._enter(self._data[1].entries(ledger, is_sure=False))
        return result

    def read_sides(self, statement: Statement) -> list[Expr | None]:
        """Reads a statement's sides. A table's values can fault a sum over its rows, and only confirm another line."""
        if (samples := self._current(statement.region.start)) is None or self._data is None or not statement.relations:
            return read_sides(statement, self._ledger)
        ledger, table, position = self._ledger, self._data[0], statement.region.start
        self._withdraw()
        size = ledger.entries.get(Name("n"))
        since = self._text[max(ledger.began, table.columns[0].heading[0] - _NEARBY) : position]
        has_moved_on = cue("table-other-data").search(self._text, samples.position, position)
        if (size and size.meaning != samples.count) or cue("table-excerpt").search(since) or has_moved_on:
            samples = replace(samples, is_sure=False)
        bounded = Statement(statement.region, list(map(samples.with_bounds, statement.sides)), statement.relations)
        written = read_sides(bounded, ledger)
        trees = [tree and samples.over_rows(tree, table, ledger) for tree in written]
        if statement.relations[0].text in EQUALITIES and (mean := samples.mean_stated(trees)):
            if isinstance(bar := trees[0], Name) and trees[1] and (stated := numeral(trees[1])):
                ledger.record(bar, Entry(stated.value, position))
            trees[0] = replace(mean, place=Place(statement.sides[0].span))
        used = [samples.used_by(node.body) for node in _sums_in(trees)]
        if not used or not all(used):
            self._enter(samples.entries(ledger, is_sure=False))
            return read_sides(statement, ledger)
        is_weighed = all(not samples.weights or any(column in samples.weights for column in each) for each in used)
        bounds = [node.last for node in _sums_in(written)]
        self._enter(samples.entries(ledger, is_sure=samples.is_sure and is_weighed, bounds=bounds))
        return trees

    def _current(self, position: int) -> Samples | None:
        """Returns the data of the example's last table, unless that is too far back."""
        if self._data and not max(self._ledger.began, position - _REACH) < self._data[1].position:
            self._withdraw()
            self._data = None
        return self._data[1] if self._data else None

    def _enter(self, entries: dict[Name, Entry]) -> None:
        """Enters a table's values for the names that the text has given none, and its means with their slack."""
        known = self._ledger.entries
        self._entered = {name: entry for name, entry in entries.items() if name not in known}
        known.update({name: entry for name, entry in entries.items() if name not in known or name.accent == "bar"})

    def _withdraw(self) -> None:
        for name, entry in self._entered.items():
            if (known := self._ledger.entries.get(name)) and known.position == entry.position:
                self._ledger.forget(name)
        self._entered = {}


def _sums_in(trees: list[Expr | None]) -> list[Series]:
    return [node for tree in trees if tree for node in tree.walk() if isinstance(node, Series)]


def _excuse(table: Table, nearby: str, grid: Grid, ignored: Sequence[Span]) -> str | None:
    if overlaps(ignored, grid.span):
        return IGNORED
    is_truth_table = all(cell.value in (0, 1) for column in table.columns for cell in column.cells if cell)
    if is_truth_table or any(cue(name).search(nearby) for name in _EXCUSES):
        return "the table may not be in ordinary arithmetic"
    return "the text round it says that something is false" if cue("denial").search(nearby) else None


def _counts_from_one(table: Table) -> bool:
    """Whether x₁ is in the first row, and no row is left out."""
    indices = (table.columns[place] for name in "ijkn" if (place := table.headed(Name(name))) is not None)
    return all(cell and cell.value == row for column in indices for row, cell in enumerate(column.cells, 1))


def _clash(earlier: Samples | None, samples: Samples) -> bool:
    """Whether two tables have other values under one heading, so that a sum may be over either."""
    if earlier is None:
        return False
    shared = earlier.columns.keys() & samples.columns.keys()
    return (not earlier.is_sure and bool(shared)) or any(
        [cell and cell.value for cell in earlier.columns[heading].cells]
        != [cell and cell.value for cell in samples.columns[heading].cells]
        for heading in shared
    )
