"""Reads a run of capitals, such as TP, or an upright word as one name, once the example gives it a value."""

from itertools import pairwise
from string import ascii_uppercase

from workbook.maths.expr import Expr, Name
from workbook.maths.notation.tokens import NAME, NUMBER, TEXT, Token
from workbook.proofread.names.ledger import Ledger
from workbook.proofread.names.roles import read_sides
from workbook.proofread.notation.statistics import Quantity
from workbook.proofread.numerals import is_fraction, numeral
from workbook.proofread.statements import EQUALITIES, Side, Statement

_CAPITALS = frozenset(ascii_uppercase)
# Any other run that is 0, as in AB = 0, is more likely a product.
_COUNTS = ("TP", "FP", "TN", "FN")


def with_meanings(trees: list[Expr | None], statement: Statement, ledger: Ledger) -> list[Expr | None]:
    if statement.region.tokens or not statement.relations:
        return trees
    known = {name.text for name in ledger.entries if type(name.text) is Quantity or name.text.isupper()}
    words = {word for word in known if len(word) > 1} | _given_a_value(trees, statement, known)
    if not words:
        return trees
    joined = [_joined(side.tokens, words) for side in statement.sides]
    if all(tokens == side.tokens for tokens, side in zip(joined, statement.sides, strict=True)):
        return trees
    return read_sides(Statement(statement.region, list(map(Side, joined)), statement.relations), ledger)


def _given_a_value(trees: list[Expr | None], statement: Statement, known: set[str]) -> set[str]:
    """Returns the word that opens a chain which ends in a number, unless its letters have values of their own."""
    tokens, last = statement.sides[0].tokens, trees[-1]
    if not tokens or last is None or not (numeral(last) or is_fraction(last)):
        return set()
    word, end = _word_at(tokens, 0)
    is_whole = end == len(tokens) or (tokens[end].text == "_" and isinstance(Side(tokens[end - 1 :]).tree, Name))
    is_product = end > 1 and (not known.isdisjoint(word) or ((found := numeral(last)) and not found.value))
    are_equal = all(sign.text in EQUALITIES for sign in statement.relations)
    return {word} if len(word) > 1 and is_whole and are_equal and (word in _COUNTS or not is_product) else set()


def _word_at(tokens: list[Token], start: int) -> tuple[str, int]:
    before = tokens[start - 1] if start else None
    if tokens[start].kind is TEXT:
        # After a number, it is a unit.
        return "" if before and before.kind is NUMBER else tokens[start].text.strip(), start + 1
    end = start + 1
    for first, second in pairwise(tokens[start : start + 4]) if not (before and before.text in "_^") else ():
        if first.end != second.start or not all(t.kind is NAME and t.text in _CAPITALS for t in (first, second)):
            break
        end += 1
    return "".join(token.text for token in tokens[start:end]) if end > start + 1 else "", end


def _joined(tokens: list[Token], words: set[str]) -> list[Token]:
    joined, start = [], 0
    while start < len(tokens):
        word, end = _word_at(tokens, start)
        name = Token(NAME, Quantity(word), tokens[start].start, tokens[end - 1].end)
        joined += [name] if word in words else tokens[start:end]
        start = end
    return joined
