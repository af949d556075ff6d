"""Reads a printed formula with the checker's splitter and parser. What recurs in other variants is read once."""

import re
from dataclasses import dataclass
from functools import lru_cache

from workbook.expr import Apply, Expr, Name
from workbook.notation.cursor import ParseError
from workbook.notation.formula import as_products
from workbook.notation.outline import outline
from workbook.notation.parser import parse
from workbook.proofread.readers.reading import Region
from workbook.proofread.statements import Side, statements_in

# A reason, whose formulas may have braces of their own.
_REASON = re.compile(r"(?:&& |\\\\\s*&\\qquad )\\text\{((?:\$[^$]*\$|[^$\\{}]|\\.|\{(?:[^{}]|\{[^{}]*\})*\})*+)\}")
_IN_REASON = re.compile(r"\\.|\$([^$]*)\$")
# An indented row goes on with the side above it, even inside a bracket.
_CONTINUATION = re.compile(r"(?:\\\\|\\cr)\s*&\\quad ")


@dataclass(frozen=True, slots=True, eq=False)
class ReadSide:
    """`heads` are the names that stand before a bracket, which may be functions or factors."""

    tree: Expr
    outline: str
    heads: frozenset[Name] = frozenset()


@dataclass(frozen=True, slots=True)
class ReadChain:
    sides: tuple[ReadSide | ParseError, ...]
    relations: tuple[str, ...]


@lru_cache(maxsize=8192)
def read_back(latex: str) -> tuple[ReadChain, ...]:
    """Returns a formula's statements, and then those of the formulas in its reasons."""
    text = _CONTINUATION.sub(" ", _REASON.sub("", latex))
    chains = [
        ReadChain(tuple([_side(text, side) for side in found.sides]), tuple([sign.text for sign in found.relations]))
        for found in statements_in(text, Region(0, 0, len(text), len(text), display=True))
    ]
    for reason in _REASON.findall(latex):
        chains += (chain for inner in _IN_REASON.findall(reason) if inner for chain in read_back(inner))
    return tuple(chains)


@lru_cache(maxsize=8192)
def with_functions(side: ReadSide, functions: frozenset[Name]) -> ReadSide:
    tree = as_products(side.tree, functions.__contains__)
    return ReadSide(tree, outline(tree))


def _side(text: str, side: Side) -> ReadSide | ParseError:
    return _parsed(text[slice(*side.span)] if side.tokens else "")


@lru_cache(maxsize=8192)
def _parsed(latex: str) -> ReadSide | ParseError:
    try:
        tree = parse(latex)
    except ParseError as error:
        return error
    spelled = outline(tree)
    applied = tree.walk() if "apply(" in spelled else ()
    return ReadSide(tree, spelled, frozenset(node.function for node in applied if isinstance(node, Apply)))
