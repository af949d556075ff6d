"""A quick look at one point. Proving that two formulas differ is slow, and most readings of a line are wrong ones."""

from workbook.maths.expr import Expr
from workbook.maths.failures import Undecidable
from workbook.maths.judge.comparison import paired
from workbook.maths.judge.evaluator import Evaluator
from workbook.maths.judge.scalars import as_real
from workbook.maths.sampling import Sampler
from workbook.maths.scope import Scope


def plainly_differ(left: Expr, right: Expr, scope: Scope) -> bool:
    evaluator = Evaluator(scope, Sampler(0, positive=True))
    try:
        pairs = paired(evaluator.run(left), evaluator.run(right))
    except Undecidable:
        return False
    return any(abs(as_real(a) - as_real(b)) * 10**6 > 1 + abs(as_real(a)) for a, b in pairs)
