"""The stages between a line's numbers and its result, as a teacher would write them."""

from collections.abc import Callable

from workbook.exercise.quantity import Quantity
from workbook.maths.compute import compute
from workbook.maths.expr import Expr, Neg, Number, Sum
from workbook.maths.values import Exact


def stages_of(numbers: Expr, places: int, spell: Callable[[Exact], Expr] | None = None) -> list[Expr]:
    """Returns the formula with each term of its sums worked out, and then with each sum added up."""

    def worked(tree: Expr) -> Expr:
        if isinstance(tree.inner if isinstance(tree, Neg) else tree, Number):
            return tree
        quantity = Quantity(compute(tree), places, spell)
        return quantity.operand() if quantity.is_short else tree

    by_term = _with_sums(numbers, lambda added: added.map(worked))
    return [by_term] if isinstance(numbers, Sum) else [by_term, _with_sums(numbers, worked)]


def _with_sums(tree: Expr, change: Callable[[Expr], Expr]) -> Expr:
    return change(tree) if isinstance(tree, Sum) else tree.map(lambda child: _with_sums(child, change))
