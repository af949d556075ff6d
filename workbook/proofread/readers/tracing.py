"""Rewrites a document's text, and remembers where in the source each part of the new text came from."""

import sys
from bisect import bisect_left, bisect_right
from collections.abc import Iterable
from itertools import accumulate
from typing import NamedTuple

from workbook.maths.expr import Span


class Piece(NamedTuple):
    """New text that stands for `start` to `end` of the old. A `copied` one matches it character by character."""

    text: str
    start: int
    end: int
    copied: bool = False


class _Step(NamedTuple):
    pieces: list[Piece]
    offsets: list[int]

    def back(self, span: Span) -> Span:
        start, end = span
        first = max(0, bisect_right(self.offsets, start) - 1)
        least, most = sys.maxsize, 0
        for index in range(first, max(first + 1, bisect_left(self.offsets, end, first))):
            _, opens, closes, copied = self.pieces[index]
            if copied:
                offset = self.offsets[index]
                opens, closes = opens + max(0, start - offset), min(closes, opens + end - offset)
            least, most = min(least, opens), max(most, closes)
        return least, most

    def forward(self, spans: list[Span]) -> list[Span]:
        # A macro may reorder its arguments, so what is searched is the furthest that any piece so far has reached.
        reached = list(accumulate((piece.end for piece in self.pieces), max))

        def moved(position: int) -> int:
            index = min(bisect_right(reached, position), len(reached) - 1)
            piece = self.pieces[index]
            within = position - piece.start if piece.copied or position >= piece.end else 0
            return self.offsets[index] + max(0, within)

        return [(moved(start), moved(end)) for start, end in spans] if reached else []


class Traced(NamedTuple):
    text: str
    steps: tuple[_Step, ...] = ()

    def in_source(self, span: Span) -> Span:
        for step in reversed(self.steps):
            span = step.back(span)
        return span

    def from_source(self, spans: list[Span]) -> list[Span]:
        """Returns the parts of the new text that stand for these parts of the source."""
        for step in self.steps if spans else ():
            spans = step.forward(spans)
        return spans

    def replaced_by(self, pieces: list[Piece]) -> "Traced":
        offsets = [0, *accumulate(len(piece.text) for piece in pieces)][:-1]
        return Traced("".join([piece.text for piece in pieces]), (*self.steps, _Step(pieces, offsets)))

    def edited(self, edits: Iterable[Piece]) -> "Traced":
        """Applies edits that are in order and do not overlap."""
        pieces: list[Piece] = []
        end = 0
        for edit in edits:
            pieces += Piece(self.text[end : edit.start], end, edit.start, copied=True), edit
            end = edit.end
        rest = Piece(self.text[end:], end, len(self.text), copied=True)
        return self.replaced_by([piece for piece in (*pieces, rest) if piece.text]) if pieces else self
