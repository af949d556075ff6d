"""Works back from the value that a side must have to the value that each of its parts would then need.

A search for the one wrong part need not try a replacement that is outside that part's range.
"""

from collections.abc import Callable
from fractions import Fraction

from workbook.maths.expr import Expr, Group, Neg, Number, Product, Quotient, Sum
from workbook.maths.failures import Undecidable
from workbook.maths.judge.arrays import is_scalar
from workbook.maths.values import Exact, Value, as_fraction


class BackSolver:
    """The side must come within `reach` of the goal's value. Sums, products and fractions are worked back through."""

    def __init__(
        self, side: Expr, goal: Expr, evaluate: Callable[[Expr], Value], reach: Callable[[Fraction], Fraction]
    ) -> None:
        self._evaluate = evaluate
        self._ranges: dict[int, tuple[Fraction, Fraction]] = {}
        self.shortfall: Fraction | None = None
        if (wanted := self.value(goal)) is not None and (value := self.value(side)) is not None:
            self.shortfall = wanted - value
            self._narrow(side, value, wanted - reach(wanted), wanted + reach(wanted))

    def value(self, tree: Expr) -> Fraction | None:
        """Returns None for anything but a number."""
        try:
            value = self._evaluate(tree)
        except Undecidable:
            return None
        return as_fraction(value) if is_scalar(value) else None

    def knows(self, part: Expr) -> bool:
        return id(part) in self._ranges

    def whole_value_for(self, part: Expr) -> int | None:
        """Returns the whole number that would make the side right in that node's place, if there is one."""
        bounds = self._ranges.get(id(part))
        return nearest if bounds and self.allows(part, nearest := round(sum(bounds) / 2)) else None

    def factor_for(self, part: Expr) -> Number | None:
        """Returns the small whole number that the part may have to be multiplied by."""
        bounds, own = self._ranges.get(id(part)), self.value(part)
        return Number(str(size)) if bounds and own and 2 < (size := round(sum(bounds) / 2 / own)) < 100 else None

    def allows(self, part: Expr, value: Exact | None, slack: Exact = 0) -> bool:
        """Whether the side could be right with this value in place of that very node. In doubt it could."""
        bounds = self._ranges.get(id(part))
        return bounds is None or value is None or bounds[0] - slack <= value <= bounds[1] + slack

    def _narrow(self, tree: Expr, value: Fraction, low: Fraction, high: Fraction) -> None:
        self._ranges[id(tree)] = min(low, high), max(low, high)
        if not isinstance(tree, Sum | Group | Neg | Product | Quotient):
            return
        if isinstance(tree, Quotient) and low * high > 0 and (top := self.value(tree.top)):
            self._narrow(tree.bottom, top / value, top / low, top / high)
        for part in tree.children[:1] if isinstance(tree, Quotient) else tree.children:
            if (own := self.value(part)) is None:
                continue
            if isinstance(tree, Sum | Group):
                self._narrow(part, own, low - value + own, high - value + own)
            elif value:
                self._narrow(part, own, low * own / value, high * own / value)
