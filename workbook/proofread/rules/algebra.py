"""wrong-algebra: a step of a chain changes the value of a formula."""

from workbook.expr import Derivative, Group, Limit, Number, variables_of
from workbook.judge.comparison import Judge, Verdict
from workbook.proofread.claims import Claim, Outcome, Silent
from workbook.proofread.ledger import readings
from workbook.proofread.rules.derivative import differentiates
from workbook.proofread.symbolic import failure, judged, repair_of
from workbook.scope import Function, Scope

_ZERO = Number("0")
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
    is_step = (
        same_letters
        and (not claim.stands_alone or _rewrites(claim, outcome))
        and (simplifies or repair_of(claim.right, claim.left, outcome))
    )
    # A limit that comes to a formula in its own letters is being worked out, not constrained.
    letters = set(variables_of(claim.right))
    is_limit = isinstance(claim.left, Limit) and bool(letters) and letters <= set(variables_of(claim.left))
    return failure(claim, "wrong-algebra", outcome, "" if is_step or is_limit else _EQUATION)


def _rewrites(claim: Claim, judge: Judge) -> bool:
    """Whether a lone equality is no equation: nothing solves it, or its sentence says that brackets are worked."""
    bracketed = [any(isinstance(node, Group) for node in side.walk()) for side in (claim.left, claim.right)]
    is_alone = not any(later.region is claim.setting.statement.region for later in claim.setting.upcoming)
    if bracketed[0] == bracketed[1] or not is_alone or claim.setting.nearby_says("solving", sentences=1):
        return False
    gap = claim.left - Group(claim.right)
    if all(judge.compare(Derivative(gap, name), _ZERO).verdict is Verdict.HOLDS for name in variables_of(gap)):
        return True
    return claim.setting.nearby_says("rewriting", sentences=1)
