"""Tells when a table's first row of numbers may name its columns, as pandas' 0, 1, 2 or a row of years does."""

from collections.abc import Sequence
from itertools import pairwise

from workbook.files.numerals import marks_of, proven_mark, scaled

_YEARS = range(1800, 2101)
_FEWEST_TO_COMPARE = 3


def why_names(first: Sequence[str], below: Sequence[Sequence[str]]) -> str | None:
    """Returns what makes the row's numbers look like names, or None if they look like data."""
    cells = {column: cell for column, cell in enumerate(first) if marks_of(cell)}
    if len(cells) < 2 or not all(cell.isdecimal() and len(cell) < 10 for cell in cells.values()):
        return None
    numbers = list(map(int, cells.values()))
    if numbers == list(range(len(numbers))):
        return "it counts from 0, as pandas names columns"
    steps = {after - before for before, after in pairwise(numbers)}
    if min(steps) <= 0 <= max(steps):
        return None
    is_even = len(steps) == 1 and len(numbers) > 2
    is_apart = any(_is_apart(int(cell), [row[n] for row in below if n < len(row)]) for n, cell in cells.items())
    if all(number in _YEARS for number in numbers) and (is_even or is_apart or steps <= {1, -1}):
        return "its numbers look like years"
    return "its numbers are evenly spaced, and unlike those below" if is_even and is_apart else None


def _is_apart(whole: int, column: Sequence[str]) -> bool:
    """Whether it is further from the column's numbers than they spread, or is the only whole one."""
    cells = list(filter(marks_of, column))
    read = scaled(cells, proven_mark(cells) or ".")
    if len(cells) < _FEWEST_TO_COMPARE or isinstance(read, int):
        return False
    units, places = read
    low, high, scale = min(units), max(units), 10**places
    return not 2 * low - high <= whole * scale <= 2 * high - low or all(unit % scale for unit in units)
