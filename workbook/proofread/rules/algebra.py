"""wrong-algebra: a step of a chain changes the value of a formula."""

from collections import Counter
from itertools import pairwise

from workbook.maths.expr import (
    Derivative,
    Expr,
    Group,
    Limit,
    Name,
    Number,
    Power,
    Product,
    Series,
    terms_of,
    variables_of,
)
from workbook.maths.judge.comparison import Judge
from workbook.maths.notation.vocabulary import GREEK
from workbook.maths.scope import Function, Scope
from workbook.proofread.claims import Claim, Outcome, Undecided
from workbook.proofread.names.ledger import readings
from workbook.proofread.rules.derivative import differentiates
from workbook.proofread.rules.doubts import EQUATION
from workbook.proofread.rules.symbolic import Refuted, failure, judged

_ZERO, _ONE = Number("0"), Number("1")


def algebraic_step(claim: Claim) -> Outcome:
    """Judges two formulas. Most such equalities are conditions, so a slip needs more evidence than failing."""
    entries = claim.context.ledger.reached_by(claim.sides)
    functions = Scope({name: entry.meaning for name, entry in entries.items() if isinstance(entry.meaning, Function)})
    outcome = judged(claim, [functions, *(each for each in readings(entries) if each.meanings != functions.meanings)])
    if not isinstance(outcome, Refuted):
        return outcome
    if claim.is_rough:
        return Undecided("≈ between two formulas promises no digits")
    return failure(outcome, "wrong-algebra", lambda: "" if is_step(claim, outcome) else EQUATION)


def is_step(claim: Claim, refuted: Refuted) -> bool:
    context, left = claim.context, claim.left
    letters, own = set(variables_of(claim.right)), set(variables_of(left))
    if isinstance(left, Limit):
        # A limit that comes to a formula in its own letters is being worked out, not constrained.
        return bool(letters) and letters <= own - {left.variable} and not isinstance(claim.right, Limit)
    if isinstance(left, Series) and letters and letters == own - {left.index}:
        return refuted.repair is not None
    is_last = claim.second == len(context.trees) - 1
    if letters != own or (len(terms_of(claim.right)) == 1 and any(map(_may_apply, left.walk()))):
        return False
    if is_last and context.nearby_says("equating", sentences=1):
        return False
    if claim.stands_alone and not _rewrites(claim, refuted.judge):
        return False
    lead = context.trees[0]
    # With a second letter, a constraint between the two may have been put in.
    if lead is not None and differentiates(lead) and (len(letters) == 1 or refuted.repair):
        return True
    # Nobody writes a step that changes nothing, so `2x + 1 = 3x + 1` is an equation with no slip in it.
    repair = refuted.repair
    return repair is not None and _leaves(repair.mended) != _leaves(claim.right if repair.side is left else left)


def _may_apply(node: Expr) -> bool:
    """Whether a product may be an operator on its argument: g(x), where a factor needs no brackets, or im T."""
    pairs = pairwise(node.factors) if isinstance(node, Product) and not node.mark else ()
    return any(
        isinstance(a, Name) and (_is_word(a) or (isinstance(b, Group) and isinstance(b.inner, Name))) for a, b in pairs
    )


def _is_word(name: Name) -> bool:
    return len(name.text) > 1 and name.text.islower() and name.text not in GREEK


def _leaves(tree: Expr) -> Counter[Expr]:
    return Counter(node for node in tree.walk() if not node.children and node != _ONE)


def _rewrites(claim: Claim, judge: Judge) -> bool:
    """Whether a lone equality is no equation: nothing solves it, or brackets are being worked."""
    bracketed = [side.has(Group) for side in claim.sides]
    is_alone = not any(later.region is claim.context.statement.region for later in claim.context.upcoming)
    if bracketed[0] == bracketed[1] or not is_alone or claim.context.nearby_says("solving", sentences=1):
        return False
    gap = claim.left - Group(claim.right)
    if all(judge.holds(Derivative(gap, name), _ZERO) for name in variables_of(gap)):
        return True
    is_expansion = isinstance(claim.left, Product | Power) and len(terms_of(claim.right)) > 2
    return is_expansion or claim.context.nearby_says("rewriting", sentences=1)
