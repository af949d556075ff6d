"""A function to descend on: its partials, and its gradient in numbers."""

from collections.abc import Mapping
from functools import lru_cache

from workbook.frozen import Frozen
from workbook.maths.compute import compute, require_slope
from workbook.maths.domain import where_differentiable
from workbook.maths.expr import Expr, Group, Name, Neg, Number, Power, Product, Quotient, Sum, variables_of
from workbook.maths.scope import Meaning
from workbook.maths.symbolic.simplify import partial
from workbook.maths.values import Scalar
from workbook.topics.descent.step import Vector


class Surface(Frozen):
    """`degree` is a bound on that of a polynomial, and None for any other function.

    `domain` says where to try each variable whose domain is narrow.
    """

    f: Expr
    variables: tuple[Name, ...]
    partials: tuple[Expr, ...]
    degree: int | None
    domain: Mapping[Name, Meaning]

    @property
    def is_quadratic(self) -> bool:
        return self.degree is not None and self.degree <= 2

    def height(self, point: Vector) -> Scalar:
        return compute(self.f, self._at(point))

    def slope(self, _sample: int, point: Vector) -> Vector:
        values = self._at(point)
        if self.degree is None:
            for variable in self.variables:
                require_slope(self.f, variable, 1, values)
        return tuple(compute(formula, values) for formula in self.partials)

    def _at(self, point: Vector) -> dict[Name, Scalar]:
        return dict(zip(self.variables, point, strict=True))


@lru_cache(maxsize=256)
def surface(f: Expr, variables: tuple[Name, ...]) -> Surface:
    partials = tuple(partial(f, variable) for variable in variables)
    return Surface(f, variables, partials, _degree(f), where_differentiable(f, variables))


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
