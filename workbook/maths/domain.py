"""Where a formula and its derivatives have values. Only the search for a narrow domain loads SymPy."""

import re
from collections.abc import Mapping, Sequence
from fractions import Fraction
from typing import Any

from workbook.errors import InputError
from workbook.maths.compute import Values, compute, require_slope
from workbook.maths.expr import IDENTITY, Call, Derivative, Expr, Matrix, Name, Power, Tuple, variables_of
from workbook.maths.failures import Undecidable
from workbook.maths.matrix_arithmetic import number
from workbook.maths.notation.calculator import to_calculator
from workbook.maths.notation.plain import to_plain
from workbook.maths.notation.vocabulary import FROM_ONE
from workbook.maths.rounding import significant, write_exact
from workbook.maths.scope import Meaning, Near
from workbook.maths.spot_check import at_some_points
from workbook.maths.values import Scalar, as_real, is_exact

_MOVES = 36
_NEWTON_STEPS = 25
_DIGITS = 30
_FARTHEST = 10**60


def natural_order(text: str) -> list[str | int]:
    """A sort key that puts x_2 before x_10."""
    return [int(part) if place % 2 else part for place, part in enumerate(re.split(r"(\d+)", text))]


def sorted_variables(tree: Expr) -> list[Name]:
    return sorted(variables_of(tree), key=lambda name: natural_order(to_calculator(name)))


def require_defined(tree: Expr, point: Mapping[Name, Scalar | Expr], order: int = 1) -> None:
    """Raises InputError unless the formula, and its derivative by each of the point's names, has a value there."""
    require_value(tree, point, "`f`")
    for name in point:
        subject = "the formula for the derivative of `f`" + f" with respect to {to_plain(name)}" * (len(point) > 1)
        require_value(Derivative(tree, name, order), point, subject)


def require_value(tree: Expr, point: Mapping[Name, Scalar | Expr], subject: str) -> None:
    try:
        _domain([tree], _values(point))
    except Undecidable as error:
        place = ", ".join(f"{to_plain(name)} = {_shown(value)}" for name, value in point.items())
        raise InputError(f"{subject} has no value at {place}: {error}. Choose another point.") from None


def where_differentiable(tree: Expr, variables: Sequence[Name], order: int = 1) -> dict[Name, Meaning]:
    """Returns the meanings that keep the judge's trials inside a narrow domain. Most formulas need none."""
    try:
        return _domain([tree, *(Derivative(tree, variable, order) for variable in variables)], {})
    except Undecidable as error:
        raise InputError(f"no point was found where `f` has a derivative: {error}. Check the formula.") from None


def where_defined(tree: Expr, point: Mapping[Name, Scalar | Expr], order: int = 1) -> dict[Name, Meaning]:
    """Returns such meanings for the other letters, at a point that has passed `require_defined`."""
    return _domain([tree, *(Derivative(tree, name, order) for name in point)], _values(point))


def _values(point: Mapping[Name, Scalar | Expr]) -> dict[Name, Scalar | Expr]:
    return {
        name: compute(value) if isinstance(value, Expr) and not variables_of(value) else value
        for name, value in point.items()
    }


def _shown(value: Scalar | Expr) -> str:
    if isinstance(value, Expr):
        return to_plain(value)[:80]
    short = is_exact(value) and max(abs(value.numerator), value.denominator) < 10**12
    return to_plain(write_exact(value)) if short else f"{significant(value, 6):g}"


def has_entries(tree: Expr) -> bool:
    return any(isinstance(node, Tuple | Matrix) for node in tree.walk())


def _numbers_of(tree: Expr) -> list[Expr]:
    """Returns the largest pieces of a formula that hold no vector or matrix."""
    return [piece for child in tree.children for piece in _numbers_of(child)] if has_entries(tree) else [tree]


def _domain(trees: Sequence[Expr], fixed: Mapping[Name, Scalar | Expr]) -> dict[Name, Meaning]:
    whole = Tuple(tuple(item for tree in trees for item in _numbers_of(tree)))
    varied = [tree.variable for tree in trees if isinstance(tree, Derivative) and tree.variable]
    varied += [name for at in fixed.values() if isinstance(at, Expr) for name in variables_of(at)]
    free = [name for name in dict.fromkeys([*variables_of(whole), *varied]) if name not in fixed]
    # Here I is a letter like any other, and not the identity matrix.
    meanings: dict[Name, Meaning] = {IDENTITY: Near(1, Fraction(1, 2))} if IDENTITY in free else {}
    if not free:
        _require_value(whole, fixed)
        return meanings
    try:
        next(at_some_points([whole], {**meanings, **fixed}, _require_value))
    except Undecidable as error:
        failure = error
    else:
        return meanings
    point = {name: Fraction(7 + place, 11) for place, name in enumerate(free)}
    for move in range(_MOVES):
        if (fault := _innermost_fault(whole if has_entries(trees[0]) else trees[0], {**point, **fixed})) is None:
            if near := _surroundings(whole, point, fixed):
                return near
            break
        if not (names := [name for name in variables_of(fault[0]) if name in point]):
            break
        # The margin shrinks, until it fits between the ends of the narrowest domain.
        name, target = names[move % len(names)], fault[1] + Fraction(1, 2 * 3 ** (move // 2))
        point[name] = _solved(fault[0], target, name, {**point, **fixed})
    raise failure


def _require_value(tree: Expr, values: Values) -> None:
    match tree:
        case Tuple(items):
            for item in items:
                _require_value(item, values)
        case Derivative(body, Name() as x, order):
            require_slope(body, x, order, values)
        case _:
            number(compute(tree, values))


def _has_value(tree: Expr, values: Values) -> bool:
    try:
        _require_value(tree, values)
    except Undecidable:
        return False
    return True


def _innermost_fault(tree: Expr, values: Values) -> tuple[Expr, int] | None:
    """Returns an argument that is outside its function's domain, and a number just above which it would be inside."""
    if _has_value(tree, values):
        return None
    for child in tree.children:
        if fault := _innermost_fault(child, values):
            return fault
    if isinstance(tree, Power) and not variables_of(tree.base):
        return tree.exponent, 0
    if isinstance(tree, Call) and tree.function == "log" and as_real(compute(tree.arguments[0], values)) > 0:
        return tree.arguments[-1], 0
    return (*tree.children, tree)[0], int(isinstance(tree, Call) and tree.function in FROM_ONE)


def _solved(tree: Expr, target: Fraction, name: Name, point: Mapping[Name, Any]) -> Fraction:
    """Moves one name by Newton's method until the tree is near the target. A step out of the domain is halved."""
    best = place = as_real(point[name])
    for _ in range(_NEWTON_STEPS):
        try:
            value, slope = map(as_real, compute(Tuple((tree, Derivative(tree, name))), {**point, name: place}).entries)
        except Undecidable:
            place = (place + best) / 2
            continue
        best, gap = place, value - as_real(target)
        if not slope or abs(gap) * 4 < as_real(target % 1):
            break
        place -= gap / slope
        if place and not 1 / _FARTHEST < abs(place) < _FARTHEST:
            break
    return Fraction(significant(best, _DIGITS))


def _surroundings(tree: Expr, point: Mapping[Name, Fraction], fixed: Values) -> dict[Name, Meaning]:
    for digits in range(1, _DIGITS, 2):
        radius = Fraction(1, 10**digits)
        near: dict[Name, Meaning] = {name: Near(centre, radius) for name, centre in point.items()}
        ends = ({name: centre + side * radius for name, centre in point.items()} for side in (-1, 1))
        if all(_has_value(tree, {**end, **fixed}) for end in ends):
            return near
    return {}
