"""Has the judge confirm every relation of a solution. In our own work, "unknown" is a failure."""

from collections.abc import Sequence
from functools import lru_cache

from workbook.errors import VerificationError
from workbook.exercise.steps import Chain, Role, Solution
from workbook.maths.expr import Expr, Name
from workbook.maths.judge.comparison import Judge, Verdict
from workbook.maths.notation.plain import to_plain
from workbook.maths.scope import Meaning, Scope

_FEW_MEANINGS = 8


def verify(solution: Solution) -> None:
    for chain in dict.fromkeys([*solution.chains(), *solution.checks]):
        verify_sides(chain, chain.sides)


def verify_sides(chain: Chain, sides: Sequence[Expr]) -> None:
    """Judges a chain's relations between `sides`: its own, or those read back from its printed text."""
    if chain.role is Role.DEFINITION:
        return
    relations = tuple([link.relation for link in chain.links])
    if chain.role is Role.SLIP:
        _refute(sides[0], relations[0], sides[1], chain)
        _confirm(sides[1:], relations[1:], chain.places, chain.scope)
        return
    meanings = chain.scope.meanings
    if len(meanings) <= _FEW_MEANINGS and sides[-1].names():
        _confirm_rule(tuple(sides), relations, chain.places, tuple(meanings.items()), chain.scope.variable)
    else:
        _confirm(sides, relations, chain.places, chain.scope)


# A rule in letters costs several trials, and recurs in every variant with the same few meanings.
@lru_cache(maxsize=1024)
def _confirm_rule(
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
        judgement = judge.decide(left, relation, right, places)
        if judgement.verdict is not Verdict.HOLDS:
            fault = "is false" if judgement.verdict is Verdict.WRONG else f"cannot be confirmed ({judgement.reason})"
            raise VerificationError(
                f"the line {to_plain(left)[:300]} {relation} {to_plain(right)[:300]} {fault}, so nothing was "
                "written. This is a fault in workbook: please report it with your spec."
            )


def _refute(left: Expr, relation: str, right: Expr, chain: Chain) -> None:
    if Judge(chain.scope).decide(left, relation, right, chain.places).verdict is not Verdict.WRONG:
        raise VerificationError(
            f"the line {to_plain(left)[:300]} {relation} {to_plain(right)[:300]} is set as a slip but cannot be shown "
            "to be false, so nothing was written. This is a fault in workbook: please report it with your spec."
        )
