"""Reads a column of numbers exactly, in whichever way a spreadsheet wrote them."""

import re
from collections.abc import Iterable, Sequence
from decimal import Decimal
from operator import mul

from workbook import limits

_SPACES = " '’\N{NO-BREAK SPACE}\N{NARROW NO-BREAK SPACE}\N{THIN SPACE}"
_ASCII = str.maketrans("−－＋．０１２３４５６７８９", "--+.0123456789")
_UNGROUPED = {mark: str.maketrans(mark, ".", other + _SPACES) for mark, other in (".,", ",.")}


def _pattern(mark: str, other: str) -> re.Pattern[str]:
    grouped = rf"[1-9]\d{{0,2}}(?:[{other}{_SPACES}]\d{{3}})+"
    return re.compile(rf"[-+]?(?:(?:\d+|{grouped})(?:[{mark}]\d*)?|[{mark}]\d+)(?:[eE][-+]?\d{{1,3}})?", re.ASCII)


_NUMERAL = {".": _pattern(".", ","), ",": _pattern(",", ".")}
_SHORT = {mark: re.compile(rf"(?:-?+[0-9]{{1,40}}+(?:[{mark}][0-9]{{1,40}}+)?+\n)*+") for mark in ".,"}


def marks_of(cell: str) -> list[str]:
    """Returns the decimal marks under which the cell is a number: both for `12` and `1,234`, and none for text."""
    text = cell.translate(_ASCII)
    return [mark for mark, numeral in _NUMERAL.items() if numeral.fullmatch(text)]


def proven_mark(cells: Iterable[str]) -> str | None:
    """Returns the decimal mark of the first cell that can be read in only one way."""
    for cell in cells:
        if ("." in cell or "," in cell) and len(marks := marks_of(cell)) == 1:
            return marks[0]
    return None


def looks_grouped(cells: Sequence[str], mark: str, despite_others: bool) -> bool:
    """Whether cells such as `1.200` are more like their column's whole numbers, such as `900`, when read as thousands.

    A last zero is a sign too, since whatever wrote `900` would have dropped it from a decimal. Only that outweighs
    the decimals in other columns.
    """
    wholes = [len(digits) for cell in cells if (digits := cell.lstrip("-+")).isdecimal()]
    marked = [cell.lstrip("-+") for cell in cells if mark in cell]
    longest, least = max(wholes, default=0), min(cell.index(mark) for cell in marked)
    # A whole number of four digits shows that thousands are not separated.
    if any(cell.endswith("0") for cell in marked):
        return longest in (2, 3)
    return not despite_others and least + 1 < longest == 3


def scaled(cells: Sequence[str], mark: str) -> tuple[list[int], int] | int:
    """Returns whole numbers and the power of ten that they were scaled by, or the position of a cell that is none."""
    joined = "\n".join(cells) + "\n"
    # Nearly every column is short plain decimals, which one match confirms.
    if joined.count("\n") != len(cells) or not _SHORT[mark].fullmatch(joined):
        written = []
        for position, cell in enumerate(cells):
            text = cell.translate(_ASCII)
            if len(text) > limits.NUMBER_DIGITS or not _NUMERAL[mark].fullmatch(text):
                return position
            written.append(format(Decimal(text.translate(_UNGROUPED[mark])), "f"))
        cells, mark = written, "."
    lengths = [len(cell.partition(mark)[2]) for cell in cells]
    places = max(lengths, default=0)
    digits = map(int, "\n".join(cells).replace(mark, "").split())
    scales = [10 ** (places - length) for length in range(places + 1)]
    return list(map(mul, digits, map(scales.__getitem__, lengths))), places
