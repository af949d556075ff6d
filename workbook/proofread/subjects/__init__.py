"""The claims that are particular to one subject. Each folder may read sides in its own way, and decide a link."""

from workbook.maths.expr import Expr
from workbook.proofread.claims import Outcome
from workbook.proofread.context import Context
from workbook.proofread.names.ledger import Ledger
from workbook.proofread.statements import Statement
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
    outcomes = (subject.link(context, place) for subject in _SUBJECTS)
    return plus_minus(context, place) or next(filter(None, outcomes), None) or (step(context) if place == 0 else None)
