"""Finds where a formula crosses or touches zero, in floats. It only proposes points, so it need not be exact."""

import math
from collections.abc import Iterator
from functools import lru_cache

from workbook.maths.expr import PI, E, Expr, Name
from workbook.maths.judge.floats import Curve, compiled, constant

# Off every round number, with two steps to each power of ten.
_STEPS = [1.0137 * 10 ** (half / 2) for half in range(-24, 25)]
_STEPS = [1e-100, 1e-40, 1e-20, *_STEPS, 1e20, 1e40, 1e100]
_OFFSETS = [*(-step for step in reversed(_STEPS)), *_STEPS]
_MOST_ZEROS, _HALVINGS, _ALIKE = 8, 400, 1e-12


@lru_cache(maxsize=4096)
def zeros(tree: Expr, variable: Name, others: tuple[tuple[Name, float], ...]) -> tuple[float, ...]:
    """Returns the first few from 0 outwards. A change of sign at a pole counts, and so does a nearest approach."""
    cell = [0.0]
    names = {name: constant(value) for name, value in ((E, math.e), (PI, math.pi), *others)}
    try:
        formula = compiled(tree, {**names, variable: lambda: cell[0]}.get)  # type: ignore[arg-type]
    except (LookupError, OverflowError):
        return ()

    def curve(x: float) -> float:
        cell[0] = x
        try:
            return formula()  # type: ignore[no-any-return]
        except (ArithmeticError, ValueError, TypeError):
            return math.nan

    # Each zero is the centre of another search, which finds those that crowd beside it.
    found: list[float] = []
    centres = [0.0]
    while centres:
        for place in _around(curve, centres.pop(0)):
            if not any(abs(place - other) <= _ALIKE * abs(other) for other in found):
                found.append(place)
                centres += [place] if place else []
            if len(found) == _MOST_ZEROS:
                return tuple(found)
    return tuple(found)


def _around(curve: Curve, centre: float) -> Iterator[float]:
    xs = [centre + offset for offset in _OFFSETS if abs(offset) > abs(centre) * 1e-7]
    ys = list(map(curve, xs))
    for i in sorted(range(1, len(xs)), key=lambda i: abs(xs[i] - centre)):
        dips = i + 1 < len(xs) and abs(ys[i]) * (1 + 1e-9) < min(abs(ys[i - 1]), abs(ys[i + 1]))
        if _sign(ys[i - 1]) * _sign(ys[i]) < 0:
            yield centre if xs[i - 1] < centre < xs[i] else _crossing(curve, xs[i - 1], xs[i])
        elif xs[i - 1] < centre < xs[i]:
            yield from [centre] if curve(centre) == 0 else []
        elif dips and _sign(ys[i - 1]) == _sign(ys[i + 1]) and not xs[i] < centre < xs[i + 1]:
            yield _lowest(curve, xs[i - 1], xs[i + 1])


def _sign(y: float) -> int:
    return (y > 0) - (y < 0)


def _crossing(curve: Curve, low: float, high: float) -> float:
    sign = _sign(curve(low))
    for _ in range(_HALVINGS):
        if (middle := (low + high) / 2) in (low, high):
            break
        low, high = (middle, high) if _sign(curve(middle)) == sign else (low, middle)
    return high


def _lowest(curve: Curve, low: float, high: float) -> float:
    """Closes in on the bottom of a dip, or on its near edge if it goes through zero."""
    sign = _sign(curve(low))
    for _ in range(50):
        a, b = low + (high - low) * 0.45, low + (high - low) * 0.55
        if (height := sign * curve(a)) < 0:
            return _crossing(curve, low, a)
        low, high = (low, b) if height < sign * curve(b) else (a, high)
    return low
