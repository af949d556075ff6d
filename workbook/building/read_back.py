"""Reads a printed formula with the checker's splitter and parser. Each stencil is read once."""

import re
from functools import lru_cache
from typing import NamedTuple

from workbook.expr import Apply, Expr, Name
from workbook.notation.formula import as_products
from workbook.notation.outline import outline
from workbook.notation.parser import parse
from workbook.notation.stencil import SLOT, as_pattern, cut, filled, numbered
from workbook.proofread.readers.reading import Region
from workbook.proofread.statements import statements_in

# A reason, whose formulas may have braces of their own.
_REASON = re.compile(r"(?:&& |\\\\\s*&\\qquad )\\text\{((?:\$[^$]*\$|[^$\\{}]|\\.|\{(?:[^{}]|\{[^{}]*\})*\})*+)\}")
_IN_REASON = re.compile(r"\\.|\$([^$]*)\$")
# An indented row goes on with the side above it, even inside a bracket.
_CONTINUATION = re.compile(r"(?:\\\\|\\cr)\s*&\\quad ")


class ReadSide(NamedTuple):
    """A side of a statement. `functions` says which of its `heads`, the names before a bracket, are not factors."""

    stencil: str
    numerals: list[str]

    def heads(self) -> frozenset[Name]:
        """Raises ParseError if the side cannot be read."""
        return _heads(self.stencil)

    def outline(self, functions: frozenset[Name]) -> str:
        return filled(_outline(self.stencil, functions), self.numerals)

    def tree(self, functions: frozenset[Name]) -> Expr:
        latex = filled(as_pattern(numbered(self.stencil)), self.numerals)
        return as_products(parse(latex), functions.__contains__)


class ReadChain(NamedTuple):
    sides: list[ReadSide]
    relations: tuple[str, ...]


def read_back(latex: str) -> list[ReadChain]:
    """Returns a formula's statements, and then those of the formulas in its reasons."""
    pieces = _REASON.split(latex) if r"\text" in latex else [latex]
    stencil, numerals = cut("".join(pieces[::2]))
    chains = [
        ReadChain([ReadSide(side, numerals[slots]) for side, slots in sides], relations)
        for sides, relations in _statements(stencil)
    ]
    for reason in pieces[1::2]:
        chains += (chain for inner in _IN_REASON.findall(reason) if inner for chain in read_back(inner))
    return chains


@lru_cache(maxsize=8192)
def _statements(stencil: str) -> list[tuple[list[tuple[str, slice]], tuple[str, ...]]]:
    """Returns each statement's sides, with the slots that they hold, and its relations."""
    text = _CONTINUATION.sub(" ", stencil)

    def side_at(start: int, end: int) -> tuple[str, slice]:
        return text[start:end], slice(text.count(SLOT, 0, start), text.count(SLOT, 0, end))

    return [
        (
            [side_at(*side.span) if side.tokens else side_at(0, 0) for side in statement.sides],
            tuple(sign.text for sign in statement.relations),
        )
        for statement in statements_in(text, Region(0, 0, len(text), len(text), display=True))
    ]


# Trees are large, and each is needed only until its heads and outline are known.
@lru_cache(maxsize=256)
def _parsed(stencil: str) -> Expr:
    return parse(numbered(stencil))


@lru_cache(maxsize=8192)
def _heads(stencil: str) -> frozenset[Name]:
    return frozenset([node.function for node in _parsed(stencil).walk() if type(node) is Apply])


@lru_cache(maxsize=8192)
def _outline(stencil: str, functions: frozenset[Name]) -> str:
    tree = _parsed(stencil)
    return as_pattern(outline(tree if functions == _heads(stencil) else as_products(tree, functions.__contains__)))
