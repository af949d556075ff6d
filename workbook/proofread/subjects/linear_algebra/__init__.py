"""Row operations, eigenvalues and complex numbers."""

from workbook.maths.expr import Name
from workbook.proofread.claims import Claim, Outcome
from workbook.proofread.subjects.linear_algebra.complex_numbers import complex_equality
from workbook.proofread.subjects.linear_algebra.eigenvalues import eigenvalue
from workbook.proofread.subjects.linear_algebra.meanings import with_meanings
from workbook.proofread.subjects.linear_algebra.row_operations import row_operation
from workbook.proofread.subjects.linear_algebra.special import special_reading

__all__ = ["link", "row_operation", "with_meanings"]


def link(claim: Claim) -> Outcome | None:
    if (outcome := eigenvalue(claim.context, claim.first)) or claim.is_definition:
        return outcome
    nodes = claim.nodes
    return (complex_equality(claim, nodes) if Name in map(type, nodes) else None) or special_reading(claim, nodes)
