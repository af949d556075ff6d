"""What the rules on formulas with letters share: trying several readings, and saying what belongs."""

from collections.abc import Callable, Iterable
from functools import cached_property

from workbook.maths.expr import Expr, Neg, Number, Product, Sum
from workbook.maths.judge.comparison import Judge, Verdict
from workbook.maths.notation.calculator import to_calculator
from workbook.maths.notation.plain import to_plain
from workbook.maths.scope import Scope
from workbook.proofread.claims import Claim, Fails, Holds, Outcome, Slip, Undecided
from workbook.proofread.excuses.ranges import holds_in_a_range
from workbook.proofread.repairs import TWO, Repair, small_repair


class Refuted:
    """A claim that fails in this scope."""

    def __init__(self, claim: Claim, scope: Scope, judge: Judge) -> None:
        self.claim, self.scope, self.judge = claim, scope, judge

    @cached_property
    def repair(self) -> Repair | None:
        """Tries the right side and then, in a lone equality, the left."""
        left, right = self.claim.left, self.claim.right
        found = small_repair(right, left, self.scope)
        return found or (small_repair(left, right, self.scope) if self.claim.stands_alone else None)


def judged(claim: Claim, scopes: Iterable[Scope]) -> Holds | Undecided | Refuted:
    """Holds under any reading. When it fails under each that can be tried, the first is the one to repair it in."""
    refuted, reason = None, "its letters have no reading that fits"
    for scope in scopes:
        judge = Judge(scope, positive=True)
        judgement = judge.compare(claim.left, claim.right)
        if judgement.verdict is Verdict.HOLDS:
            return Holds()
        if judgement.verdict is Verdict.WRONG and not judgement.reason:
            refuted = refuted or Refuted(claim, scope, judge)
        else:
            reason = judgement.reason
    return refuted or Undecided(reason)


def failure(
    refuted: Refuted,
    rule: str,
    doubt: Callable[[], str],
    cure: Callable[[Expr], Expr | None] = lambda _: None,
) -> Outcome:
    """Explains a refuted claim. `cure` works the right side out from the left, if no small change will do."""

    def explain() -> Slip:
        claim, repair = refuted.claim, refuted.repair
        side, other = claim.right, claim.left
        if repair and repair.side is claim.left:
            # Where the left can be worked out, it is the question, and the right is the answer to mend.
            repair, (side, other) = (None, (side, other)) if cure(other) else (repair, (other, side))
        expected = repair.mended if repair else cure(other) or other
        message = f"{to_plain(other)} is not {to_plain(side)}"
        if expected is not other:
            message = f"{to_plain(other)} is {to_plain(expected)}, not {to_plain(side)}"
        if repair and "\n" in claim.context.text[slice(*side.span)] and repair.old.span != (0, 0):
            # In a side of several lines, the finding belongs on the line that is to be changed.
            return Slip(rule, repair.old.span, to_calculator(repair.new), message, _cause(repair))
        return Slip(rule, side.span, to_calculator(expected), message, _cause(repair) if repair else None)

    def find_doubt() -> str:
        claim = refuted.claim
        return doubt() or "it holds for some values" * holds_in_a_range(claim.left, claim.right, refuted.scope)

    return Fails(explain, find_doubt)


def _cause(repair: Repair) -> str:
    if isinstance(repair.old, Number) and isinstance(repair.new, Number):
        return f"{repair.old.digits} should be {repair.new.digits}"
    if repair.new == Product((TWO, repair.old)):
        return "a factor 2 looks lost"
    if isinstance(repair.old, Product) and isinstance(repair.new, Product):
        return "the factors are in the wrong order"
    if isinstance(repair.new, Sum):
        return "a term looks lost"
    return "a sign looks lost" if isinstance(repair.new, Neg) else "a minus sign does not belong"
