"""The parser's place in a run of tokens, and its errors."""

from collections.abc import Sequence

from workbook.expr import Span
from workbook.notation.tokens import Kind, Token


class ParseError(Exception):
    """The text cannot be read with certainty from `position` on."""

    def __init__(self, reason: str, position: int) -> None:
        super().__init__(reason)
        self.reason = reason
        self.position = position


class Cursor:
    def __init__(self, tokens: Sequence[Token]) -> None:
        end = tokens[-1].end if tokens else 0
        self.tokens = [*tokens, Token(Kind.END, "", end, end)]
        self.index = 0
        self.next = self.tokens[0]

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
        self.index, self.next = index, self.tokens[index]

    def take(self) -> Token:
        token = self.next
        if token.kind is Kind.END:
            raise self.error("the formula ends too soon")
        self.index += 1
        self.next = self.tokens[self.index]
        return token

    def at(self, symbol: str) -> bool:
        return self.next.text == symbol and self.next.kind is Kind.SYMBOL

    def accept(self, symbol: str) -> bool:
        if self.next.text != symbol or self.next.kind is not Kind.SYMBOL:
            return False
        self.take()
        return True

    def expect(self, symbol: str) -> None:
        if not self.accept(symbol):
            raise self.error(f"`{symbol}` is missing")

    def split_first_digit(self) -> None:
        """Makes the next digit a token of its own, as TeX does in `\\frac12`."""
        kind, text, start, end = self.next
        if kind is Kind.NUMBER and len(text) > 1 and text[:2].isdigit():
            rest = Token(kind, text[1:], min(start + 1, end), end)
            self.tokens[self.index : self.index + 1] = Token(kind, text[0], start, rest.start), rest
            self.move_to(self.index)

    def since(self, start: int) -> Span:
        return start, self.tokens[self.index - 1].end

    def error(self, reason: str) -> ParseError:
        return ParseError(reason, self.next.start)
