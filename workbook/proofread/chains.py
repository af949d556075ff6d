"""Decides each link of a chain, and places the blame so that one slip gives one finding."""

from typing import NamedTuple

from workbook.maths.expr import CONSTANTS, Apply, Expr, Matrix, Name, Number, variables_of
from workbook.proofread.blame.repeats import is_repeat, remember
from workbook.proofread.claims import Claim, Fails, Holds, Outcome, Slip, Undecided
from workbook.proofread.context import Context
from workbook.proofread.excuses.search import find_excuse
from workbook.proofread.excuses.units import with_scales
from workbook.proofread.findings import DEFINITION
from workbook.proofread.names.ledger import names_behind
from workbook.proofread.names.roles import defined_by
from workbook.proofread.numerals import is_result
from workbook.proofread.rules import decide
from workbook.proofread.rules.inequality import INEQUALITIES
from workbook.proofread.statements import EQUALITIES
from workbook.proofread.subjects import subject_link

_JUDGED = EQUALITIES | INEQUALITIES


class Decided(NamedTuple):
    """`outcomes` has None for a relation that is not judged, and Fails only where a slip accounts for it."""

    outcomes: list[Outcome | None]
    slips: list[Slip]

    def doubted(self, reason: str) -> "Decided":
        return Decided([Undecided(reason) if isinstance(link, Fails) else link for link in self.outcomes], [])


def decide_chain(context: Context) -> Decided:
    relations = context.statement.relations
    outcomes = [
        subject_link(context, place) or (_link(context, place) if sign.text in _JUDGED else None)
        for place, sign in enumerate(relations)
    ]
    context.held = [isinstance(outcome, Holds) for outcome in outcomes]
    slips: dict[int, Slip] = {}
    explained = -1
    for place, outcome in enumerate(outcomes):
        if not isinstance(outcome, Fails) or place == explained:
            continue
        following = outcomes[place + 1] if place + 1 < len(outcomes) else None
        if isinstance(following, Fails) and _is_detour(context, place + 1):
            explained = place + 1
        elif outcome.doubt:
            outcomes[place] = Undecided(outcome.doubt)
            continue
        left, right = context.trees[place : place + 2]
        # A chain that comes back to its earlier value has no second slip.
        if any(first < place - 1 and _agree(context, first, place + 1) for first in slips):
            continue
        if left and right and is_repeat(Claim(context, place, place + 1, left, right), _holds):
            continue
        slip = outcome.explain()
        earlier = slips.get(place - 1)
        if earlier and slip.mend and slip.mend.side is left:
            # Both links point at the side between them. The finding that mends both is the one to keep.
            before = context.trees[place - 1]
            if not (before and _holds(Claim(context, place - 1, place, before, slip.mend.mended))):
                continue
            del slips[place - 1]
        slips[place] = slip._replace(mend=None)
        if slip.mend:
            remember(context, slip.mend)
        elif relations[place].text in EQUALITIES:
            # If the next link fails too, the side between them is the likeliest cause of both.
            explained = place + 1
    return Decided(outcomes, list(slips.values()))


def _link(context: Context, place: int) -> Outcome:
    left, right = context.trees[place : place + 2]
    if place == 0 and context.statement.relations[0].text in EQUALITIES and defined_by(left, context.ledger):
        return _restated(context, left, right)
    if left is None or right is None:
        return Undecided(f"it cannot be read: {context.statement.sides[place + (left is not None)].parsed.problem}")
    return _decided(Claim(context, place, place + 1, left, right))


def _decided(claim: Claim) -> Outcome:
    outcome = decide(with_scales(claim))
    could_be_a_slip = isinstance(outcome, Fails) and not (claim.stands_alone and outcome.doubt)
    return (could_be_a_slip and find_excuse(claim, decide)) or outcome


def _restated(context: Context, lead: Expr | None, right: Expr | None) -> Outcome:
    """Judges `name = …`, which defines the name, unless it repeats a known value or works out a product."""
    name = lead.function if isinstance(lead, Apply) else lead
    known = context.ledger.entries.get(name) if isinstance(name, Name) else None
    if known and lead and right and isinstance(known.meaning, Expr) and isinstance(right, Matrix) and not right.names():
        # After C = AB, the line C = (…) works that product out.
        return _decided(Claim(context, 0, 1, lead, right))
    if (
        (known or lead in CONSTANTS)
        and lead
        and right
        and (is_result(right) or isinstance(lead, Apply))
        and _agree(context, 0, 1)
    ):
        return Holds()
    return Undecided(DEFINITION)


def _is_detour(context: Context, place: int) -> bool:
    """Whether the sides before and after agree, so that this one is the slip. A letter of its own could explain it."""
    before, side, after = (set(variables_of(tree)) if tree else set() for tree in context.trees[place - 1 : place + 2])
    reached = context.ledger.reached_by(tree for tree in context.trees[place - 1 : place] if tree)
    behind = {name for entry in reached.values() for name in names_behind(entry.meaning)}
    signs = {sign.text for sign in context.statement.relations[place - 1 : place + 1]}
    # Rows that each end in "= 0" have a bare number between two forms of one formula.
    is_bare = not side or isinstance(context.trees[place], Name)
    is_condition = is_bare and side < before and (not reached or context.trees[place] == Number("0"))
    if not context.ledger.is_sure(reached, context.position) or any(entry.others for entry in reached.values()):
        return False
    return (
        signs <= EQUALITIES
        and not is_condition
        and side <= before | after | behind
        and _agree(context, place - 1, place + 1)
    )


def _agree(context: Context, first: int, second: int) -> bool:
    left, right = context.trees[first], context.trees[second]
    return left is not None and right is not None and _holds(Claim(context, first, second, left, right))


def _holds(claim: Claim) -> bool:
    return isinstance(decide(with_scales(claim)), Holds)
