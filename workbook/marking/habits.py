"""Respells what students habitually write around a number or a matrix, where only one thing can be meant."""

import re
import unicodedata
from contextlib import suppress
from fractions import Fraction

from workbook.errors import InputError
from workbook.expr import TRANSPOSE
from workbook.judge.arrays import is_scalar
from workbook.judge.evaluator import evaluate
from workbook.judge.failures import Undecidable
from workbook.marking.grid import Grid, places_of, value_of
from workbook.notation.formula import read_formula
from workbook.working.accepted import window

_MIXED_NUMBER = re.compile(r"(?<![\d.])(\d{1,40}) ?([¼-¾⅐-⅞])")
_PRECISION = re.compile(r"(?<=\d)(?:\.{3}|…)|,? ?\(?(?:to )?\d+ ?(?:d\.? ?p\.?|decimal places?)\)?$", re.IGNORECASE)
_TWO_FORMS = re.compile(r"(.+) \(([^()]+)\)|(.+) or (.+)")
_BOTH_SIGNS = re.compile(r"(?:\w ?= ?)?(?:±|\+/?-|\\pm) ?([^-+,;]+)")
_FACTOR_OF_ROWS = re.compile(r"([^\[\]]*)\[([^\[\]]*;[^\[\]]*)\]([^\[\]]*)")
SPACE_BETWEEN_NUMBERS = re.compile(r"(?<=\d) (?=-?\.?\d)")


def respelled(text: str, key: Grid) -> str:
    text = _MIXED_NUMBER.sub(_improper, _PRECISION.sub("", text))
    # A raised decimal point, and NumPy's whole numbers.
    text = re.sub(r"(?<![\d.])0·(?=\d)", "0.", re.sub(r"(?<=\d)\.(?=[ \]])", "", text))
    text = re.sub(r"^(?:line|step) (?=\d+$)", "", text, flags=re.IGNORECASE).replace("Σ_", "∑_")
    if any(TRANSPOSE in tree.names() for tree in key.trees):
        text = re.sub(r"(?<=[X)\]θ}_\w])['′](?!\S*\) ?=)", "^T ", text)
    elif key.flat and len(key.entries) > 1:
        text = re.sub(r"(?<=\])['′]$", "", text)
    if len(key.entries) == 2 and (both := _BOTH_SIGNS.fullmatch(text)):
        return f"-{both[1]}, {both[1]}"
    if len(key.entries) == 1 and (forms := _TWO_FORMS.fullmatch(text)) and _agree(*filter(None, forms.groups())):
        return " ≈ ".join(filter(None, forms.groups()))
    if (
        not key.flat
        and (rows := _FACTOR_OF_ROWS.fullmatch(re.split("[=≈]", text)[-1].strip()))
        and (rows[1] or rows[3])
    ):
        inner = rows[2] if "," in rows[2] else SPACE_BETWEEN_NUMBERS.sub(", ", rows[2])
        return f"{rows[1]}[[{inner.replace(';', '], [')}]]{rows[3]}"
    return text


def with_likely_brackets(text: str) -> str:
    """Returns the other thing that `1/m (y − x)`, `x^-1/2` or `2·75` can mean."""
    text = re.sub(r"(?<![\w^])(\w+/[^\W\d_]) (?=\()", r"(\1) ", text)
    return re.sub(r"^(-?\d+)·(?=\d+$)", r"\1.", re.sub(r"\^(-?\d/\d)", r"^(\1)", text))


def _improper(mixed: re.Match[str]) -> str:
    value = int(mixed[1]) + Fraction(unicodedata.normalize("NFKC", mixed[2]).replace("⁄", "/"))
    return f"({value})"


def _agree(*texts: str) -> bool:
    """Whether they are a value and its decimal, as in `14/15 (0.9333)`."""
    with suppress(InputError, Undecidable):
        first, second = (read_formula(text.rpartition("=")[2].lstrip("≈ ")) for text in texts)
        places = max(map(places_of, (first, second)))
        if not all(is_scalar(evaluate(tree)) for tree in (first, second)):
            return False
        values = list(map(value_of, (first, second)))
        return places > 0 and any(window(a, places).admits(b) for a, b in (values, values[::-1]))
    return False
