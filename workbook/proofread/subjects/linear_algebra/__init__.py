"""Row operations, eigenvalues and complex numbers."""

from workbook.maths.expr import Name
from workbook.proofread.claims import Claim, Outcome
from workbook.proofread.context import Context
from workbook.proofread.names.roles import defined_by
from workbook.proofread.statements import EQUALITIES
from workbook.proofread.subjects.linear_algebra.complex_numbers import complex_equality
from workbook.proofread.subjects.linear_algebra.eigenvalues import eigenvalue
from workbook.proofread.subjects.linear_algebra.meanings import with_meanings
from workbook.proofread.subjects.linear_algebra.row_operations import row_operation
from workbook.proofread.subjects.linear_algebra.special import special_reading

__all__ = ["link", "with_meanings"]


def link(context: Context, place: int) -> Outcome | None:
    sign, (left, right) = context.statement.relations[place].text, context.trees[place : place + 2]
    if outcome := row_operation(context, place):
        return outcome
    if sign not in EQUALITIES or left is None or right is None:
        return None
    if outcome := eigenvalue(context, place):
        return outcome
    if not place and defined_by(left, context.ledger):
        return None
    claim, nodes = Claim(context, place, place + 1, left, right), [*left.walk(), *right.walk()]
    if not any(type(node) is Name for node in nodes):
        return special_reading(claim, nodes)
    return complex_equality(claim, nodes) or special_reading(claim, nodes)
