"""The values that count as right for a part: under both rounding modes, and within a tolerance."""

from collections.abc import Sequence
from decimal import Decimal
from fractions import Fraction
from functools import lru_cache
from typing import Any

from workbook.errors import InputError
from workbook.exercise.attempts import Attempt
from workbook.exercise.kind import Kind
from workbook.exercise.settings import Settings
from workbook.exercise.steps import Answer, Solution
from workbook.frozen import Frozen, replace
from workbook.maths.compute import compute
from workbook.maths.expr import Expr
from workbook.maths.failures import Misfit
from workbook.maths.rounding import FORGIVING_FROM, Mode, as_printed, is_huge, significant
from workbook.maths.values import Array, as_fraction

# Values this many units apart share a window, which then also admits a mixture of the two modes.
_NEAR_UNITS = 10
# An answer that needs no rounding is held to this many places, however few were asked for.
_EXACT_PLACES = 4


class Window(Frozen):
    """The numbers within `tolerance` of `centre`. Both are decimals that end."""

    centre: Fraction
    tolerance: Fraction

    def admits(self, value: Fraction, slack: Fraction | int = 0) -> bool:
        """|value − centre| ≤ tolerance + slack, in whole numbers, which is several times quicker."""
        (v, v_unit), (c, c_unit) = value.as_integer_ratio(), self.centre.as_integer_ratio()
        (t, t_unit), (s, s_unit) = self.tolerance.as_integer_ratio(), slack.as_integer_ratio()
        return abs(v * c_unit - c * v_unit) * t_unit * s_unit <= (t * s_unit + s * t_unit) * v_unit * c_unit


def in_both_modes(kind: Kind[Any], keys: Any, settings: Settings, solution: Solution) -> list[tuple[Answer, ...]]:
    """Returns each part's answer in `solution`, and then under the other rounding mode if that has one."""
    own = [part.answer for part in solution.parts]
    other = replace(settings, rounding=other_mode(settings.rounding))
    twins = answers_under(kind, keys, other, len(own)) if kind.carries else None
    return list(zip(own, twins, strict=True)) if twins else [(answer,) for answer in own]


def other_mode(mode: Mode) -> Mode:
    return "carried" if mode == "exact" else "exact"


def answers_under(kind: Kind[Any], keys: Any, settings: Settings, parts: int) -> list[Answer] | None:
    """Returns each part's right answer, with no write-up where the kind can rework them all.

    Returns None if these settings do not give that many parts, as when a run magnifies every rounding error.
    """
    try:
        reworked = (kind.rework(keys, Attempt(part, [None] * part, settings)) for part in range(parts))
        if len(answers := [answer for answer in reworked if answer is not None]) < parts:
            answers = [part.answer for part in kind.solve(keys, replace(settings, figures=False)).parts]
    except InputError:
        return None
    return answers if len(answers) == parts else None


def number_of(answer: int | Fraction | Decimal | Expr) -> Fraction:
    """Raises Undecidable for a matrix, or a formula that has a free variable."""
    if isinstance(answer, Fraction):
        return answer
    if not isinstance(answer, Expr):
        return Fraction(answer)
    if isinstance(value := compute(answer), Array):
        raise Misfit("a number is needed, not a matrix")
    return as_fraction(value)


def places_held(values: Sequence[Fraction], places: int) -> int:
    """Returns the places to which a response must agree with these values, when `places` were asked for."""
    is_exact = places < _EXACT_PLACES and all(as_printed(value, places) == value for value in values)
    return _EXACT_PLACES if is_exact else places


def windows(values: Sequence[Fraction], places: int) -> tuple[Window, ...]:
    """Returns windows that admit each value, to `places` or more. The first is centred on what the key prints."""
    first, apart = window(values[0], places), []
    for other in (window(value, places) for value in values[1:] if value != values[0]):
        near = _NEAR_UNITS * _unit(first.centre, places) if places >= FORGIVING_FROM else 0
        if (distance := abs(other.centre - first.centre)) <= near:
            first = Window(first.centre, max(first.tolerance, distance + other.tolerance))
        else:
            apart.append(other)
    return first, *apart


def window(value: Fraction, places: int) -> Window:
    centre = as_printed(value, places)
    return Window(centre, _unit(value, places, halved=centre == value or places < FORGIVING_FROM))


def _unit(value: Fraction, places: int, *, halved: bool = False) -> Fraction:
    """One in the last place that is printed."""
    return _power_of_ten((significant(value, places + 1).adjusted() if is_huge(value) else 0) - places, halved)


@lru_cache(maxsize=256)
def _power_of_ten(exponent: int, halved: bool) -> Fraction:
    return Fraction(10) ** exponent / (2 if halved else 1)
