"""Integrals, series and partial derivatives."""

from workbook.maths.expr import Expr
from workbook.proofread.claims import Outcome
from workbook.proofread.context import Context
from workbook.proofread.names.ledger import Ledger
from workbook.proofread.statements import Statement


def with_meanings(trees: list[Expr | None], statement: Statement, ledger: Ledger) -> list[Expr | None]:
    return trees


def link(context: Context, place: int) -> Outcome | None:
    return None
