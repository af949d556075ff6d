"""What a reader makes of a document."""

import re
from dataclasses import dataclass

from workbook.expr import Span
from workbook.notation.tokens import Token

_NOT_NEWLINE = re.compile(r"[^\n]")


@dataclass(frozen=True, slots=True)
class Region:
    """A formula: its content from `start` to `end`, and with its delimiters from `opens` to `closes`."""

    opens: int
    start: int
    end: int
    closes: int
    display: bool
    # An equation in prose comes ready in tokens, since only its reader knows which words are units.
    tokens: list[Token] | None = None


@dataclass(frozen=True, slots=True)
class Reading:
    """`text` is the document with code and comments blanked, so every offset is the document's own.

    Names are forgotten at each of `sections`. A line that only looks like a title is one of `titles`.
    """

    text: str
    regions: list[Region]
    sections: list[int]
    titles: tuple[int, ...] = ()


def blanked(text: str) -> str:
    return _NOT_NEWLINE.sub(" ", text) if "\n" in text else " " * len(text)


def blanked_at(spans: list[Span], text: str) -> str:
    pieces: list[str] = []
    reached = 0
    for start, end in spans:
        pieces += text[reached:start], blanked(text[start:end])
        reached = end
    return "".join([*pieces, text[reached:]])


def without(pattern: re.Pattern[str], text: str) -> str:
    return pattern.sub(lambda match: blanked(match[0]), text)
