"""A point at which a derivative is wanted: reading it, drawing it, and working out the value there."""

from collections.abc import Callable, Mapping, Sequence
from fractions import Fraction
from random import Random
from typing import TypeAlias

from workbook import limits
from workbook.errors import InputError
from workbook.exercise import readers
from workbook.exercise.quantity import Quantity
from workbook.exercise.steps import Chain, Link
from workbook.exercise.working import Working
from workbook.frozen import Frozen
from workbook.maths.compute import compute
from workbook.maths.domain import require_defined, require_value, where_differentiable
from workbook.maths.expr import Expr, Name, Number, Power, Product, Quotient, point, variables_of
from workbook.maths.rounding import round_to, write_exact, write_fraction
from workbook.maths.scope import Near
from workbook.maths.symbolic.simplify import has_decimals, simplest, tidy
from workbook.maths.values import Scalar, as_fraction, is_exact, vector

# A tree only where no fraction will do, as for π/2.
Coordinate: TypeAlias = Fraction | Expr
_LONGEST_EXACT = 10**30


class ValueAt(Frozen):
    """`line` shows the substitution, and `statement` only the result."""

    line: Chain
    statement: Chain
    answers: list[Coordinate]

    @property
    def is_short(self) -> bool:
        return all(map(_is_short, self.answers))

    def as_operand(self, write: Callable[[Fraction], Expr]) -> Expr:
        """Writes a lone value exactly. One with too many digits stays as the arithmetic that gives it."""
        [value] = self.answers
        if not self.is_short:
            return self.line.links[0].side
        return value if isinstance(value, Expr) else write(value)


def written(coordinate: Coordinate) -> Expr:
    return coordinate if isinstance(coordinate, Expr) else write_exact(coordinate)


def suits(f: Expr, place: Mapping[Name, Coordinate], order: int = 1) -> bool:
    try:
        require_defined(f, place, order)
    except InputError:
        return False
    return True


def draw_point(f: Expr, variables: Sequence[Name], random: Random, order: int = 1) -> tuple[Fraction, ...]:
    """Draws small whole numbers. In a narrow domain it takes the fewest decimal places that it can."""
    domain = where_differentiable(f, variables, order)
    centres = [near.centre if isinstance(near := domain.get(name), Near) else 0 for name in variables]
    for places in range(limits.DECIMALS):
        for _ in range(12):
            offsets = (Fraction(random.choice((-3, -2, -1, 0, 1, 2, 3, 4)), 10**places) for _ in variables)
            drawn = tuple(round_to(centre, places) + offset for centre, offset in zip(centres, offsets, strict=True))
            if all(drawn) and suits(f, dict(zip(variables, drawn, strict=True)), order):
                return drawn
    raise InputError("no point could be drawn where `f` has a derivative. Give `at` as numbers.")


def value_at(working: Working, lead: Expr, formulas: Sequence[Expr], place: Mapping[Name, Coordinate]) -> ValueAt:
    """Substitutes, gives the exact value, and then its decimal if that differs."""
    numbers = {name: written(coordinate) for name, coordinate in place.items()}
    require_value(point(list(formulas)), place, "the formula for the derivative of `f`")
    substituted = [_substituted(formula, numbers) for formula in formulas]
    answers = list(map(_exact_value, substituted))
    write = write_exact if any(map(has_decimals, substituted)) else write_fraction
    results = []
    if all(map(_is_short, answers)):
        results.append(Link("=", point([item if isinstance(item, Expr) else write(item) for item in answers])))
    if not any(isinstance(answer, Expr) and variables_of(answer) for answer in answers):
        values: list[Scalar] = [compute(answer) if isinstance(answer, Expr) else answer for answer in answers]
        if any(abs(value) >= 10**limits.VALUE_EXPONENT for value in values):
            raise InputError(f"a value at this point is beyond 10^{limits.VALUE_EXPONENT:,}. Give another `at`.")
        quantity = Quantity(vector(values), working.settings.decimals)
        results.append(Link("=" if quantity.fits_places else "≈", quantity.result()))
    line = working.claim(lead, point(substituted), *results)
    return ValueAt(line, working.claim(lead, *results) if results else line, answers)


@readers.reads(readers.constant)
def _coordinate(raw: object) -> Coordinate:
    tree = readers.constant(raw)
    return readers.number(raw) if is_exact(compute(tree)) else tree


read_coordinate = readers.OrDrawn(_coordinate)
read_point = readers.OrDrawn(readers.list_of(_coordinate, limits.VARIABLES))


def _substituted(formula: Expr, numbers: Mapping[Name, Expr]) -> Expr:
    """Puts the numbers in, with × between factors, and leaves out an exponent or a denominator of 1."""
    if isinstance(formula, Name):
        return numbers.get(formula, formula)
    match tree := formula.map(lambda child: _substituted(child, numbers)):
        case Power(rest, Number("1")) | Quotient(rest, Number("1")):
            return rest
        case Product(factors) if tree != formula:
            return Product(factors, "×")
    return tree


def _exact_value(tree: Expr) -> Coordinate:
    if variables_of(tree) or not is_exact(value := compute(tree)):
        tree = simplest(tidy(tree))
        if variables_of(tree) or not is_exact(value := compute(tree)):
            return tree
    return as_fraction(value)


def _is_short(value: Coordinate) -> bool:
    if isinstance(value, Expr):
        return all(_is_short(Fraction(node.value)) for node in value.walk() if isinstance(node, Number))
    return max(abs(value.numerator), value.denominator) < _LONGEST_EXACT
