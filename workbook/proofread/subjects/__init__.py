"""The claims that are particular to one subject. Each folder may read sides in its own way, and decide a link."""

from workbook.maths.expr import Expr
from workbook.proofread.claims import Claim, Outcome
from workbook.proofread.context import Context
from workbook.proofread.names.ledger import Ledger
from workbook.proofread.statements import EQUALITIES, Statement
from workbook.proofread.subjects import calculus, linear_algebra, statistics
from workbook.proofread.subjects.equations.plus_minus import plus_minus
from workbook.proofread.subjects.equations.steps import step

_SUBJECTS = (calculus, statistics, linear_algebra)


def with_meanings(trees: list[Expr | None], statement: Statement, ledger: Ledger) -> list[Expr | None]:
    """Returns the sides with each subject's usual meanings put in, where the text has given no other."""
    for subject in _SUBJECTS:
        trees = subject.with_meanings(trees, statement, ledger)
    return trees


def subject_link(context: Context, place: int) -> Outcome | None:
    """Decides the relation at `place`, whatever its sign, if it is one subject's business."""
    left, right = context.trees[place : place + 2]
    is_equality = context.statement.relations[place].text in EQUALITIES
    claim = Claim(context, place, place + 1, left, right) if left and right and is_equality else None
    return (
        (claim and (plus_minus(claim) or calculus.link(claim) or statistics.link(claim)))
        or linear_algebra.row_operation(context, place)
        or (claim and linear_algebra.link(claim))
        or (step(context) if place == 0 else None)
    )
