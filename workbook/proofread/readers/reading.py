"""What a reader makes of a document, and what the readers share."""

import re
from bisect import bisect_left
from typing import NamedTuple

from workbook.maths.expr import Span
from workbook.maths.notation.tokens import Token
from workbook.proofread.lazy_regex import lazy

_NOT_NEWLINE = lazy(r"[^\n]")


class Region(NamedTuple):
    """A formula: its content from `start` to `end`, and with its delimiters from `opens` to `closes`."""

    opens: int
    start: int
    end: int
    closes: int
    display: bool
    # An equation in prose comes ready in tokens, since only its reader knows which words are units.
    tokens: list[Token] | None = None


class Reading(NamedTuple):
    """`text` is the document with code and comments blanked, so every offset is the document's own.

    Names are forgotten at each of `sections`. A line that only looks like a title is one of `titles`.
    """

    text: str
    regions: list[Region]
    sections: list[int]
    titles: tuple[int, ...] = ()

    def between(self, start: int, end: int) -> "Reading":
        """Returns a part of the text as a document of its own."""
        first, last = (bisect_left(self.regions, edge, key=lambda region: region.opens) for edge in (start, end))
        regions = [
            Region(found.opens - start, found.start - start, found.end - start, found.closes - start, found.display)
            for found in self.regions[first:last]
        ]
        sections, titles = (
            [place - start for place in places[bisect_left(places, start) : bisect_left(places, end)]]
            for places in (self.sections, self.titles)
        )
        return Reading(self.text[start:end], regions, sections, tuple(titles))


def blanked(text: str) -> str:
    return _NOT_NEWLINE.sub(" ", text) if "\n" in text else " " * len(text)


def blanked_at(spans: list[Span], text: str) -> str:
    pieces: list[str] = []
    reached = 0
    for start, end in spans:
        pieces += text[reached:start], blanked(text[start:end])
        reached = end
    return "".join([*pieces, text[reached:]])


class Lookahead:
    """Finds what closes a construct, without searching the same text again for each opener that has no closer."""

    def __init__(self, text: str) -> None:
        self.text = text
        self._last: dict[str, tuple[int, int]] = {}

    def find(self, pattern: str, start: int) -> int:
        """Returns where the pattern next matches, or the length of the text."""
        asked, found = self._last.get(pattern, (0, -1))
        if not asked <= start <= found:
            match = re.compile(pattern).search(self.text, start)
            found = match.start() if match else len(self.text)
            self._last[pattern] = start, found
        return found
