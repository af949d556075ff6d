"""Looks for the one small change that would make a side right."""

from collections.abc import Callable, Iterator
from itertools import islice
from typing import NamedTuple

from workbook.expr import Expr, Neg, Number, Power, Product, Sum, variables_of

_MOST_TRIES = 400


class Repair(NamedTuple):
    side: Expr
    old: Expr
    new: Expr
    mended: Expr


def swapped(tree: Expr, old: Expr, new: Expr) -> Expr:
    """Replaces that very node, and not the others that are equal to it."""
    return new if tree is old else tree.map(lambda child: swapped(child, old, new))


def small_repair(side: Expr, is_right: Callable[[Expr], bool]) -> Repair | None:
    """Tries each sign, each product the other way round, each digit of each number, and a lost term."""
    for old, new in islice(_changes(side), _MOST_TRIES):
        if is_right(mended := swapped(side, old, new)):
            return Repair(side, old, new, mended)
    return None


def _changes(side: Expr) -> Iterator[tuple[Expr, Expr]]:
    nodes = list(side.walk())
    for node in nodes:
        if isinstance(node, Neg):
            yield node, node.inner
        if isinstance(node, Sum):
            yield from ((term, Neg(term)) for term in node.terms if not isinstance(term, Neg))
        if isinstance(node, Product) and any(isinstance(factor, Power) for factor in node.factors):
            yield node, Product(node.factors[::-1], node.mark)
    if not isinstance(side, Neg):
        yield side, Neg(side)
    for node in nodes:
        if isinstance(node, Number) and "e" not in node.digits:
            for place, digit in enumerate(node.digits):
                others = "0123456789".replace(digit, "") if digit != "." else ""
                yield from ((node, Number(node.digits[:place] + other + node.digits[place + 1 :])) for other in others)
    if len(letters := variables_of(side)) == 1:
        powers = [letters[0], letters[0] ** 2, letters[0] ** 3]
        lost = [power if size == 1 else size * power for power in powers for size in range(1, 10)]
        yield from ((side, side + signed) for term in lost for signed in (term, Neg(term)))
