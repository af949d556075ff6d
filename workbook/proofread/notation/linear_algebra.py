"""The notation of linear algebra."""

from workbook.maths.notation.parser import Parser
from workbook.maths.notation.tokens import Token

# The method that reads the construct which each symbol opens.
READERS: dict[str, str] = {}


class Notation(Parser):
    pass


def respelled(tokens: list[Token], text: str) -> list[Token]:
    return tokens
