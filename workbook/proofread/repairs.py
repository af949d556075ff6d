"""Looks for the one small change that would make a side right."""

from collections.abc import Iterator
from fractions import Fraction
from itertools import islice
from typing import NamedTuple

from workbook.maths.expr import Expr, Neg, Number, Power, Product, Sum, terms_of, variables_of
from workbook.maths.judge.comparison import Judge
from workbook.maths.judge.evaluator import Evaluator
from workbook.maths.sampling import Sampler
from workbook.maths.scope import Scope
from workbook.proofread.back_solve import BackSolver
from workbook.proofread.excuses.ranges import holds_in_a_range

TWO = Number("2")
_MOST_TRIES = 400
# A share that is far more than the noise in a real number, and far less than a slip.
_NOISE = Fraction(1, 2**64)


class Repair(NamedTuple):
    side: Expr
    old: Expr
    new: Expr
    mended: Expr


def swapped(tree: Expr, old: Expr, new: Expr) -> Expr:
    """Replaces that very node, and not the others that are equal to it."""
    return new if tree is old else tree.map(lambda child: swapped(child, old, new))


def small_repair(side: Expr, goal: Expr, scope: Scope) -> Repair | None:
    """Tries each sign, each product the other way round, each digit, a lost 2, each coefficient and a lost term.

    Only a change that is right at one point goes to the judge, who tries several.
    """
    judge, at_a_point = Judge(scope, positive=True), Evaluator(scope, Sampler(0, positive=True)).run
    solver = BackSolver(side, goal, at_a_point, lambda value: (1 + abs(value)) * _NOISE)
    for old, new in islice(_changes(side, solver), _MOST_TRIES):
        if solver.knows(old) and not solver.allows(old, solver.value(new)):
            continue
        mended = swapped(side, old, new)
        if solver.allows(side, solver.value(mended)) and (
            judge.holds(goal, mended) or holds_in_a_range(goal, mended, scope)
        ):
            return Repair(side, old, new, mended)
    return None


def _changes(side: Expr, solver: BackSolver) -> Iterator[tuple[Expr, Expr]]:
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
    for term in terms_of(side) if isinstance(side, Sum) else ():
        if isinstance(bare := term.inner if isinstance(term, Neg) else term, Product) and _has_no_number(bare):
            yield bare, Product((TWO, bare))
    for node in nodes:
        if isinstance(node, Number) and (whole := solver.whole_value_for(node)) and whole > 0:
            yield node, Number(str(whole))
    if len(letters := variables_of(side)) == 1:
        for power in (letters[0], letters[0] ** 2, letters[0] ** 3):
            for size in _sizes(solver.shortfall, solver.value(power)):
                term = power if size == 1 else size * power
                yield from ((side, side + signed) for signed in (term, Neg(term)))


def _has_no_number(term: Product) -> bool:
    return not any(isinstance(factor, Number) for factor in term.factors)


def _sizes(shortfall: Fraction | None, power: Fraction | None) -> list[int]:
    """Returns the coefficients that a lost term may have."""
    nearest = round(abs(shortfall / power)) if shortfall is not None and power else None
    return [size for size in range(1, 10) if nearest in (size, None)]
