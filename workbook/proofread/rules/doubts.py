"""Says why two values that differ may still be no slip."""

from workbook.maths.expr import Call, Expr, Name, Number, Quotient, variables_of
from workbook.maths.notation.vocabulary import TRIGONOMETRIC
from workbook.maths.scope import Function
from workbook.maths.values import Array
from workbook.proofread.claims import Claim
from workbook.proofread.findings import DEFINITION
from workbook.proofread.names.ledger import Entry
from workbook.proofread.names.roles import assigned_by
from workbook.proofread.numerals import is_result, numeral
from workbook.proofread.statements import EQUALITIES

EQUATION = "it may be an equation to solve"
DIFFERENTIAL_EQUATION = "it may be a differential equation"
STALE = "a name in it may mean something else by now"
_BITS = {Number("0"), Number("1")}


def are_numbers(entries: dict[Name, Entry]) -> bool:
    return not any(isinstance(entry.meaning, Array | Function) for entry in entries.values())


def doubt_of(claim: Claim, entries: dict[Name, Entry]) -> str:
    """Returns why sides that differ may still be no slip."""
    context = claim.context
    if all(tree and numeral(tree) for tree in context.trees):
        return "two bare numbers claim no calculation"
    if claim.right == Number("0") and isinstance(claim.left, Number) and not claim.left.places:
        return "it may be a contradiction that is meant"
    sides = claim.sides
    if claim.stands_alone and any(map(_is_proper_fraction, sides)) and not _BITS.isdisjoint(sides):
        return "two bare numbers claim no calculation"
    if is_result(claim.left) and isinstance(claim.right, Name) and claim.second == len(context.trees) - 1 > 1:
        return DEFINITION
    has_words = any(side.units for side in context.statement.sides[:2])
    if claim.first == 0 and numeral(claim.left) and (has_words or context.follows("numbered")):
        return "its first number may be a label, or in another unit"
    words = context.statement.sides[claim.first].units.values()
    if numeral(claim.left) and numeral(claim.right) and any(not unit.families for unit in words):
        return "the word after its number may name the next one"
    if claim.is_rough and not (is_result(claim.left) or is_result(claim.right)):
        return "≈ between two calculations promises no digits"
    if not entries:
        return ""
    if any(_is_angle_at_a_point(node, entries) for node in claim.nodes):
        return "the name of a point may stand for the angle there"
    if not claim.stands_alone and _is_assigned(claim, entries):
        return DEFINITION
    if not context.ledger.is_sure(entries, context.position) or any(entry.others for entry in entries.values()):
        return STALE
    # Nobody works a formula out twice, unless its numbers have changed, perhaps in words.
    if variables_of(claim.left) and context.ledger.was_worked_out(claim.left):
        return STALE
    is_posed = variables_of(claim.left) and context.nearby_says("equating", sentences=1)
    # Words that speak of a change count for nothing once a use after them has agreed with the old value.
    change = context.said_at("change")
    if is_posed or (change is not None and all(entry.agreed <= change for entry in entries.values())):
        return "its sentence may give a name in it another value"
    line_end = context.text.find("\n", context.statement.span[1])
    for later in context.upcoming:
        soon = claim.stands_alone or later.region.start < line_end or line_end < 0
        if soon and len(later.sides) == 2 and not entries.keys().isdisjoint(assigned_by(later)):
            return "a name in it is given a value afterwards"
    follows = context.follows("consequence")
    is_a_curve = claim.stands_alone and all(name.text in "xyz" and name in claim.left.names() for name in entries)
    are_unknowns = len(entries) == 1 or is_a_curve
    is_tail = not any(sign.text in EQUALITIES for sign in context.statement.relations[claim.second :]) and (
        claim.stands_alone or not isinstance(context.trees[0], Name)
    )
    is_posed = (is_tail and are_unknowns and not follows) or Number("0") in (context.trees[0], claim.right)
    return EQUATION if are_numbers(entries) and is_posed else ""


def _is_angle_at_a_point(node: Expr, entries: dict[Name, Entry]) -> bool:
    """Whether it is as sin A after A = (0, 0), which is no sine of each coordinate."""
    if not (isinstance(node, Call) and node.function in TRIGONOMETRIC):
        return False
    return any(
        name.text.isupper() and isinstance(entries[name].meaning, Array) for name in entries.keys() & node.names()
    )


def _is_proper_fraction(tree: Expr) -> bool:
    match tree:
        case Quotient(Number(top), Number(bottom)):
            return len(top + bottom) == 2 and top < bottom
    return False


def _is_assigned(claim: Claim, entries: dict[Name, Entry]) -> bool:
    """Whether a side is a name that the chain gives its value, as b is in a = b = 2 and in a = 2 = b."""
    return any(entry.is_number and name in claim.sides for name, entry in entries.items())
