"""wrong-algebra: a step of a chain changes the value of a formula."""

from workbook.expr import Limit, variables_of
from workbook.judge.comparison import Judge
from workbook.proofread.claims import Claim, Outcome, Silent
from workbook.proofread.ledger import readings
from workbook.proofread.rules.derivative import differentiates
from workbook.proofread.symbolic import failure, judged, repair_of
from workbook.scope import Function, Scope

_EQUATION = "it may be an equation to solve"


def algebraic_step(claim: Claim) -> Outcome:
    """Most equalities between formulas are conditions, so one that fails is a slip only with more evidence."""
    entries = claim.setting.ledger.reached_by((claim.left, claim.right))
    functions = Scope({name: entry.meaning for name, entry in entries.items() if isinstance(entry.meaning, Function)})
    outcome = judged(claim, [functions, *(readings(entries) if entries else ())])
    if not isinstance(outcome, Judge):
        return outcome
    if claim.is_rough:
        return Silent("≈ between two formulas promises no digits")
    same_letters = set(variables_of(claim.left)) == set(variables_of(claim.right))
    simplifies = (lead := claim.setting.trees[0]) is not None and differentiates(lead)
    is_step = same_letters and not claim.stands_alone and (simplifies or repair_of(claim.right, claim.left, outcome))
    # A limit that comes to a formula in its own letters is being worked out, not constrained.
    letters = set(variables_of(claim.right))
    is_limit = isinstance(claim.left, Limit) and bool(letters) and letters <= set(variables_of(claim.left))
    return failure(claim, "wrong-algebra", outcome, "" if is_step or is_limit else _EQUATION)
