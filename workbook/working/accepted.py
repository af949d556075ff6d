"""The values that count as right for a part: under both rounding modes, and within a tolerance."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from fractions import Fraction
from typing import Any

from workbook.errors import InputError
from workbook.expr import Expr
from workbook.judge.evaluator import evaluate
from workbook.rounding import as_printed, is_huge, significant
from workbook.steps import Answer, Solution
from workbook.values import as_fraction
from workbook.working.kind import Kind
from workbook.working.settings import Settings

# With fewer places than this, one unit in the last is too much to forgive.
_FORGIVING_FROM = 3
# Values this many units apart share a window, which then also admits a mixture of the two modes.
_NEAR_UNITS = 10


@dataclass(frozen=True, slots=True)
class Window:
    """The numbers within `tolerance` of `centre`. Both are decimals that end."""

    centre: Fraction
    tolerance: Fraction

    def admits(self, value: Fraction) -> bool:
        return abs(value - self.centre) <= self.tolerance


def in_both_modes(kind: Kind[Any], keys: Any, settings: Settings, solution: Solution) -> list[tuple[Answer, ...]]:
    """Returns each part's answer in `solution`, and then under the other rounding mode if that has one."""
    other = replace(settings, rounding="carried" if settings.rounding == "exact" else "exact", figures=False)
    try:
        parts = kind.solve(keys, other).parts if kind.carries else solution.parts
    except InputError:
        # A run may be workable in one mode only, as when it magnifies every rounding error.
        parts = ()
    if len(parts) != len(solution.parts):
        return [(part.answer,) for part in solution.parts]
    return [(part.answer, twin.answer) for part, twin in zip(solution.parts, parts, strict=True)]


def number_of(answer: int | Fraction | Decimal | Expr) -> Fraction:
    """Raises Undecidable for a formula that has a free variable."""
    return as_fraction(evaluate(answer)) if isinstance(answer, Expr) else Fraction(answer)


def windows(values: Sequence[Fraction], places: int) -> tuple[Window, ...]:
    """Returns windows that admit each value, to `places` or more. The first is centred on what the key prints."""
    first, *others = (_window(value, places) for value in dict.fromkeys(values))
    near = _NEAR_UNITS * _unit(first.centre, places) if places >= _FORGIVING_FROM else 0
    apart = []
    for other in others:
        if (distance := abs(other.centre - first.centre)) <= near:
            first = Window(first.centre, max(first.tolerance, distance + other.tolerance))
        else:
            apart.append(other)
    return first, *apart


def _window(value: Fraction, places: int) -> Window:
    centre, unit = as_printed(value, places), _unit(value, places)
    return Window(centre, unit if centre != value and places >= _FORGIVING_FROM else unit / 2)


def _unit(value: Fraction, places: int) -> Fraction:
    """One in the last place that is printed."""
    return Fraction(10) ** ((significant(value, places + 1).adjusted() if is_huge(value) else 0) - places)
