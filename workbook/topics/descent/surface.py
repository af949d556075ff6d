"""A function to descend on: its partials, and the descent that follows them."""

from collections.abc import Mapping
from functools import lru_cache

from workbook.exercise.mistakes import GRADIENT_ADDED
from workbook.frozen import Frozen, replace
from workbook.maths.compute import compute, require_slope
from workbook.maths.domain import where_differentiable
from workbook.maths.expr import Expr, Group, Name, Neg, Number, Power, Product, Quotient, Sum, point, variables_of
from workbook.maths.scope import Meaning
from workbook.maths.symbolic.simplify import partial
from workbook.maths.values import Exact, Scalar
from workbook.topics.descent.step import FACTOR_LOST, IN_TURN, Descent, Objective, Vector


class Surface(Frozen):
    """`degree` is a bound on that of a polynomial, and None for any other function.

    `domain` says where to try each variable whose domain is narrow. `mistakes` are those that it has a place for.
    """

    f: Expr
    variables: tuple[Name, ...]
    partials: tuple[Expr, ...]
    degree: int | None
    domain: Mapping[Name, Meaning]
    mistakes: tuple[str, ...] = ()

    @property
    def is_quadratic(self) -> bool:
        return self.degree is not None and self.degree <= 2

    def height(self, place: Vector) -> Scalar:
        return compute(self.f, self._at(place))

    def hessian(self) -> tuple[tuple[Expr, ...], ...]:
        return tuple(surface(slope, self.variables).partials for slope in self.partials)

    def descent(self, rate: Exact, start: Vector, steps: int) -> Descent:
        objective = Objective(self.variables, [point(self.partials)], [self._wrong_gradient], {}, self._require_slope)
        return Descent(objective, rate, start, [(0,)] * steps, self.mistakes)

    def _wrong_gradient(self, mistake: str) -> Expr | None:
        is_halved = mistake == FACTOR_LOST and mistake in self.mistakes
        return point(surface(self.f / 2, self.variables).partials) if is_halved else None

    def _require_slope(self, place: Vector) -> None:
        if self.degree is None:
            for variable in self.variables:
                require_slope(self.f, variable, 1, self._at(place))

    def _at(self, place: Vector) -> dict[Name, Scalar]:
        return dict(zip(self.variables, place, strict=True))


@lru_cache(maxsize=256)
def surface(f: Expr, variables: tuple[Name, ...]) -> Surface:
    partials = tuple(partial(f, variable) for variable in variables)
    shape = Surface(f, variables, partials, _degree(f), where_differentiable(f, variables))
    is_coupled = any(slope.depends_on(x) for place, slope in enumerate(partials) for x in variables[:place])
    possible = {GRADIENT_ADDED: True, FACTOR_LOST: shape.is_quadratic, IN_TURN: is_coupled}
    return replace(shape, mistakes=tuple(mistake for mistake, has_place in possible.items() if has_place))


def _degree(tree: Expr) -> int | None:
    if not variables_of(tree):
        return 0
    degrees = [degree for child in tree.children if (degree := _degree(child)) is not None]
    if len(degrees) < len(tree.children):
        return None
    match tree:
        case Name():
            return 1
        case Sum() | Neg() | Group():
            return max(degrees)
        case Product():
            return sum(degrees)
        case Quotient() if not degrees[1]:
            return degrees[0]
        case Power(_, Number(digits)) if digits.isdigit():
            return degrees[0] * int(digits)
    return None
