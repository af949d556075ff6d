"""Decides each link of a chain, and places the blame so that one slip gives one finding."""

from dataclasses import dataclass

from workbook.expr import Apply, Expr, Name
from workbook.notation.cursor import ParseError
from workbook.proofread.claims import Claim, Fails, Holds, Outcome, Setting, Silent, Slip
from workbook.proofread.numerals import is_result
from workbook.proofread.roles import defined_by
from workbook.proofread.rules import decide
from workbook.proofread.statements import EQUALITIES


@dataclass(frozen=True, slots=True)
class Decided:
    """`outcomes` has None for a relation that is no equality, and Fails only where a slip accounts for it."""

    outcomes: list[Outcome | None]
    slips: list[Slip]


def decide_chain(setting: Setting) -> Decided:
    relations = setting.statement.relations
    outcomes = [_link(setting, place) if sign.text in EQUALITIES else None for place, sign in enumerate(relations)]
    slips: list[Slip] = []
    explained = -1
    for place, outcome in enumerate(outcomes):
        if not isinstance(outcome, Fails) or place == explained:
            continue
        following = outcomes[place + 1] if place + 1 < len(outcomes) else None
        if setting.sentence_says("denial"):
            outcomes[place] = Silent("its sentence says that something is false")
        elif isinstance(following, Fails) and _agree(setting, place, place + 2):
            # The sides before and after agree, so the one between them is the slip.
            slips.append(outcome.explain(False))
            explained = place + 1
        elif outcome.sure:
            slips.append(outcome.explain(place == 1 and _name_agrees_with(setting, place + 1)))
        else:
            outcomes[place] = Silent(outcome.doubt)
    return Decided(outcomes, slips)


def _link(setting: Setting, place: int) -> Outcome:
    left, right = setting.trees[place : place + 2]
    if place == 0 and defined_by(left, setting.ledger):
        return _restated(setting, left, right)
    if left is None or right is None:
        side = setting.statement.sides[place + (left is not None)]
        reason = side.parsed.reason if isinstance(side.parsed, ParseError) and side.tokens else "a side is missing"
        return Silent(f"it cannot be read: {reason}")
    return decide(Claim(setting, place, place + 1, left, right))


def _restated(setting: Setting, lead: Expr | None, right: Expr | None) -> Outcome:
    """A name at the head of a chain is being given a value, though saying its known value again can be confirmed."""
    name = lead.function if isinstance(lead, Apply) else lead
    known = setting.ledger.entries.get(name) if isinstance(name, Name) else None
    if known and lead and right and (is_result(right) or isinstance(lead, Apply)) and _agree(setting, 0, 1):
        return Holds()
    return Silent("it defines a name")


def _agree(setting: Setting, first: int, second: int) -> bool:
    left, right = setting.trees[first], setting.trees[second]
    return (
        left is not None and right is not None and isinstance(decide(Claim(setting, first, second, left, right)), Holds)
    )


def _name_agrees_with(setting: Setting, place: int) -> bool:
    """Whether the chain's name had a formula, as C does after C = AB, that gives this side."""
    lead = setting.trees[0]
    known = setting.ledger.entries.get(lead) if isinstance(lead, Name) else None
    return known is not None and isinstance(known.meaning, Expr) and _agree(setting, 0, place)
