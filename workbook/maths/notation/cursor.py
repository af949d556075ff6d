"""The parser's place in a run of tokens, and its errors."""

from collections.abc import Sequence

from workbook.maths.expr import Place
from workbook.maths.notation.tokens import END, NUMBER, SYMBOL, Token


class ParseError(Exception):
    """The text cannot be read with certainty from `position` on."""

    def __init__(self, reason: str, position: int) -> None:
        super().__init__(reason)
        self.reason = reason
        self.position = position


class Cursor:
    """`symbol` is the text of the `next` token when that is a symbol, and otherwise empty."""

    def __init__(self, tokens: Sequence[Token]) -> None:
        end = tokens[-1].end if tokens else 0
        self.tokens = [*tokens, Token(END, "", end, end)]
        self.move_to(0)

    @property
    def previous(self) -> Token:
        return self.tokens[self.index - 1]

    @property
    def touching(self) -> bool:
        """Whether the next token follows the last with no space."""
        return self.previous.end == self.next.start

    def peek(self, ahead: int = 1) -> Token:
        return self.tokens[min(self.index + ahead, len(self.tokens) - 1)]

    def move_to(self, index: int) -> None:
        self.index = index
        self.next = token = self.tokens[index]
        self.symbol = token.text if token.kind is SYMBOL else ""

    def take(self) -> Token:
        token = self.next
        if token.kind is END:
            raise self.error("the formula ends too soon")
        self.move_to(self.index + 1)
        return token

    def accept(self, symbol: str) -> bool:
        if self.symbol != symbol:
            return False
        self.move_to(self.index + 1)
        return True

    def expect(self, symbol: str) -> None:
        if not self.accept(symbol):
            raise self.error(f"`{symbol}` is missing")

    def split_first_digit(self) -> None:
        """Makes the first digit of the number ahead a token of its own, as TeX does in `\\frac12`."""
        token, text = self.next, self.next.text
        if len(text) > 1 and text[:2].isdigit():
            rest = Token(NUMBER, text[1:], min(token.start + 1, token.end), token.end)
            self.tokens[self.index : self.index + 1] = Token(NUMBER, text[0], token.start, rest.start), rest
            self.move_to(self.index)

    def since(self, start: int) -> Place:
        return Place((start, self.tokens[self.index - 1].end))

    def error(self, reason: str) -> ParseError:
        return ParseError(reason, self.next.start)
