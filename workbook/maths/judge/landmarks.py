"""Chooses the points, beyond the few near 0, at which two formulas could part: beside each kink, and at each scale.

Smooth formulas that agree near 0 agree everywhere, so most comparisons need none.
"""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import combinations

from workbook.maths.expr import PI, Apply, Call, Expr, Name, Neg, Number, Power, Quotient, Sum, call, variables_of
from workbook.maths.judge.scalars import as_fraction, is_real
from workbook.maths.judge.zeros import zeros
from workbook.maths.rounding import write_fraction
from workbook.maths.sampling import Sampler
from workbook.maths.scope import Function, Near, Scope, Whole
from workbook.maths.values import is_exact

Point = dict[Name, Fraction]

_BREAK_AT_ZERO = frozenset({"abs", "sign", "sqrt", "root", "arctan", "arccot", "norm"})
_BREAK_AT_ONE = frozenset({"arcsin", "arccos", "arcsec", "arccsc", "arcosh"})
_LOGARITHMS = frozenset({"ln", "lg", "log"})
_FLATTENING = frozenset({"exp", "tanh", "coth", "sech", "csch", "cosh", "sinh"})
_MOST_POINTS, _MOST_SWITCHES, _MOST_VARIABLES, _MOST_SCALES = 64, 40, 6, 4
# The ordinary trials see all that happens this near to 0, and at scales below this one.
_NEAR, _ORDINARY_SCALE = 4, 100
_STEP, _OFF_ROUND = 0.137, Fraction(1031, 1009)


def far_points(sides: Sequence[Expr], scope: Scope, sampler: Sampler, *, are_exact: bool) -> Iterator[Point]:
    """Yields values for some of the free names. Sides that `are_exact` hide no difference, however small."""
    nodes = [node for side in sides for node in _written_out(side, scope).walk() if type(node) is not Name]
    kinks = [switch for node in nodes for switch in _kinks(node)]
    if kinks:
        edges = [node.arguments[0] for node in nodes if isinstance(node, Call) and node.function in _LOGARITHMS]
        yield from _beside_zeros(kinks + edges, scope, sampler, 0)
    if not are_exact:
        # A term such as e^(−(x − 50)²) is all but 0 until its exponent is.
        yield from _beside_zeros([tree for node in nodes for tree in _exponents(node)], scope, sampler, _NEAR)
        yield from _at_each_scale(nodes, sampler)


def _written_out(tree: Expr, scope: Scope, within: tuple[Name, ...] = ()) -> Expr:
    """Replaces each name that stands for a formula or an exact number."""
    name = tree.function if isinstance(tree, Apply) else tree
    if not isinstance(name, Name) or name in within:
        return tree.map(lambda child: _written_out(child, scope, within))
    meaning = scope.meanings.get(name)
    if isinstance(meaning, Function):
        arguments = tree.arguments if isinstance(tree, Apply) else ()
        is_called = len(arguments) == len(meaning.parameters)
        meaning = meaning.body.substitute(dict(zip(meaning.parameters, arguments, strict=True)) if is_called else {})
    if isinstance(meaning, Expr):
        return _written_out(meaning, scope, (*within, name))
    return write_fraction(meaning) if is_exact(meaning) else tree  # type: ignore[arg-type]


def _kinks(node: Expr) -> list[Expr]:
    """Returns formulas that are zero wherever this node passes from one smooth piece to another."""
    match node:
        case Power(base, exponent) if not _is_whole(exponent) and variables_of(base):
            return [base]
        case Call("max" | "min", arguments):
            return [a - b for a, b in combinations(arguments[:_MOST_VARIABLES], 2)]
        case Call("floor" | "ceil", (argument,)):
            return [argument, argument - 1, argument + 1, call("sin", PI * argument)]
        case Call(function, (argument, *_)) if function in _BREAK_AT_ZERO:
            return [argument]
        case Call(function, (argument,)) if function in _BREAK_AT_ONE:
            return [argument - 1, argument + 1]
    return []


def _is_whole(tree: Expr) -> bool:
    return _is_whole(tree.inner) if isinstance(tree, Neg) else isinstance(tree, Number) and tree.digits.isdigit()


def _exponents(node: Expr) -> list[Expr]:
    inside = node.exponent if isinstance(node, Power) else None
    inside = node.arguments[0] if isinstance(node, Call) and node.function in _FLATTENING else inside
    return [part for part in inside.walk() if isinstance(part, Sum)] if inside else []


def _beside_zeros(trees: Sequence[Expr], scope: Scope, sampler: Sampler, beyond: float) -> list[Point]:
    """Moves one name at a time, from every point so far, so that the sides of several kinks are met together."""
    # A factor's zeros are easier to find than the product's, and a divisor's are its poles.
    parts = [*trees, *(part for tree in trees for node in tree.walk() for part in _factors(node))]
    switches = [(tree, names) for tree in dict.fromkeys(parts) if (names := variables_of(tree))][:_MOST_SWITCHES]
    free = dict.fromkeys(name for _, names in switches for name in names if scope.meanings.get(name) is None)
    points: list[Point] = [{}]
    for variable in list(free)[:_MOST_VARIABLES]:
        for point in points[:: 1 + len(points) * 4 // _MOST_POINTS]:
            places: set[float] = set()
            for tree, names in switches:
                if variable in names:
                    others = tuple((name, _value(name, point, scope, sampler)) for name in names if name != variable)
                    places.update(place for place in zeros(tree, variable, others) if abs(place) >= beyond)
            beside = [x for x in _beside(sorted(places)) if x > 0 or not sampler.positive]
            points += [{**point, variable: x} for x in beside[:: 1 + len(beside) // _MOST_POINTS]]
    return points[1:]


def _factors(node: Expr) -> list[Expr]:
    return [node] if isinstance(node, Sum) else [node.bottom] if isinstance(node, Quotient) else []


def _value(name: Name, point: Point, scope: Scope, sampler: Sampler) -> float:
    match meaning := scope.meanings.get(name):
        case None:
            return float(point.get(name) or sampler.number(name))
        case Near():
            return float(sampler.near(name, meaning))
        case Whole():
            return sampler.whole(name, meaning)
    return float(as_fraction(meaning)) if is_real(meaning) else float("nan")


def _beside(places: Sequence[float]) -> Iterator[Fraction]:
    """Yields a point just to each side of each place, short of its neighbour."""
    apart = [x for i, x in enumerate(places) if not i or x - places[i - 1] > abs(x) * 1e-13]
    for i, place in enumerate(apart):
        for side in (-1, 1):
            room = abs(apart[i + side] - place) if 0 <= i + side < len(apart) else float("inf")
            step = min(room * 0.382, max(_STEP, abs(place) * 1e-6))
            yield Fraction(repr(place)) + side * Fraction(f"{step:.2e}")


def _at_each_scale(nodes: Sequence[Expr], sampler: Sampler) -> Iterator[Point]:
    """Yields points at the scale of each very large or small numeral, such as the 1000 of e^(−1000x)."""
    numerals = {Fraction(node.value) for node in nodes if isinstance(node, Number) and node.value}
    sizes = sorted({size for numeral in numerals if (size := max(numeral, 1 / numeral)) >= _ORDINARY_SCALE})
    names = [child for node in nodes for child in node.children if isinstance(child, Name)] if sizes else []
    for size in sizes[-_MOST_SCALES:]:
        for scale in (size, 1 / size) if sampler.positive else (size, 1 / size, -size):
            yield {name: scale * (_OFF_ROUND + abs(sampler.number(name))) for name in names}
