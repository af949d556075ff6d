"""Curves, points and views for figures, in floats. Nothing that is printed as a number comes from here."""

import math
from collections.abc import Callable, Iterable, Sequence
from fractions import Fraction
from itertools import pairwise
from operator import itemgetter

from workbook.exercise.steps import Point
from workbook.maths.compute import compute
from workbook.maths.expr import Call, Expr, Group, Name, Neg, Power, Product, Quotient, Sum
from workbook.maths.failures import Undecidable
from workbook.maths.values import Array, Scalar

Range = tuple[float, float]
_CURVE_POINTS, _HALVINGS = 161, 24
_LARGEST = 1e100
_SHRINKS, _POLE_GROWTH = 120, 2.2
_FUNCTIONS: dict[str, Callable[[float], float]] = {
    **{name: getattr(math, name) for name in ("sin", "cos", "tan", "sinh", "cosh", "tanh", "exp", "sqrt")},
    "ln": math.log,
    "lg": math.log10,
    "abs": abs,
    "arcsin": math.asin,
    "arccos": math.acos,
    "arctan": math.atan,
}


def as_float(value: Scalar) -> float:
    """Returns nan for a number too large for a float."""
    try:
        return float(value) if math.isfinite(value) else math.nan
    except OverflowError:
        return math.nan


def are_plottable(*rows: Iterable[Scalar]) -> bool:
    return all(abs(as_float(value)) < _LARGEST for row in rows for value in row)


def in_plane(row: Sequence[Scalar]) -> Point:
    """A row of one feature lies on the horizontal axis."""
    return as_float(row[0]), as_float(row[1]) if len(row) > 1 else 0.0


def line_within(weights: Sequence[Scalar], across: Sequence[Scalar], up: Sequence[Scalar]) -> tuple[Point, ...]:
    """Returns where the line w₀ + w₁x + w₂y = 0 crosses the edges of a view, if it does."""
    bias, a, b = weights
    ends = [(x, y) for x in across if b and up[0] <= (y := -(bias + a * x) / b) <= up[1]]
    ends += [(x, y) for y in up if a and across[0] <= (x := -(bias + b * y) / a) <= across[1]]
    return (in_plane(min(ends)), in_plane(max(ends))) if len(ends) > 1 else ()


def function_of(tree: Expr, variables: Sequence[Name]) -> Callable[..., float]:
    """Returns the tree as a function of one float for each variable, which gives nan where it has no value."""
    compiled = _compile(tree, tuple(variables))

    def value(*place: float) -> float:
        try:
            return as_float(compiled(place))
        except (ArithmeticError, ValueError):
            return math.nan

    return value


def curve(tree: Expr, variable: Name, low: float, high: float) -> tuple[Point, ...]:
    """Returns points from `low` to `high`, with a height of nan where there is none, and at each pole or jump."""
    f = function_of(tree, [variable])
    points = [(x, f(x)) for x in _spaced(float(low), float(high), _CURVE_POINTS)]
    broken = [points[0]]
    for left, right in pairwise(points):
        if _breaks(f, left, right):
            broken.append(((left[0] + right[0]) / 2, math.nan))
        broken.append(right)
    return tuple(broken)


def clear_reach(tree: Expr, tangent: Expr, variable: Name, middle: float, most: float) -> float:
    """Returns how far to each side of its tangent's point a curve can be shown, and keep clear of a pole or a gap.

    Going outwards a ninth at a time, the curve's distance from the tangent more than doubles only near a pole.
    """
    f, line = (function_of(one, [variable]) for one in (tree, tangent))
    widest = 0.0
    for reach in (most * 0.9**shrinks for shrinks in reversed(range(-3, _SHRINKS))):
        heights = [(f(x), line(x)) for x in (middle - reach, middle + reach)]
        # The last term hides the floats' errors.
        gaps = [abs(up - level) + 1e-9 * (1 + abs(level)) for up, level in heights]
        if widest and not all(gap < _POLE_GROWTH * widest for gap in gaps):
            return min(0.75 * reach, most)
        widest = max(widest, *gaps)
    return most


def polynomial_curve(coefficients: Sequence[Fraction], low: float, high: float) -> tuple[Point, ...]:
    """Returns points from `low` to `high`. The coefficients begin with the constant.

    Far from zero, as with years, the terms cancel to less than a float's error. So the polynomial is first rewritten,
    exactly, in a variable that runs from −1 to 1.
    """
    middle, reach = (low + high) / 2, (high - low) / 2
    shifted = list(coefficients)
    for lowest in range(len(shifted) - 1):
        for power in reversed(range(lowest, len(shifted) - 1)):
            shifted[power] += Fraction(middle) * shifted[power + 1]
    scaled = [as_float(coefficient * Fraction(reach) ** power) for power, coefficient in enumerate(shifted)]
    return tuple(
        (middle + reach * t, sum(coefficient * t**power for power, coefficient in enumerate(scaled)))
        for t in _spaced(-1, 1, _CURVE_POINTS)
    )


def around(values: Sequence[float], margin: float = 0.15) -> Range:
    """Returns a range that holds the values, with room on each side."""
    low, high = min(values), max(values)
    size = max(abs(low), abs(high))
    room = (high - low) * margin if high - low > size * 1e-9 else max(size / 10, 1)
    return low - room, high + room


def _spaced(low: float, high: float, count: int) -> tuple[float, ...]:
    return tuple(low + (high - low) * index / (count - 1) for index in range(count))


def _breaks(f: Callable[..., float], left: Point, right: Point) -> bool:
    """Halves the gap towards its steeper side. The rise dies away unless there is a pole or a jump."""
    (a, fa), (b, fb) = left, right
    rise = abs(fb - fa)
    if not rise > 1e-9 * max(abs(fa), abs(fb)):
        return False
    for _ in range(_HALVINGS):
        middle = (a + b) / 2
        if math.isnan(height := f(middle)):
            return True
        if abs(height - fa) > abs(fb - height):
            b, fb = middle, height
        else:
            a, fa = middle, height
        if abs(fb - fa) < 0.6 * rise:
            return False
    return True


def _compile(tree: Expr, variables: tuple[Name, ...]) -> Callable[[Sequence[float]], float]:
    """Floats are much faster than exact values, which serve for whatever has no case here."""
    if not any(map(tree.depends_on, variables)):
        constant = _exactly(tree, (), ())
        return lambda place: constant
    parts = [_compile(child, variables) for child in tree.children]

    def power(place: Sequence[float]) -> float:
        base, exponent = parts[0](place), parts[1](place)
        if math.isnan(base) or math.isnan(exponent):
            return math.nan
        # Only the exact exponent tells whether a negative number has this power, as it has a cube root.
        return _exactly(tree, variables, place) if base < 0 and exponent % 1 else math.pow(base, exponent)

    match tree:
        case Name():
            return itemgetter(variables.index(tree))
        case Group():
            return parts[0]
        case Neg():
            return lambda place: -parts[0](place)
        case Sum():
            return lambda place: sum([part(place) for part in parts])
        case Product():
            return lambda place: math.prod([part(place) for part in parts])
        case Quotient():
            return lambda place: parts[0](place) / parts[1](place)
        case Power():
            return power
        case Call(name, (_,)) if name in _FUNCTIONS:
            return lambda place: _FUNCTIONS[name](parts[0](place))
    return lambda place: _exactly(tree, variables, place)


def _exactly(tree: Expr, variables: tuple[Name, ...], place: Sequence[float]) -> float:
    try:
        value = compute(tree, dict(zip(variables, map(Fraction, place), strict=True)))
    except Undecidable:
        return math.nan
    return math.nan if isinstance(value, Array) else as_float(value)
