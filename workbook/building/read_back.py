"""Reads a printed formula with the checker's splitter and parser."""

import re
from collections.abc import Iterator
from functools import lru_cache

from workbook.frozen import Frozen
from workbook.maths.expr import Expr
from workbook.maths.notation.cursor import ParseError
from workbook.maths.notation.latex import RELATIONS
from workbook.maths.notation.parser import parse_tokens
from workbook.maths.notation.tokens import NAME, SYMBOL, Token
from workbook.proofread.notation.statistics import Quantity
from workbook.proofread.readers.reading import Region
from workbook.proofread.statements import statements_in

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
    pieces = _REASON.split(_MATRIX_ROW.sub(" ", latex))
    maths, reasons = "".join(pieces[::2]), pieces[1::2]
    first, *rest = _JOINT.split(_CONTINUATION.sub(" ", maths))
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


@lru_cache(maxsize=16)
def read_side(latex: str) -> Expr:
    """Raises ParseError unless the text is one whole formula. Every name before a bracket is read as a function."""
    statements = statements_in(latex, Region(0, 0, len(latex), len(latex), display=True))
    sides = [side for statement in statements for side in statement.sides]
    if len(sides) != 1:
        raise ParseError(f"it has {len(sides)} sides where one was meant", 0)
    return parse_tokens([plain for token in sides[0].tokens for plain in _as_printed(token)])


def _as_printed(token: Token) -> Iterator[Token]:
    """The checker has a sign of its own for the trace, and takes H(Y) for one name."""
    if isinstance(name := token.text, Quantity):
        yield from (Token(NAME, name.partition("(")[0], *token.span), Token(SYMBOL, "(", *token.span))
        yield from (plain for inner in name.inside for plain in _as_printed(inner))
        yield Token(SYMBOL, ")", *token.span)
    else:
        yield Token(NAME, "tr", *token.span) if name == r"\trace" else token
