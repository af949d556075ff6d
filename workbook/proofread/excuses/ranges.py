"""Ranges of values: one in which a formula holds, as √(x²) = −x does below 0, and one that a function is given on."""

import re
from collections.abc import Iterator
from fractions import Fraction
from itertools import product

from workbook.maths.expr import CONSTANTS, Call, Expr, Name, Number, Power
from workbook.maths.scope import Near, Scope
from workbook.maths.values import Exact
from workbook.proofread.glance import surely_agree
from workbook.proofread.names.ledger import names_in, with_bodies

_IN_PIECES = frozenset(
    {"abs", "sqrt", "root", "max", "min", "sign", "arcsin", "arccos", "arctan", "arccot", "arcsec", "arccsc"}
    | {"floor", "ceil"}
)
_NUMBER, _BELOW, _ABOVE = r"(-?\d{1,9}(?:\.\d{1,9})?)", r" ?(?:<=?|≤|\\leq?) ?", r" ?(?:>=?|≥|\\geq?) ?"
_INTERVAL = rf"(?:on|in|interval|在|区间|∈) ?\$?[\[(]{_NUMBER}, ?{_NUMBER}[\])]"
_NEAR_A_DEFINITION = 120
_RADIUS, _SMALL, _PAST = Fraction(1, 9), Fraction(3, 8), Fraction(11, 7)
_MOST_LETTERS_APART, _MOST_NUMERALS = 3, 3


def holds_in_a_range(left: Expr, right: Expr, scope: Scope) -> bool:
    """Whether the sides agree on some range of values. Prose may state that in any words, so it is not read."""
    trees = with_bodies((left, right), scope)
    nodes = [node for tree in trees for node in tree.walk()]
    if not any(map(_is_in_pieces, nodes)):
        return False
    names = dict.fromkeys(name for tree in trees for name in names_in(tree))
    letters = [name for name in names if name not in scope.meanings and name not in CONSTANTS]
    # A formula changes its form near one of its own numbers.
    numerals = sorted({node.value for node in nodes if isinstance(node, Number)})[-_MOST_NUMERALS:]
    return any(
        surely_agree(left, right, scope.extended(ranges))
        for size in (_SMALL, _PAST, *(numeral + _PAST for numeral in numerals))
        for ranges in _with_each_sign(letters, size)
    )


def is_outside_its_range(value: Exact, letter: str, text: str, defined_at: int) -> bool:
    """Whether the text beside a function's definition gives it on a range that does not hold this value."""
    near, x = text[max(0, defined_at - _NEAR_A_DEFINITION) : defined_at + _NEAR_A_DEFINITION], re.escape(letter)
    intervals = re.findall(_INTERVAL, near)
    lows = re.findall(rf"{_NUMBER}{_BELOW}{x}\b", near) + re.findall(rf"{x}{_ABOVE}{_NUMBER}", near)
    lows += [low for low, _ in intervals]
    highs = re.findall(rf"{x}{_BELOW}{_NUMBER}", near) + [high for _, high in intervals]
    left_out = re.findall(rf"{x} ?[<>] ?{_NUMBER}", near) + re.findall(rf"{_NUMBER} ?< ?{x}\b", near)
    if any(value == Fraction(end) for end in left_out):
        return True
    return any(value < Fraction(low) for low in lows) or any(value > Fraction(high) for high in highs)


def _is_in_pieces(node: Expr) -> bool:
    if isinstance(node, Power):
        is_decimal = isinstance(node.exponent, Number) and node.exponent.places > 0
        return bool(node.base.children and (node.exponent.children or is_decimal))
    return isinstance(node, Call) and node.function in _IN_PIECES


def _with_each_sign(letters: list[Name], size: Fraction) -> Iterator[dict[Name, Near]]:
    is_few = len(letters) <= _MOST_LETTERS_APART
    for signs in product((1, -1), repeat=len(letters)) if is_few else ([1] * len(letters), [-1] * len(letters)):
        yield {letter: Near(sign * size, _RADIUS) for letter, sign in zip(letters, signs, strict=True)}
