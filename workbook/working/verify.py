"""Has the judge confirm every relation of a solution. In our own work, "unknown" is a failure."""

from collections.abc import Sequence
from functools import lru_cache

from workbook.errors import VerificationError
from workbook.expr import Emphasis, Expr, Matrix, Name, Neg, Number, Tuple
from workbook.judge.comparison import Judge, Verdict
from workbook.notation.plain import to_plain
from workbook.scope import Meaning, Scope
from workbook.steps import Chain, Role, Solution


def verify(solution: Solution) -> None:
    for chain in dict.fromkeys(solution.chains()):
        verify_sides(chain, chain.sides)


def verify_sides(chain: Chain, sides: Sequence[Expr]) -> None:
    """Judges a chain's relations between `sides`: its own, or those read back from its printed text."""
    if chain.role is not Role.CLAIM:
        return
    relations = tuple(link.relation for link in chain.links)
    if sides[-1].names():
        # A line of algebra recurs in every variant, and costs several trials.
        _confirm_once(tuple(sides), relations, chain.places, chain.scope.reached_by(sides), chain.scope.variable)
    else:
        _confirm(sides, relations, chain.places, chain.scope)


@lru_cache(maxsize=2048)
def _confirm_once(
    sides: tuple[Expr, ...],
    relations: tuple[str, ...],
    places: int,
    meanings: tuple[tuple[Name, Meaning], ...],
    variable: Name | None,
) -> None:
    _confirm(sides, relations, places, Scope(dict(meanings), variable))


def _confirm(sides: Sequence[Expr], relations: Sequence[str], places: int, scope: Scope) -> None:
    judge = Judge(scope)
    for relation, left, right in zip(relations, sides[:-1], sides[1:], strict=True):
        # Digits beyond the stated places are printed too, so they must be right too.
        judgement = judge.decide(left, relation, right, max(places, _places_of_result(right)))
        if judgement.verdict is not Verdict.HOLDS:
            fault = "is false" if judgement.verdict is Verdict.WRONG else f"cannot be confirmed ({judgement.reason})"
            raise VerificationError(
                f"the line {to_plain(left)[:300]} {relation} {to_plain(right)[:300]} {fault}, so nothing was "
                "written. This is a fault in workbook: please report it with your spec."
            )


def _places_of_result(side: Expr) -> int:
    """Returns the most places in a side that is only numerals, and 0 for one with arithmetic in it."""
    if isinstance(side, Number):
        return side.places
    return max(map(_places_of_result, side.children)) if isinstance(side, Neg | Emphasis | Tuple | Matrix) else 0
