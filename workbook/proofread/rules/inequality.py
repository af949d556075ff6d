"""wrong-inequality: two numbers are not in the order that is claimed."""

from math import ceil, floor

from workbook.maths.expr import E, variables_of
from workbook.maths.judge.comparison import Judge, Verdict
from workbook.maths.notation.calculator import to_calculator
from workbook.maths.notation.plain import to_plain
from workbook.maths.rounding import write_rounded
from workbook.maths.values import as_fraction
from workbook.proofread.claims import Claim, Fails, Holds, Outcome, Slip, Undecided
from workbook.proofread.numerals import numeral

_OPPOSITES = {"<": ">", "≤": ">", ">": "<", "≥": "<"}
INEQUALITIES = frozenset(_OPPOSITES)


def inequality(claim: Claim) -> Outcome | None:
    """Faults two numbers only if they are strictly the other way round, since equal ones may be rounded."""
    sign = claim.context.statement.relations[claim.first]
    if sign.text not in _OPPOSITES:
        return None
    left, right, opposite = claim.left, claim.right, _OPPOSITES[sign.text]
    # A lone e may be an eccentricity or an error.
    if variables_of(left) or variables_of(right) or E in (left, right):
        return Undecided("an inequality with letters is a condition")
    judgement = Judge().decide(left, opposite, right)
    if judgement.verdict is not Verdict.HOLDS:
        return Holds() if judgement.verdict is Verdict.WRONG else Undecided(judgement.reason)
    message = f"{to_plain(left)} is {'more' if opposite == '>' else 'less'} than {to_plain(right)}"
    is_bare = all(tree and numeral(tree) for tree in claim.context.trees)
    slip = Slip("wrong-inequality", (sign.start, sign.end), opposite, message)
    if (bound := numeral(right)) and bound.is_decimal and not numeral(left):
        # A bound that is nearly right was rounded the wrong way.
        value, outwards = as_fraction(judgement.left) / bound.unit, ceil if opposite == ">" else floor
        if abs(value - bound.value / bound.unit) < 1:
            cure = write_rounded(outwards(value) * bound.unit, bound.places)
            slip = Slip("wrong-inequality", right.span, to_calculator(cure), message, "it is rounded the wrong way")
    return Fails(lambda: slip, lambda: "two bare numbers claim no calculation" if is_bare else "")
