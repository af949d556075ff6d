"""Draws a point at which a derivative is easy to work out, and at which no known mistake gives the right value."""

from collections.abc import Sequence
from fractions import Fraction
from random import Random

from workbook import limits
from workbook.errors import InputError
from workbook.exercise.tolerance import number_of
from workbook.maths.domain import require_defined
from workbook.maths.expr import Expr, variables_of
from workbook.maths.failures import Undecidable
from workbook.maths.rounding import round_to
from workbook.maths.scope import Near
from workbook.topics.calculus.derivative_mistakes import MISTAKES, mistaken_derivatives
from workbook.topics.calculus.points import Coordinate, unsimplified_values
from workbook.topics.calculus.question import Posed

_POINTS_TRIED = 12
_FEW_DECIMALS, _LARGEST_BY_HAND = 2, 10**4


def draw_point(posed: Posed, random: Random) -> tuple[Fraction, ...]:
    """Where no point is both handy and hides no mistake, a handy one is preferred."""
    handy = None
    for _ in range(_POINTS_TRIED):
        if is_handy(posed, at := _any_point(posed, random)):
            if not hides_a_mistake(posed, at):
                return at
            handy = at
    return handy or at


def has_a_derivative(posed: Posed, at: Sequence[Coordinate]) -> bool:
    try:
        require_defined(posed.f, dict(zip(posed.variables, at, strict=True)), posed.order)
    except InputError:
        return False
    return True


def is_handy(posed: Posed, at: Sequence[Coordinate], decimals: int = _FEW_DECIMALS) -> bool:
    """Whether no value is too large to work by hand, and not all are 0 or lost in rounding."""
    values = _values(posed, at, None) or ()
    sizes = [abs(number_of(value)) for value in values if not (isinstance(value, Expr) and variables_of(value))]
    return not sizes or Fraction(1, 10 ** min(decimals, _FEW_DECIMALS)) <= max(sizes) < _LARGEST_BY_HAND


def hides_a_mistake(posed: Posed, at: Sequence[Coordinate]) -> bool:
    """That is not asked of a higher derivative, where a slip of sign that is made twice always cancels."""
    if posed.order > 1:
        return False
    wrong = [values for mistake in MISTAKES if (values := _values(posed, at, mistake))]
    return bool(wrong) and _values(posed, at, None) in wrong


def _any_point(posed: Posed, random: Random) -> tuple[Fraction, ...]:
    """Draws small whole numbers. In a narrow domain it takes the fewest decimal places that it can."""
    centres = [near.centre if isinstance(near := posed.domain().get(name), Near) else 0 for name in posed.variables]
    for places in range(limits.DECIMALS):
        for _ in range(12):
            offsets = (Fraction(random.choice((-3, -2, -1, 0, 1, 2, 3, 4)), 10**places) for _ in centres)
            drawn = tuple(round_to(centre, places) + offset for centre, offset in zip(centres, offsets, strict=True))
            if all(drawn) and has_a_derivative(posed, drawn):
                return drawn
    raise InputError("no point could be drawn where `f` has a derivative. Give `at` as numbers.")


def _values(posed: Posed, at: Sequence[Coordinate], mistake: str | None) -> list[Coordinate] | None:
    """Most draws are thrown away, so this leaves out the working and the simplifying."""
    if not (formulas := mistaken_derivatives(posed.f, posed.variables, posed.order, mistake)):
        return None
    try:
        return unsimplified_values(formulas, tuple(zip(posed.variables, at, strict=True)))
    except Undecidable:
        return None
