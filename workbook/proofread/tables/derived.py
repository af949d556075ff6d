"""Columns that follow from another with no formula: shares of its total, and its running sums."""

from collections.abc import Iterator
from fractions import Fraction
from itertools import accumulate, pairwise
from typing import NamedTuple

from workbook.proofread.cues import cue
from workbook.proofread.numerals import numeral
from workbook.proofread.tables.layout import Column, Table

_FEWEST_AGREEING = 3


class Derived(NamedTuple):
    """The `values` that belong in a column, and the one row at most that is `wrong`."""

    values: list[Fraction]
    wrong: list[int]
    description: str


def derived(table: Table, place: int) -> Derived | None:
    """Returns the reading of a column that all its cells, or all but one, bear out."""
    column = table.columns[place]
    if not (printed := column.values):
        return None
    found = [
        each
        for source in table.columns[:place]
        for each in _readings(column, source)
        if len(each.wrong) <= 1 and len(printed) - len(each.wrong) >= _FEWEST_AGREEING - (not each.wrong)
    ]
    best = min(found, key=lambda each: len(each.wrong), default=None)
    # Where rows are left out, a running sum jumps.
    steps = {b - a for a, b in pairwise(table.columns[0].values)}
    return None if best and best.wrong and len(steps) > 1 and cue("table-running").search(column.label) else best


def _readings(column: Column, source: Column) -> Iterator[Derived]:
    printed, counts = column.values, source.values
    is_running = bool(cue("table-running").search(column.label))
    # A last row that sums the others is a total under some other word.
    if not counts or min(counts) < 0 or not sum(counts) or (len(counts) > 3 and counts[-1] * 2 == sum(counts)):
        return
    parts = list(accumulate(counts)) if is_running else counts
    # A share may be moved by one in its last place, so that the column adds up.
    units = [
        found.unit
        if cell and (found := numeral(cell.tree)) and (found.is_decimal or column.is_percent)
        else Fraction(0)
        for cell in column.cells
    ]
    if is_running:
        errors = accumulate(cell.half_unit or Fraction(source.is_percent, 2) for cell in source.cells if cell)
        slacks = [error + unit * bool(error) for error, unit in zip(errors, units, strict=True)]
        # After a slip, the sums may go on from it.
        carried = [before + count for before, count in zip([Fraction(0), *printed], counts, strict=False)]
        rows = (row for row, value in enumerate(printed) if value != carried[row])
        yield Derived(parts, [row for row in rows if abs(printed[row] - parts[row]) > slacks[row]], "the running sum")
    if is_running or column.is_percent or cue("table-share").search(column.label):
        wholes = {sum(counts), source.total.value if source.total else None}
        for whole in (whole for whole in wholes if whole and isinstance(whole, int | Fraction)):
            for scale in (100, 1):
                shares = [scale * part / whole for part in parts]
                slacks = [unit or Fraction(scale > 1) for unit in units]
                wrong = [row for row, share in enumerate(shares) if abs(printed[row] - share) > slacks[row]]
                # Rounded figures give only rough shares.
                if not wrong or not any(cell and cell.places for cell in source.cells):
                    yield Derived(shares, wrong, "the share of the total")
