"""A quick look at one point. Proving that two formulas differ is slow, and most readings of a line are wrong ones."""

from workbook.maths.expr import Expr
from workbook.maths.judge.comparison import Judge
from workbook.maths.scope import Scope


def plainly_differ(left: Expr, right: Expr, scope: Scope) -> bool:
    return Judge(scope, positive=True).plainly_differ(left, right)


def surely_agree(left: Expr, right: Expr, scope: Scope) -> bool:
    judge = Judge(scope, positive=True)
    return not judge.plainly_differ(left, right) and judge.holds(left, right)
