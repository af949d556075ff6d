"""Reads a vector or matrix whose entries or rows may be named, as in `θ1 = 2, θ0 = 1`, in the question's order."""

import re
import unicodedata
from collections.abc import Sequence

from workbook.answers.grid import Grid
from workbook.answers.handler import Asked, Reading, Unreadable
from workbook.answers.marking.unworked import multiplied_out
from workbook.answers.reading.cells import read_last_side, read_value
from workbook.frozen import replace
from workbook.maths.notation.vocabulary import GREEK

_SIGN = r"[^\s,;()\[\]=≈]"
_NAME = rf"(?:[^\W\d]+ (?=\d))?{_SIGN}(?:{_SIGN}|\([^()]*\))*+"
_LABEL = re.compile(rf"(?:^|(?<=[,;(\[]))\s*({_NAME})\s*[=≈]")
_NAMED_TUPLE = re.compile(rf"(?:^|[=≈] ?)[(\[]({_NAME}(?:[,;] ?{_NAME})+)[)\]][^\s=≈]* ?[=≈] ?([^=≈]+)$")
_ONE_NAME = re.compile(r"(?:[∂d]\w+/∂?)?[^\W\d]+\d*(?:\^?\(\d+\)\d*)?")
_NUMBERS = r"-?[\d./]+|[(\[][-\d., /]+[)\]]"
_LOOSE_SEPARATOR = re.compile(rf" & |(?<=[\d)\]]) (?=[^\W\d]\w* ?= ?(?:{_NUMBERS})(?:$|[ ,]))")
_DECORATION = re.compile(r"\\(?:mathbf|boldsymbol|bm|vec|hat)|[_{}\\*\u0302\u20d7]")
_GREEK_NAMES = str.maketrans({letter: name for name, letter in GREEK.items()})
_INTERCEPTS = frozenset({"b", "c", "w0", "theta0", "beta0", "intercept", "bias", "截距"})
_SLOPES = frozenset({"a", "k", "m", "w", "theta", "beta", "slope", "gradient", "coef", "weight", "weights", "斜率"})
# Names that go in this order wherever the question has none of its own for them.
_USUAL = (("x", "y"), ("x", "y", "z"), ("r", "c"), ("rows", "cols"), ("rows", "columns"))


def read_entries(text: str, asked: Asked, variables: Sequence[str]) -> Reading:
    if "\\" not in text and (asked.key.flat or "&" not in text):
        text = _LOOSE_SEPARATOR.sub(", ", text)
    if (named := _NAMED_TUPLE.search(text)) and (labels := _names_in(named, variables)):
        return _in_order(read_value(named[2], asked), labels, variables, asked.key)
    if len(labels := _LABEL.findall(text)) > 1:
        return _in_order(read_value(" ".join(_LABEL.sub(" ", text).split()), asked), labels, variables, asked.key)
    return read_last_side(text, asked)


def _names_in(named: re.Match[str], variables: Sequence[str]) -> list[str]:
    """Returns nothing for working, such as the middle of `∇f = (y, x) = (3, 2)`."""
    items = re.split("[,;] ?", named[1])
    folded, product = list(map(_folded, items)), f"(?:{'|'.join(re.escape(_folded(name)) for name in variables)})+"
    is_working = named.start() and any(re.fullmatch(product, item) for item in folded)
    return items if all(map(_ONE_NAME.fullmatch, folded)) and not is_working else []


def _in_order(reading: Reading, labels: Sequence[str], variables: Sequence[str], key: Grid) -> Reading:
    """Puts what is named where the question has it. Its place counts only if the names cannot mean another."""
    grid = reading.grid
    pieces = [(entry,) for entry in grid.entries] if grid.flat else grid.rows
    # The first label may be the whole vector's.
    names = list(map(_folded, labels[-len(pieces) :]))
    if len(names) != len(pieces):
        raise Unreadable("order")
    if 1 not in key.shape and not grid.flat:
        # Letters, as in x = (1, 2), y = (3, 4), may as well name columns.
        if names[0].startswith("col") or (order := _by_number(names)) is None:
            raise Unreadable("order")
    elif (order := _order(names, list(map(_folded, variables)))) is None:
        # Of a and b, either may be a line's slope.
        is_in_order = names == sorted(set(names)) or (names == ["b", "a"] and not variables)
        if is_in_order and all(len(name) == 1 and name not in variables for name in names):
            return replace(reading, doubt="order")
        raise Unreadable("order")
    rows = tuple(pieces[place] for place in order)
    if not grid.flat:
        return replace(reading, grid=Grid(rows, flat=False))
    # The last name may hold all the slopes, as in b = −5, w = (1, 1).
    last = multiplied_out(Grid(rows[-1:]), ()).entries if len(rows) < len(key.entries) else rows[-1]
    return replace(reading, grid=Grid(((*(row[0] for row in rows[:-1]), *last),)))


def _order(labels: Sequence[str], variables: Sequence[str]) -> list[int] | None:
    """Returns where each of the question's entries is among these labels, or None if they do not settle that."""
    bare = [label.partition("(")[0] for label in labels]
    # The variable comes last in ∂f/∂x or f_x, and first in w₁ or w_new.
    for has in (str.endswith, str.startswith):
        named = [max((name for name in variables if has(label, name)), key=len, default="") for label in bare]
        if sorted(named) == sorted(variables):
            return list(map(named.index, variables))
    for usual in _USUAL:
        if sorted(usual) == sorted(bare) and not {*usual} & {*variables}:
            return list(map(bare.index, usual))
    if (order := _by_number(labels)) is not None:
        # Where there are several variables, x = 1, x = 2 gives no y.
        return None if len(variables) > 1 and {*labels} < {*variables} else order
    # Beside a, the letter b is as often the slope.
    intercepts = [place for place, label in enumerate(bare) if label in _INTERCEPTS - ({"b"} if "a" in bare else set())]
    slopes = [place for place in range(len(bare)) if place not in intercepts]
    if len(intercepts) != 1 or not {bare[place].rstrip("0123456789") for place in slopes} <= _SLOPES:
        return None
    order = _by_number([labels[place] for place in slopes])
    return None if order is None else [*intercepts, *(slopes[place] for place in order)]


def _by_number(labels: Sequence[str]) -> list[int] | None:
    """Orders labels that are alike, or that differ only in one number, which counts from 0 or 1."""
    if len({re.sub(r"\d+", "#", label) for label in labels}) > 1:
        return None
    columns = zip(*(re.findall(r"\d{1,9}", label) for label in labels), strict=False)
    match [list(map(int, column)) for column in columns if len(set(column)) > 1]:
        case [] if len(labels) == 1 or not labels[0][-1:].isdigit():
            return list(range(len(labels)))
        case [numbers] if (first := min(numbers)) <= 1 and sorted(numbers) == [*range(first, first + len(labels))]:
            return sorted(range(len(labels)), key=numbers.__getitem__)
    return None


def _folded(label: str) -> str:
    return _DECORATION.sub("", unicodedata.normalize("NFKC", label)).translate(_GREEK_NAMES).casefold()
