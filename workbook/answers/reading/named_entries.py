"""Reads a vector whose entries may be named, as in `θ1 = 2, θ0 = 1`, and puts them in the question's order."""

import re
import unicodedata
from collections.abc import Sequence

from workbook.answers.grid import Grid
from workbook.answers.handler import Asked, Reading
from workbook.answers.reading.cells import read_last_side, read_value
from workbook.frozen import replace
from workbook.maths.domain import natural_order
from workbook.maths.notation.vocabulary import GREEK

_LABEL = re.compile(r"(?:^|(?<=[,;(\[]))\s*([^\s,;()\[\]=≈]+(?:\([^()]*\))?)\s*[=≈]")
_NAMED_TUPLE = re.compile(r"\((\w+(?:, ?\w+)+)\) ?[=≈] ?([^=≈]+)")
_LOOSE_SEPARATOR = re.compile(r" & |(?<=\d) (?=[^\W\d]\w* ?= ?-?[\d.]+(?:$|[ ,]))")
_GREEK_NAMES = str.maketrans({letter: name for name, letter in GREEK.items()})
_INTERCEPTS = frozenset({"b", "c", "intercept", "bias", "截距"})
_SLOPES = frozenset({"a", "k", "m", "w", "theta", "beta", "slope", "weight", "斜率"})


def read_entries(text: str, asked: Asked, variables: Sequence[str]) -> Reading:
    if asked.key.flat and "\\" not in text:
        text = _LOOSE_SEPARATOR.sub(", ", text)
    if named := _NAMED_TUPLE.fullmatch(text):
        return _in_order(read_value(named[2], asked), re.split(", ?", named[1]), variables)
    if len(labels := _LABEL.findall(text)) > 1:
        return _in_order(read_value(_LABEL.sub(" ", text).strip(), asked), labels, variables)
    return read_last_side(text, asked)


def _in_order(reading: Reading, labels: Sequence[str], variables: Sequence[str]) -> Reading:
    """Puts named entries where the question has them."""
    entries = reading.grid.entries
    # The first label may be the whole vector's.
    order = _entry_order(labels[-len(entries) :], variables)
    if order is None or len(entries) != len(order) or not reading.grid.flat:
        return reading if list(labels) == sorted(labels) else replace(reading, doubt="order")
    return replace(reading, grid=Grid((tuple(entries[place] for place in order),)))


def _entry_order(labels: Sequence[str], variables: Sequence[str]) -> list[int] | None:
    """Returns where each of the question's entries is among these labels, or None if they do not settle that."""
    folded, wanted, places = list(map(_folded, labels)), list(map(_folded, variables)), range(len(labels))
    # The variable comes last in ∂f/∂x or f_x, and first in w₁ or w_new.
    for has in (str.endswith, str.startswith):
        named = [max((name for name in wanted if has(label, name)), key=len, default="") for label in folded]
        if sorted(named) == sorted(wanted):
            return list(map(named.index, wanted))
    if len(folded) == 2 and folded[0] in ("c", "cols", "columns") and folded[1] in ("r", "rows"):
        return [1, 0]
    # Beside a, the letter b is as often the slope.
    intercepts = _INTERCEPTS - {"b"} if "a" in folded else _INTERCEPTS
    others = [label for label in folded if label not in intercepts]
    stems, named_intercepts = {re.sub(r"\d+", "", label) for label in others}, len(folded) - len(others)
    # Only beside slopes is c an intercept: in `r = 5, c = 3` it counts columns.
    if len(stems) > 1 or named_intercepts > 1 or (named_intercepts and not stems <= _SLOPES):
        return None
    return sorted(places, key=lambda place: (folded[place] in others, natural_order(folded[place])))


def _folded(label: str) -> str:
    plain = re.sub(r"[_{}\\]|\(.*", "", unicodedata.normalize("NFKC", label))
    return plain.translate(_GREEK_NAMES).casefold()
