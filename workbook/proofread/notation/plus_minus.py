"""Reads ± and ∓. The term after one becomes a call of ±, which has no value until a sign is chosen."""

from workbook.maths.expr import Apply, Expr, Name
from workbook.maths.notation.parser import Parser
from workbook.maths.notation.tokens import SYMBOL, Token

PLUS_MINUS = Name("±")
READERS = {"±": "plus_minus"}
_SIGNS = {"±": "+", r"\pm": "+", "∓": "-", r"\mp": "-"}


class Notation(Parser):
    def plus_minus(self) -> Expr:
        start = self.take().start
        return Apply(PLUS_MINUS, (self.product(),), place=self.since(start))


def respelled(tokens: list[Token], text: str) -> list[Token]:
    """Puts a plain sign before each ±, so that it starts a term."""
    if _SIGNS.keys().isdisjoint([token.text for token in tokens]):
        return tokens
    spelled = []
    for token in tokens:
        if sign := _SIGNS.get(token.text):
            spelled += [Token(SYMBOL, sign, token.start, token.start), Token(SYMBOL, "±", *token.span)]
        else:
            spelled.append(token)
    return spelled
