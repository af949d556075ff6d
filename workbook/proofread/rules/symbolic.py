"""What the rules on formulas with letters share: trying several readings, and saying what belongs."""

from collections.abc import Callable, Iterable
from functools import cached_property

from workbook.maths.expr import Expr, Name, Product
from workbook.maths.judge.comparison import Judge, Verdict
from workbook.maths.scope import Scope
from workbook.proofread.blame.edits import Edit
from workbook.proofread.blame.ranking import Case, culprit
from workbook.proofread.blame.search import Repair, Trial, small_repair
from workbook.proofread.blame.wording import blamed, quoted, sides_differ
from workbook.proofread.claims import Claim, Fails, Holds, Outcome, Slip, Undecided
from workbook.proofread.excuses.ranges import holds_in_a_range

_WORKED_OUT_WRONGLY = 14
_MOST_READINGS = 6


class Refuted:
    """A claim that fails in this scope."""

    def __init__(self, claim: Claim, scope: Scope, judge: Judge) -> None:
        self.claim, self.scope, self.judge = claim, scope, judge
        self.other_scopes: list[Scope] = []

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
            if refuted:
                refuted.other_scopes.append(scope)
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
        claim = refuted.claim
        left, right, worked = claim.left, claim.right, cure(claim.left)
        # Where the left can be worked out, it is the question, and the right is the answer to mend.
        whole = Edit(right, worked, _WORKED_OUT_WRONGLY, "") if worked else None
        case = Case(claim, Trial(refuted.scope), left, right, whole, is_set=worked is not None)
        fact = f"{quoted(left)} is not {quoted(right)}"
        suspect = culprit(case)
        if not suspect or suspect.edit is whole:
            # The author may have meant another reading, such as a prime for d/dt.
            others = (culprit(case._replace(trial=Trial(scope))) for scope in _unlike(refuted))
            suspect = next((other for other in others if other and other.edit is not whole), suspect)
        return blamed(case, suspect, rule, fact) if suspect else sides_differ(claim, rule, worked or left, fact)

    def find_doubt() -> str:
        claim = refuted.claim
        if any(_has_dot_product(side, refuted.scope) for side in claim.sides):
            return "a product of two of its vectors may be 0"
        return doubt() or "it holds for some values" * holds_in_a_range(claim.left, claim.right, refuted.scope)

    return Fails(explain, find_doubt)


def _has_dot_product(side: Expr, scope: Scope) -> bool:
    """Whether it multiplies vectors that were tried as numbers, for which a small edit may fit by chance."""

    def is_vector(name: Name) -> bool:
        return name.accent == "vec" and name not in scope.meanings

    products = (node for node in side.walk() if isinstance(node, Product) and node.mark == "·")
    return any(sum(any(map(is_vector, factor.names())) for factor in node.factors) > 1 for node in products)


def _unlike(refuted: Refuted) -> list[Scope]:
    """Returns a few readings in which a prime has another variable."""
    scopes = {scope.variable: scope for scope in reversed(refuted.other_scopes)}
    return [scope for variable, scope in scopes.items() if variable != refuted.scope.variable][:_MOST_READINGS]
