"""Tells an attempt at a vector or a matrix from what anyone could type, which earns no part marks."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from fractions import Fraction
from typing import Any

from workbook.answers.grid import Grid, numbers_of
from workbook.errors import InputError
from workbook.exercise.tolerance import number_of
from workbook.maths.failures import Undecidable
from workbook.maths.notation.formula import read_formula

_LONGEST_NUMBER = 40


def is_guess(response: Grid, given: Mapping[str, Any], earlier: Iterable[Grid]) -> bool:
    """Whether it is all zeros and ones, one number throughout, or a given list or earlier answer in any order."""
    if response.is_words or response.is_formula:
        return False
    values = Counter(numbers_of(response))
    size = values.total()
    is_plain, is_even = values.keys() <= {-1, 0, 1}, len(values) == 1
    # An honest pair is often one or the other.
    if (is_plain or is_even) if size > 2 else (is_plain and is_even):
        return True
    if any(not one.is_formula and Counter(numbers_of(one)) == values for one in earlier):
        return True
    return any(len(items) == size and Counter(map(_number, items)) == values for items in _lists(given))


def _lists(given: object) -> Iterator[list[object]]:
    """Yields the entries of each list and matrix, and of each row and column."""
    if isinstance(given, Mapping):
        for item in given.values():
            yield from _lists(item)
    elif isinstance(given, list):
        if all(isinstance(row, list) for row in given):
            yield [item for row in given for item in row]
            yield from map(list, zip(*given, strict=False))
        yield given
        for item in given:
            yield from _lists(item)


def _number(item: object) -> Fraction | None:
    with suppress(InputError, Undecidable):
        if isinstance(item, int | float | str) and len(text := str(item)) <= _LONGEST_NUMBER:
            return number_of(read_formula(text))
    return None
