"""Finds where a formula crosses or touches zero, in floats. It only proposes points, so it need not be exact."""

import math
from collections.abc import Callable, Iterator, Mapping
from functools import lru_cache

from workbook.maths.expr import PI, Call, E, Emphasis, Expr, Group, Name, Neg, Number, Power, Product, Quotient, Sum

Curve = Callable[[float], float]

# Off every round number, with two steps to each power of ten.
_STEPS = [1.0137 * 10 ** (half / 2) for half in range(-24, 25)]
_STEPS = [1e-100, 1e-40, 1e-20, *_STEPS, 1e20, 1e40, 1e100]
_OFFSETS = [*(-step for step in reversed(_STEPS)), *_STEPS]
_MOST_ZEROS, _HALVINGS, _ALIKE = 8, 400, 1e-12
FLOAT_FUNCTIONS: dict[str, Callable[..., float]] = {
    **{name: getattr(math, name) for name in "sin cos tan sinh cosh tanh exp sqrt log floor ceil".split()},  # noqa: SIM905
    **{f"arc{name}": getattr(math, f"a{name}") for name in ("sin", "cos", "tan")},
    **{f"ar{name}": getattr(math, f"a{name}") for name in ("sinh", "cosh", "tanh")},
    "ln": math.log,
    "lg": math.log10,
    "abs": abs,
    "max": max,
    "min": min,
    "sign": lambda x: math.copysign(1, x),
    "root": lambda x, degree: math.copysign(abs(x) ** (1 / degree), x),
    "sec": lambda x: 1 / math.cos(x),
    "csc": lambda x: 1 / math.sin(x),
    "cot": lambda x: 1 / math.tan(x),
}


@lru_cache(maxsize=4096)
def zeros(tree: Expr, variable: Name, others: tuple[tuple[Name, float], ...]) -> tuple[float, ...]:
    """Returns the first few from 0 outwards. A change of sign at a pole counts, and so does a nearest approach."""
    try:
        formula = _curve(tree, variable, {E: math.e, PI: math.pi, **dict(others)})
    except (LookupError, OverflowError):
        return ()

    def curve(x: float) -> float:
        try:
            return formula(x)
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


def _curve(tree: Expr, variable: Name, values: Mapping[Name, float]) -> Curve:
    """Raises LookupError for what is no formula in plain numbers."""
    if tree == variable:
        return lambda x: x
    if isinstance(tree, Name | Number):
        constant = values[tree] if isinstance(tree, Name) else float(tree.value)
        return lambda x: constant
    parts = [_curve(child, variable, values) for child in tree.children]
    match tree:
        case Group() | Emphasis():
            return parts[0]
        case Neg():
            return lambda x: -parts[0](x)
        case Sum():
            return lambda x: sum([part(x) for part in parts])
        case Product():
            return lambda x: math.prod([part(x) for part in parts])
        case Quotient():
            return lambda x: parts[0](x) / parts[1](x)
        case Power():
            return lambda x: math.pow(parts[0](x), parts[1](x))
        case Call(name):
            function = FLOAT_FUNCTIONS[name]
            return lambda x: function(*[part(x) for part in parts])
    raise LookupError
