"""The rules, in the order in which they are tried. Each returns None for an equality that is not its business."""

from workbook.proofread.claims import Claim, Outcome
from workbook.proofread.rules.algebra import algebraic_step
from workbook.proofread.rules.arithmetic import arithmetic
from workbook.proofread.rules.derivative import derivative
from workbook.proofread.rules.inequality import inequality
from workbook.proofread.rules.matrix_identity import matrix_identity


def decide(claim: Claim) -> Outcome:
    return (
        inequality(claim) or derivative(claim) or arithmetic(claim) or matrix_identity(claim) or algebraic_step(claim)
    )
