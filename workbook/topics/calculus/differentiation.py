"""Differentiates rule by rule, and keeps each stage for the key to show."""

from __future__ import annotations

from functools import lru_cache

from workbook import limits
from workbook.errors import InputError
from workbook.frozen import Frozen
from workbook.maths.expr import Expr, Name, size_of
from workbook.maths.symbolic.simplify import gathered, partial, simplest, with_identities
from workbook.topics.calculus.derivative_rules import Rewrite, is_standard, rewrite

# A piece whose derivative is longer than this is not written out, or deep nesting would repeat it at every level.
LONGEST_PIECE = 150


class Worked(Frozen):
    """How the derivative of `f` by `x` came to `result`. One that is in the table has no `rewrite`.

    `pieces` are those of the rewrite that need a rule of their own, and `filled` is the rewrite with the derivative of
    every piece in place. `stages` are that formula gathered, shortened by identities, and at its simplest.
    """

    f: Expr
    x: Name
    result: Expr
    rewrite: Rewrite | None = None
    pieces: tuple[Worked, ...] = ()
    filled: Expr | None = None
    stages: tuple[Expr, ...] = ()


@lru_cache(maxsize=256)
def differentiate(f: Expr, variables: tuple[Name, ...], order: int = 1) -> tuple[Worked, ...]:
    """Returns, for each variable in turn, each derivative up to that order."""
    differentiator, found = _Differentiator(), list[Worked]()
    for x in variables:
        for count in range(order):
            found.append(differentiator.work(found[-1].result if count else f, x, is_whole=True))
    return tuple(found)


class _Differentiator:
    """Works each piece once, and stops when one exercise's working is too long."""

    def __init__(self) -> None:
        self._known: dict[tuple[Expr, Name], Worked] = {}
        self._room = limits.DERIVATIVE_WORKING

    def work(self, f: Expr, x: Name, *, is_whole: bool = False) -> Worked:
        if is_standard(f, x):
            return Worked(f, x, partial(f, x))
        rule = rewrite(f, x)
        self._spend(rule.formula)
        pieces = {piece: self._piece(piece, x) for piece in rule.pieces}
        harder = tuple(piece for piece in pieces.values() if piece.rewrite)
        filled = rule.filled(lambda piece: pieces[piece].result)
        if not is_whole and size_of(filled) > LONGEST_PIECE:
            return Worked(f, x, filled, rule, harder, filled)
        self._spend(filled)
        # The exponential was only a means, so its derivative is written with the power that it stood for.
        is_power = rule.rule == "varying-power"
        first = gathered(f * self._piece(rule.pieces[0].children[1], x).result if is_power else filled)
        result = simplest(shorter := with_identities(first))
        return Worked(f, x, result, rule, harder, filled, (first, shorter, result))

    def _piece(self, f: Expr, x: Name) -> Worked:
        if (f, x) not in self._known:
            self._known[f, x] = self.work(f, x)
        return self._known[f, x]

    def _spend(self, tree: Expr) -> None:
        self._room -= size_of(tree)
        if self._room < 0:
            raise InputError("the working is too long to print. Use a shorter `f` or a lower order of derivative.")
