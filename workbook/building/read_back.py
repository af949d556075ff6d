"""Reads a printed formula with the checker's splitter and parser. Variants share sides, so each is read once."""

import re
from functools import lru_cache

from workbook.frozen import Frozen
from workbook.maths.expr import Apply, Expr, Name
from workbook.maths.notation.cursor import ParseError
from workbook.maths.notation.formula import as_products
from workbook.maths.notation.latex import RELATIONS
from workbook.maths.notation.outline import outline
from workbook.maths.notation.parser import parse_tokens
from workbook.maths.notation.stencil import as_pattern, cut, cut_numbers, filled, numbered
from workbook.proofread.readers.reading import Region
from workbook.proofread.statements import statements_in

_SIDES_KEPT = 8192
# A reason, whose formulas may have braces of their own.
_REASON = re.compile(r"(?:&& |\\\\\s*&\\qquad )\\text\{((?:\$[^$]*\$|[^$\\{}]|\\.|\{(?:[^{}]|\{[^{}]*\})*\})*+)\}")
_IN_REASON = re.compile(r"\\.|\$([^$]*)\$")
# An indented row goes on with the side above it, even inside a bracket.
_CONTINUATION = re.compile(r"(?:\\\\|\\cr)\s*&\\quad ")
_SIGNS = {latex: sign for sign, latex in RELATIONS.items()} | {r"\lt": "<", r"\gt": ">"}
# Markdown puts each later row of a matrix on an indented line.
_MATRIX_ROW = re.compile(r"\n +")
# A relation, or the end of a display's row with none after it.
_JOINT = re.compile(rf" (?:\\\\\n)?&?({'|'.join(map(re.escape, _SIGNS))}) | \\\\\n")


class ReadChain(Frozen):
    sides: list[str]
    relations: list[str]


def read_back(latex: str) -> list[ReadChain]:
    """Returns a formula's statements, and then those of the formulas in its reasons."""
    latex = _MATRIX_ROW.sub(" ", latex)
    reasons: list[str] = []
    if r"\text" in latex:
        pieces = _REASON.split(latex)
        latex, reasons = "".join(pieces[::2]), pieces[1::2]
    first, *rest = _JOINT.split(_CONTINUATION.sub(" ", latex) if r"\quad" in latex else latex)
    chains = [ReadChain([first], [])]
    for sign, side in zip(rest[::2], rest[1::2], strict=True):
        if sign:
            chains[-1].sides.append(side)
            chains[-1].relations.append(_SIGNS[sign])
        else:
            chains.append(ReadChain([side], []))
    for reason in reasons:
        chains += (chain for inner in _IN_REASON.findall(reason) if inner for chain in read_back(inner))
    return chains


class ReadSide(Frozen, eq=False):
    """`heads` are the names before a bracket, and `functions` says which of them are not factors."""

    latex: str
    stencil: str
    numbers: list[str]
    heads: frozenset[Name]

    def outline(self, functions: frozenset[Name]) -> str:
        return filled(_outline(self.stencil, functions), map(_number_outline, self.numbers))

    def tree(self, functions: frozenset[Name]) -> Expr:
        return as_products(_parsed(self.latex), functions.__contains__)


@lru_cache(maxsize=_SIDES_KEPT)
def read_side(latex: str) -> ReadSide:
    """Raises ParseError unless the text is one whole formula."""
    stencil, numbers = cut_numbers(latex)
    return ReadSide(latex, stencil, numbers, _read_stencil(stencil)[1])


@lru_cache(maxsize=_SIDES_KEPT)
def _number_outline(latex: str) -> str:
    stencil, numerals = cut(latex)
    return filled(_outline(stencil, frozenset()), numerals)


@lru_cache(maxsize=_SIDES_KEPT)
def _read_stencil(stencil: str) -> tuple[Expr, frozenset[Name]]:
    tree = _parsed(numbered(stencil))
    return tree, frozenset([node.function for node in tree.walk() if type(node) is Apply])


@lru_cache(maxsize=_SIDES_KEPT)
def _outline(stencil: str, functions: frozenset[Name]) -> str:
    tree, heads = _read_stencil(stencil)
    return as_pattern(outline(tree if functions == heads else as_products(tree, functions.__contains__)))


def _parsed(latex: str) -> Expr:
    statements = statements_in(latex, Region(0, 0, len(latex), len(latex), display=True))
    sides = [side for statement in statements for side in statement.sides]
    if len(sides) != 1:
        raise ParseError(f"it has {len(sides)} sides where one was meant", 0)
    return parse_tokens(sides[0].tokens)
