"""wrong-inequality: two numbers are not in the order that is claimed."""

from workbook.maths.expr import variables_of
from workbook.maths.judge.comparison import Judge, Verdict
from workbook.maths.notation.plain import to_plain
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
    if variables_of(left) or variables_of(right):
        return Undecided("an inequality with letters is a condition")
    judgement = Judge().decide(left, opposite, right)
    if judgement.verdict is not Verdict.HOLDS:
        return Holds() if judgement.verdict is Verdict.WRONG else Undecided(judgement.reason)
    message = f"{to_plain(left)} is {'more' if opposite == '>' else 'less'} than {to_plain(right)}"
    is_bare = claim.stands_alone and numeral(left) and numeral(right)
    slip = Slip("wrong-inequality", (sign.start, sign.end), opposite, message)
    return Fails(lambda: slip, lambda: "two bare numbers claim no calculation" if is_bare else "")
