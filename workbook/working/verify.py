"""Has the judge confirm every relation of a solution. In our own work, "unknown" is a failure."""

from collections.abc import Iterable, Sequence

from workbook.errors import VerificationError
from workbook.expr import Emphasis, Expr, Matrix, Neg, Number, Tuple
from workbook.judge.comparison import Judge, Verdict
from workbook.notation.plain import to_plain
from workbook.steps import Chain, Role, Solution


def verify(solution: Solution) -> None:
    for chain in dict.fromkeys(solution.chains()):
        verify_sides(chain, chain.sides)


def verify_sides(chain: Chain, sides: Sequence[Expr]) -> None:
    """Judges a chain's relations between `sides`: its own, or those read back from its printed text."""
    if chain.role is not Role.CLAIM:
        return
    judge = Judge(chain.scope)
    for link, left, right in zip(chain.links, sides, sides[1:], strict=False):
        # Digits beyond the stated places are printed too, so they must be right too.
        places = max(chain.places, _places_of_result(right)) if link.relation == "≈" else chain.places
        judgement = judge.decide(left, link.relation, right, places)
        if judgement.verdict is not Verdict.HOLDS:
            fault = "is false" if judgement.verdict is Verdict.WRONG else f"cannot be confirmed ({judgement.reason})"
            raise VerificationError(
                f"the line {to_plain(left)[:300]} {link.relation} {to_plain(right)[:300]} {fault}, so nothing was "
                "written. This is a fault in workbook: please report it with your spec."
            )


def count_claims(chains: Iterable[Chain]) -> int:
    return sum(len(chain.links) for chain in chains if chain.role is Role.CLAIM)


def _places_of_result(side: Expr) -> int:
    """Returns the most places in a side that is only numerals, and 0 for one with arithmetic in it."""
    if isinstance(side, Number):
        return side.places
    return max(map(_places_of_result, side.children)) if isinstance(side, Neg | Emphasis | Tuple | Matrix) else 0
