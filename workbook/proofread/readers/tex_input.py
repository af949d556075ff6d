"""TeX's view of a text: a stream of commands, braces and characters, from which arguments are taken."""

import re

from workbook.proofread.lazy_regex import lazy
from workbook.proofread.readers.tracing import Piece

_PIECE = lazy(r"\\(?:[A-Za-z@]+|.)?|#+[1-9]?|[{}\[\]()]|[^\\#{}\[\]()]{1,400}", re.DOTALL)
_BRACES = {"{": 1, "}": -1}
_PARENTHESES = {**_BRACES, "(": 1, ")": -1}


class Inert(Piece):
    """A command with its built-in meaning, whatever it has been redefined as."""

    __slots__ = ()


class TexInput:
    def __init__(self, text: str) -> None:
        self.text, self.position = text, 0
        self.pending: list[Piece] = []
        # Characters put back so far, which measures the work that expansion has cost.
        self.spent = 0

    def take(self) -> Piece | None:
        if self.pending:
            return self.pending.pop()
        if not (found := _PIECE.match(self.text, self.position)):
            return None
        self.position = found.end()
        return Piece(found[0], *found.span(), True)

    def take_to(self, end: int) -> Piece:
        """Takes a stretch of the text in one piece. Nothing may be pending."""
        start, self.position = self.position, end
        return Piece(self.text[start:end], start, end, True)

    def put_back(self, pieces: list[Piece]) -> None:
        self.spent += sum(len(piece.text) for piece in pieces)
        self.pending += reversed(pieces)

    def character(self) -> Piece | None:
        """Takes the next command or character, past any space."""
        while (piece := self.take()) and not piece.text.strip():
            pass
        if piece is None or piece.text[0] in "\\#" or len(piece.text) == 1:
            return piece
        after = len(piece.text) - len(piece.text.lstrip()) + 1
        if rest := piece.text[after:]:
            self.pending.append(piece._replace(text=rest, start=piece.start + after * piece.copied))
        if piece.copied:
            return Piece(piece.text[after - 1], piece.start + after - 1, piece.start + after, True)
        return piece._replace(text=piece.text[after - 1])

    def accept(self, text: str) -> bool:
        """Takes a character if it is the one that comes next. Otherwise even the space before it is left."""
        return self.is_next(text) and bool(self.character())

    def is_next(self, text: str) -> bool:
        passed = []
        while piece := self.take():
            passed.append(piece)
            if piece.text.strip():
                break
        self.pending += reversed(passed)
        return bool(passed) and passed[-1].text.lstrip().startswith(text)

    def argument(self) -> tuple[list[Piece], int] | None:
        """Returns an argument without its braces, and where it ends."""
        piece = self.character()
        if piece and piece.text == "}":
            self.pending.append(piece)
            return None
        return piece and (self.until("}") if piece.text == "{" else ([piece], piece.end))

    def optional(self) -> list[Piece] | None:
        found = self.until("]") if self.accept("[") else None
        return found[0] if found else None

    def until(self, closer: str) -> tuple[list[Piece], int] | None:
        inside: list[Piece] = []
        depth, steps = 0, _PARENTHESES if closer == ")" else _BRACES
        while piece := self.take():
            if piece.text == closer and not depth:
                return inside, piece.end
            inside.append(piece)
            depth += steps.get(piece.text, 0)
            if depth < 0:
                break
        self.put_back(inside)
        return None


def pieces_of(text: str) -> tuple[Piece, ...]:
    return tuple(Piece(found, 0, 0) for found in _PIECE.findall(text))


def text_of(pieces: list[Piece] | None) -> str:
    return "".join(piece.text for piece in pieces or ()).strip()
