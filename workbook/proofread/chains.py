"""Decides each link of a chain, and places the blame so that one slip gives one finding."""

from typing import NamedTuple

from workbook.maths.expr import CONSTANTS, Apply, Expr, Matrix, Name, variables_of
from workbook.proofread.claims import Claim, Fails, Holds, Outcome, Silent, Slip
from workbook.proofread.contexts import excused
from workbook.proofread.ledger import names_behind
from workbook.proofread.numerals import is_result
from workbook.proofread.roles import defined_by
from workbook.proofread.rules import decide
from workbook.proofread.rules.inequality import INEQUALITIES
from workbook.proofread.setting import Setting
from workbook.proofread.statements import EQUALITIES
from workbook.proofread.units import with_scales

_JUDGED = EQUALITIES | INEQUALITIES


class Decided(NamedTuple):
    """`outcomes` has None for a relation that is not judged, and Fails only where a slip accounts for it."""

    outcomes: list[Outcome | None]
    slips: list[Slip]


def decide_chain(setting: Setting) -> Decided:
    relations = setting.statement.relations
    outcomes = [_link(setting, place) if sign.text in _JUDGED else None for place, sign in enumerate(relations)]
    slips: list[Slip] = []
    explained = -1
    for place, outcome in enumerate(outcomes):
        if not isinstance(outcome, Fails) or place == explained:
            continue
        following = outcomes[place + 1] if place + 1 < len(outcomes) else None
        if isinstance(following, Fails) and _is_detour(setting, place + 1):
            slips.append(outcome.explain())
            explained = place + 1
        elif not outcome.doubt:
            slips.append(outcome.explain())
        else:
            outcomes[place] = Silent(outcome.doubt)
    return Decided(outcomes, slips)


def _link(setting: Setting, place: int) -> Outcome:
    left, right = setting.trees[place : place + 2]
    if place == 0 and setting.statement.relations[0].text in EQUALITIES and defined_by(left, setting.ledger):
        return _restated(setting, left, right)
    if left is None or right is None:
        return Silent(f"it cannot be read: {setting.statement.sides[place + (left is not None)].problem}")
    return _decided(Claim(setting, place, place + 1, left, right))


def _decided(claim: Claim) -> Outcome:
    outcome = decide(with_scales(claim))
    could_be_a_slip = isinstance(outcome, Fails) and not (claim.stands_alone and outcome.doubt)
    return (could_be_a_slip and excused(claim, decide)) or outcome


def _restated(setting: Setting, lead: Expr | None, right: Expr | None) -> Outcome:
    """A name at the head of a chain is being given a value, though saying its known value again can be confirmed."""
    name = lead.function if isinstance(lead, Apply) else lead
    known = setting.ledger.entries.get(name) if isinstance(name, Name) else None
    if known and lead and right and isinstance(known.meaning, Expr) and isinstance(right, Matrix) and not right.names():
        # After C = AB, the line C = (…) works that product out.
        return _decided(Claim(setting, 0, 1, lead, right))
    if (
        (known or lead in CONSTANTS)
        and lead
        and right
        and (is_result(right) or isinstance(lead, Apply))
        and _agree(setting, 0, 1)
    ):
        return Holds()
    return Silent("it defines a name")


def _is_detour(setting: Setting, place: int) -> bool:
    """Whether the sides before and after agree, so that this one is the slip. A letter of its own could explain it."""
    before, side, after = (set(variables_of(tree)) if tree else set() for tree in setting.trees[place - 1 : place + 2])
    reached = setting.ledger.reached_by(tree for tree in setting.trees[place - 1 : place] if tree)
    behind = {name for entry in reached.values() for name in names_behind(entry.meaning)}
    signs = {sign.text for sign in setting.statement.relations[place - 1 : place + 1]}
    # Rows that each end in "= 0" have a bare number between two forms of one formula.
    is_condition = bool(before) and not side and not reached
    if not setting.ledger.is_sure(reached, setting.position) or any(entry.others for entry in reached.values()):
        return False
    return (
        signs <= EQUALITIES
        and not is_condition
        and side <= before | after | behind
        and _agree(setting, place - 1, place + 1)
    )


def _agree(setting: Setting, first: int, second: int) -> bool:
    left, right = setting.trees[first], setting.trees[second]
    return (
        left is not None
        and right is not None
        and isinstance(decide(with_scales(Claim(setting, first, second, left, right))), Holds)
    )
