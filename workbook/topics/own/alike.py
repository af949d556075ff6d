"""Tells whether two options of a question say the same thing, however their numbers and formulas are written."""

import re
from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache

from workbook.errors import InputError
from workbook.exercise.markup import Latex, Markup, Passage
from workbook.maths.expr import TRANSPOSE, Expr, Name, ungrouped, variables_of
from workbook.maths.notation.cursor import ParseError
from workbook.maths.notation.formula import with_powers_of_e
from workbook.maths.notation.parser import parse
from workbook.maths.spot_check import agree
from workbook.topics.own.notation import require_short

# A number that is a whole word, so not the 2 of L2 or a piece of 1.2.3.
_NUMBER = re.compile(r"((?<![A-Za-z\d.])[-−]?(?:\d{1,30}(?:\.\d{1,30})?|\.\d{1,30})(?:/\d{1,30})?(?![\d]|\.\d))")
_RELATION = re.compile(r"([=<>≤≥≠≈]|\\(?:[lgn]eq?|approx)(?![a-z]))")
# Vectors and matrices do not multiply as numbers do.
_TYPEFACE = re.compile(r"\\(?:mathbf|boldsymbol|bm|vec)\b")


def have_one_value(one: Markup, other: Markup) -> bool:
    """Whether they have the same words, and equal numbers and formulas between those."""
    first, second = _pieces(one), _pieces(other)
    return len(first) == len(second) and all(map(_are_equal, first, second))


@lru_cache(maxsize=4096)
def _are_equal(one: object, other: object) -> bool:
    return one == other or (isinstance(one, Expr) and isinstance(other, Expr) and bool(agree(one, other)))


@lru_cache(maxsize=1024)
def _pieces(option: Markup) -> list[object]:
    def pieces() -> Iterator[object]:
        for block in option.blocks:
            for run in block.runs if isinstance(block, Passage) else [block]:
                if isinstance(run, Latex):
                    yield from map(_as_formula, _RELATION.split(run.source))
                elif isinstance(text := getattr(run, "text", None), str) and getattr(run, "style", "") != "code":
                    for place, piece in enumerate(_NUMBER.split(text)):
                        yield _as_formula(piece) if place % 2 else piece.strip().rstrip(".。")
                else:
                    yield run

    return [piece for piece in pieces() if piece != ""]


def _as_formula(source: str) -> Expr | str:
    with suppress(ParseError, InputError):
        require_short(tree := ungrouped(with_powers_of_e(parse(source))))
        if not (_TYPEFACE.search(source) or TRANSPOSE in tree.walk() or any(map(_is_capital, variables_of(tree)))):
            return tree
    return " ".join(source.split())


def _is_capital(name: Name) -> bool:
    return name.text[0].isupper()
