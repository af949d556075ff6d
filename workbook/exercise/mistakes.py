"""The mistakes that kinds of several topics know."""

from collections.abc import Sequence

from workbook.maths.expr import Expr, total
from workbook.maths.rounding import write_exact
from workbook.maths.values import Exact

ROOT_FORGOTTEN, SIGNS_KEPT, NEGATIVE_SQUARE = "root-forgotten", "signs-kept", "negative-square"
GRADIENT_ADDED = "gradient-added"


def signed_squares(entries: Sequence[Exact]) -> Expr | None:
    """Returns Σx² with −3² for (−3)². A student would notice a sum that has no root, so there it returns None."""
    squares = [write_exact(x) ** 2 if x >= 0 else -(write_exact(-x) ** 2) for x in entries]
    return total(squares) if min(entries) < 0 < sum(x * max(x, -x) for x in entries) else None
