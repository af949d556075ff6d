"""Reworks a derivative and its value at a point, from a student's own formula or with a known mistake."""

from collections.abc import Callable, Sequence
from fractions import Fraction

from workbook.exercise.earlier_answers import formulas_in
from workbook.exercise.kind import Attempt
from workbook.exercise.steps import Answer
from workbook.exercise.tolerance import number_of
from workbook.frozen import Frozen
from workbook.maths.compute import compute
from workbook.maths.expr import Expr, Name, as_expr, variables_of
from workbook.maths.failures import Undecidable
from workbook.maths.spot_check import agree
from workbook.maths.symbolic.simplify import tidy
from workbook.maths.values import as_fraction, is_exact
from workbook.topics.calculus.derivative_mistakes import MISTAKES, derivative
from workbook.topics.calculus.points import Coordinate, written

_POINTS_TRIED = 12
_FEW_DECIMALS, _LARGEST_BY_HAND = 2, 10**4


class Slopes(Frozen):
    """The derivatives of `f`, one for each variable."""

    f: Expr
    variables: Sequence[Name]
    order: int = 1

    def rework(self, at: Sequence[Coordinate] | None, tried: Attempt) -> Sequence[Coordinate] | None:
        """Part 0 is the formulas, and part 1 their values."""
        if tried.part == 0:
            formulas = self._formulas(tried.mistake)
            return formulas and list(map(tidy, formulas))
        assert at is not None
        if (earlier := tried.earlier[0]) is None:
            return self.values(at, tried.mistake)
        return None if tried.mistake or self._is_trivial(earlier) else self._at(formulas_in(earlier), at)

    def values(self, at: Sequence[Coordinate], mistake: str | None) -> list[Coordinate] | None:
        formulas = self._formulas(mistake)
        return self._at(formulas, at) if formulas else None

    def hides_a_mistake(self, at: Sequence[Coordinate]) -> bool:
        """Whether a mistake in the formulas would give the right values.

        That is not asked of a higher derivative, where a slip of sign that is made twice always cancels.
        """
        if self.order > 1:
            return False
        wrong = [values for mistake in MISTAKES if (values := self.values(at, mistake))]
        return bool(wrong) and self.values(at, None) in wrong

    def telling_point(self, draw: Callable[[], tuple[Fraction, ...]]) -> tuple[Fraction, ...]:
        """Draws until the values are handy and hide no mistake. Where no point is both, a handy one is preferred."""
        handy = None
        for _ in range(_POINTS_TRIED):
            if self.is_handy(at := draw()):
                if not self.hides_a_mistake(at):
                    return at
                handy = at
        return handy or at

    def is_handy(self, at: Sequence[Coordinate], decimals: int = _FEW_DECIMALS) -> bool:
        """Whether no value is too large to work by hand, and not all are 0 or lost in rounding."""
        values = self.values(at, None) or ()
        sizes = [abs(number_of(value)) for value in values if not (isinstance(value, Expr) and variables_of(value))]
        return not sizes or Fraction(1, 10 ** min(decimals, _FEW_DECIMALS)) <= max(sizes) < _LARGEST_BY_HAND

    def _formulas(self, mistake: str | None) -> list[Expr] | None:
        found = [derivative(self.f, x, self.order, mistake) for x in self.variables]
        if all(formula is None for formula in found):
            return None
        right = (formula or derivative(self.f, x, self.order) for x, formula in zip(self.variables, found, strict=True))
        return [formula for formula in right if formula is not None]

    def _is_trivial(self, earlier: Answer) -> bool:
        own = formulas_in(earlier)
        if len(own) != len(self.variables) or any(
            set(variables_of(formula)) - {*self.f.names(), *self.variables} for formula in own
        ):
            return True
        is_copied = all(agree(self.f, formula) for formula in own)
        if is_copied and any(not agree(self.f, right) for right in self._formulas(None) or ()):
            return True
        return all(map(self._is_constant, own)) and not all(map(self._is_constant, self._formulas(None) or ()))

    def _is_constant(self, formula: Expr) -> bool:
        """Also knows a constant in disguise, such as x − x + 3."""
        if not any(map(formula.depends_on, self.variables)):
            return True
        moved = formula.substitute({x: x + as_expr(1) / (7 + place) for place, x in enumerate(self.variables)})
        return bool(agree(formula, moved))

    def _at(self, formulas: Sequence[Expr], at: Sequence[Coordinate]) -> list[Coordinate] | None:
        place = dict(zip(self.variables, map(written, at), strict=True))
        try:
            return [_value(formula.substitute(place)) for formula in formulas]
        except Undecidable:
            return None


def _value(tree: Expr) -> Coordinate:
    # A student's formula is never simplified, since that can take without limit.
    return tree if variables_of(tree) or not is_exact(value := compute(tree)) else as_fraction(value)
