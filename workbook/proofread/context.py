"""A statement in its document: the names in force, and what the prose round it says."""

import re
from collections.abc import Callable, Iterable, Sequence
from copy import copy
from functools import cached_property
from itertools import takewhile
from typing import TypeAlias

from workbook.maths.expr import Expr, Name, Span
from workbook.maths.notation.tokens import TEXT
from workbook.proofread.cues import Cues, cue
from workbook.proofread.lazy_regex import lazy
from workbook.proofread.names.ledger import Ledger
from workbook.proofread.statements import Statement

# Works out a derivative, in order to suggest a cure. It is lent from above, so that nothing here loads SymPy.
Differentiate: TypeAlias = Callable[[Expr, Name], Expr | None]
_SENTENCE_END = lazy(r"[.!?。！？\n](?:(?<=[.!?])(?:\$|\\\])*\s|(?<=[。！？])|(?<=\n)[ \t]*\n)")
_HEADING = lazy(r"\n#|\\(?:sub)*section")
_WORD = lazy(r"(?<!\\)\b[A-Za-z]{2}|[一-鿿]")
_LINE = lazy(r"[^\n]*\S[^\n]*")
_LISTED = lazy(r"[ \t]*(?:[-*+•] |\d{1,3}[.)、]|\||\\item|\\begin\{(?:itemize|enumerate))")
_LONGEST_WORD = 30
_LONGEST_SENTENCE = 400
_LONGEST_EXAMPLE = 4000


class Context:
    """`trees` are the statement's sides, with None for one that cannot be read.

    `earlier` are the example's last few statements, oldest first, and `upcoming` are its next few.
    """

    def __init__(
        self,
        cues: Cues,
        statement: Statement,
        trees: Sequence[Expr | None],
        ledger: Ledger,
        earlier: Sequence["Context"],
        upcoming: Sequence[Statement],
        differentiate: Differentiate | None,
    ) -> None:
        self.text, self.position = cues.text, statement.region.start
        self.statement, self.trees, self.ledger = statement, trees, ledger
        self.earlier = earlier
        # Whether each link held, once that has been decided.
        self.held: list[bool] = []
        self.upcoming, self.differentiate, self._cues = upcoming, differentiate, cues

    def with_names(self, ledger: Ledger, trees: Sequence[Expr | None]) -> "Context":
        """Returns the same statement as it reads with other names in force."""
        other = copy(self)
        other.ledger, other.trees = ledger, trees
        return other

    @property
    def is_prose(self) -> bool:
        return self.statement.region.opens == self.position

    def nearby_says(self, name: str, *, sentences: int = 2) -> bool:
        return any(self._cues.found(name, span) for span in self._nearby(sentences))

    def said_at(self, name: str) -> int | None:
        """Returns where the statement's own sentence last has a cue."""
        return max((at for span in self._nearby(1) for at in self._places(name, span)), default=None)

    def _places(self, name: str, span: Span) -> list[int]:
        return [found.start() for found in cue(name).finditer(self.text, *span)] if self._cues.found(name, span) else []

    def nearby_text(self) -> str:
        return " ".join(self.text[start:end] for start, end in self._nearby(2))

    def example_says(self, name: str) -> bool:
        return bool(self._cues.found(name, self._example))

    def example_says_of(self, name: str, names: Iterable[Name]) -> bool:
        """Whether a cue's sentence names one of these outside the statement, or speaks of matrices at large."""
        letters = "|".join(re.escape(name.text) for name in names)
        subject, (start, end) = re.compile(rf"(?<![A-Za-z])(?:{letters})(?![a-z])|matri[xc]|矩阵"), self.statement.span
        return any(
            subject.search(self.text, first, min(last, start)) or subject.search(self.text, max(first, end), last)
            for first, last in self._split(*self._example)
            if self._cues.found(name, (first, last))
        )

    def example_numbers(self, name: str) -> list[int]:
        return self._cues.numbers(name, self._example)

    def lead_in_says(self, name: str) -> bool:
        """Whether the statement is in a list or table, and the line that introduces that has a cue."""
        return any(self._cues.found(name, line) for line in self._lead_in[:1])

    def first_row_says(self, name: str) -> bool:
        return any(cue(name).search(self.text[start:end]) for start, end in self._lead_in[1:])

    @cached_property
    def _lead_in(self) -> list[Span]:
        """The line before the list or table that holds the statement, and the first line of that."""
        start = self.text.rfind("\n", 0, self._example[0]) + 1
        lines = [line.span() for line in _LINE.finditer(self.text, start, self.statement.span[1])]
        listed = sum(1 for _ in takewhile(lambda line: _LISTED.match(self.text, *line), reversed(lines)))
        return [(0, 0), *lines][-listed - 1 :][:2] if listed else []

    def follows(self, name: str) -> bool:
        """Whether a cue is the last word before the formula."""
        opens = self.statement.region.opens
        before = self.text[max(0, opens - _LONGEST_WORD) : opens].rstrip(" ,:，：\n")
        is_first = not self.text[self.position : self.statement.span[0]].strip()
        return is_first and any(found.end() == len(before) for found in cue(name).finditer(before))

    def precedes(self, name: str) -> bool:
        """Whether a cue comes straight after the formula."""
        closes = self.statement.region.closes
        # In prose, the words after a result are kept with it, since they may be its unit.
        if self.is_prose and (tokens := self.statement.region.tokens) and tokens[-1].kind is TEXT:
            closes = tokens[-1].start
        return bool(cue(name).match(self.text[closes : closes + _LONGEST_SENTENCE].lstrip(" \n")))

    def _nearby(self, sentences: int) -> list[Span]:
        """Returns the statement's own sentence and, when `sentences` is 2, the one on either side."""
        own, neighbours = self._sentences
        # The sentence of a display runs on across the blank lines round it.
        return [own, *neighbours] if sentences > 1 or self.statement.region.display else [own]

    @cached_property
    def _sentences(self) -> tuple[Span, list[Span]]:
        start = self.statement.span[0]
        *earlier, (opening, _) = self._split(min(start, max(self.ledger.began, start - _LONGEST_SENTENCE)), start)
        (_, closing), *later = self._split(start, self._example[1])
        worded = ((span for span in spans if _WORD.search(self.text, *span)) for spans in (earlier[::-1], later))
        return (opening, closing), [span for spans in worded if (span := next(spans, None))]

    @cached_property
    def _example(self) -> Span:
        start, end = self.statement.span
        heading = _HEADING.search(self.text, end, end + _LONGEST_SENTENCE)
        return max(self.ledger.began, start - _LONGEST_EXAMPLE), heading.start() if heading else end + _LONGEST_SENTENCE

    def _split(self, start: int, end: int) -> list[Span]:
        edges = [start, *(edge for stop in _SENTENCE_END.finditer(self.text, start, end) for edge in stop.span()), end]
        return list(zip(edges[::2], edges[1::2], strict=True))
