"""A point at which a derivative is wanted: reading it, and working out the value there."""

from collections.abc import Mapping, Sequence
from fractions import Fraction
from functools import lru_cache
from typing import TypeAlias

from workbook import limits
from workbook.errors import InputError
from workbook.exercise import readers
from workbook.exercise.quantity import Quantity
from workbook.exercise.steps import Link
from workbook.maths.compute import compute
from workbook.maths.domain import require_value
from workbook.maths.expr import Expr, Name, Number, Power, Product, Quotient, point, variables_of
from workbook.maths.rounding import write_exact, write_fraction
from workbook.maths.symbolic.simplify import has_decimals, simplest, tidy
from workbook.maths.values import Scalar, as_fraction, is_exact, vector

# A tree only where no fraction will do, as for π/2.
Coordinate: TypeAlias = Fraction | Expr
Place: TypeAlias = tuple[tuple[Name, Coordinate], ...]
_LONGEST_EXACT = 10**30


def written(coordinate: Coordinate) -> Expr:
    return coordinate if isinstance(coordinate, Expr) else write_exact(coordinate)


@lru_cache(maxsize=256)
def value_at(formulas: tuple[Expr, ...], place: Place, decimals: int) -> tuple[list[Coordinate], tuple[Link, ...]]:
    """Returns the values, and the links that show them: the substitution, the exact value, and its decimal."""
    numbers = {name: written(coordinate) for name, coordinate in place}
    require_value(point(list(formulas)), dict(place), "the formula for the derivative of `f`")
    substituted = [with_numbers(formula, numbers) for formula in formulas]
    answers = list(map(_exact_value, substituted))
    write = write_exact if any(map(has_decimals, substituted)) else write_fraction
    links = [Link("=", point(substituted))]
    if all(map(is_short, answers)):
        links.append(Link("=", point([item if isinstance(item, Expr) else write(item) for item in answers])))
    if not any(isinstance(answer, Expr) and variables_of(answer) for answer in answers):
        values: list[Scalar] = [compute(answer) if isinstance(answer, Expr) else answer for answer in answers]
        if any(abs(value) >= 10**limits.VALUE_EXPONENT for value in values):
            raise InputError(f"a value at this point is beyond 10^{limits.VALUE_EXPONENT:,}. Give another `at`.")
        links.append(Quantity(vector(values), decimals).link())
    return answers, tuple(links)


def unsimplified_values(formulas: Sequence[Expr], place: Place) -> list[Coordinate]:
    """Serves for a student's formulas, since simplifying those can take without limit. Raises Undecidable."""
    numbers = {name: written(coordinate) for name, coordinate in place}
    return [_as_coordinate(formula.substitute(numbers)) for formula in formulas]


@readers.reads(readers.constant)
def _coordinate(raw: object) -> Coordinate:
    tree = readers.constant(raw)
    return readers.number(raw) if is_exact(compute(tree)) else tree


@readers.reads("a number or a letter")
def _any_coordinate(raw: object) -> Coordinate:
    tree = readers.formula(raw)
    return tree if len(variables_of(tree)) == 1 else _coordinate(raw)


def letters_in(coordinate: Coordinate, variable: Name) -> list[Name]:
    if variable in (letters := variables_of(written(coordinate))):
        raise InputError("`at` uses the variable itself. Give a number, or another letter such as a.")
    return letters


read_coordinate = readers.OrDrawn(_any_coordinate)
read_point = readers.OrDrawn(readers.list_of(_coordinate, limits.VARIABLES))


def with_numbers(formula: Expr, numbers: Mapping[Name, Expr]) -> Expr:
    """Puts the numbers in, with × between factors, and leaves out an exponent or a denominator of 1."""
    if isinstance(formula, Name):
        return numbers.get(formula, formula)
    match tree := formula.map(lambda child: with_numbers(child, numbers)):
        case Power(rest, Number("1")) | Quotient(rest, Number("1")):
            return rest
        case Product(factors) if tree != formula:
            return Product(factors, "×")
    return tree


def _as_coordinate(tree: Expr) -> Coordinate:
    return tree if variables_of(tree) or not is_exact(value := compute(tree)) else as_fraction(value)


def _exact_value(tree: Expr) -> Coordinate:
    return _as_coordinate(simplest(tidy(value))) if isinstance(value := _as_coordinate(tree), Expr) else value


def is_short(value: Coordinate) -> bool:
    if isinstance(value, Expr):
        return all(is_short(Fraction(node.value)) for node in value.walk() if isinstance(node, Number))
    return max(abs(value.numerator), value.denominator) < _LONGEST_EXACT
