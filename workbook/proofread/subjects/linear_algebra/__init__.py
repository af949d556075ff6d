"""Row operations, eigenvalues and complex numbers."""

from workbook.proofread.claims import Claim, Outcome
from workbook.proofread.context import Context
from workbook.proofread.names.roles import defined_by
from workbook.proofread.statements import EQUALITIES
from workbook.proofread.subjects.linear_algebra.meanings import with_meanings
from workbook.proofread.subjects.linear_algebra.special import special_reading

__all__ = ["link", "with_meanings"]


def link(context: Context, place: int) -> Outcome | None:
    sign, (left, right) = context.statement.relations[place].text, context.trees[place : place + 2]
    if sign not in EQUALITIES or left is None or right is None or (not place and defined_by(left, context.ledger)):
        return None
    return special_reading(Claim(context, place, place + 1, left, right), [*left.walk(), *right.walk()])
