"""Tells an answer from the question typed back: a derivative, product or sum that is still to be done."""

from collections.abc import Collection
from fractions import Fraction

from workbook.answers.grid import Grid, grid_of, value_of
from workbook.exercise.tolerance import number_of
from workbook.maths.expr import (
    TRANSPOSE,
    Call,
    Derivative,
    Expr,
    Gradient,
    Limit,
    Matrix,
    Neg,
    Number,
    Power,
    Product,
    Quotient,
    Series,
    Sum,
    Tuple,
    ungrouped,
    variables_of,
)
from workbook.maths.rounding import write_fraction

_TASKS = ("norm", "det", "max", "min")
_OPERATORS = {Derivative, Gradient, Limit, Series, Matrix, Tuple}


def has_operator(grid: Grid, key: Grid) -> bool:
    """Whether it leaves a derivative, a limit, a series or work on whole matrices to be done."""
    return bool((used := _operators(grid)) and used - _operators(key))


def _operators(grid: Grid) -> set[type[Expr]]:
    return {type(node) for tree in grid.trees for node in tree.walk()} & _OPERATORS


def has_brackets(grid: Grid, key: Grid) -> bool:
    """Whether it leaves more sums to be multiplied out than the key does."""
    return _bracketed_sums(grid) > _bracketed_sums(key)


def _bracketed_sums(grid: Grid) -> int:
    outer = (node for tree in grid.trees for node in ungrouped(tree).walk() if isinstance(node, Neg | Product | Power))
    return sum(isinstance(child, Sum) for node in outer for child in node.children)


def has_arithmetic(grid: Grid) -> bool:
    """Whether a number is left as `1·5 + 2·7` or `√(1 + 4)`. `1 + √2` and `2.5 × 10⁶` are finished."""
    return any(_is_pending(node) for tree in grid.trees if not variables_of(tree) for node in tree.walk())


def has_only_powers(grid: Grid) -> bool:
    """Whether all that is left is a power such as `2⁻¹⁰`, which may be the question or the best form of its answer."""
    return all(isinstance(node, Power) for tree in grid.trees for node in tree.walk() if _is_pending(node))


def multiplied_out(grid: Grid, givens: Collection[tuple[str, ...]]) -> Grid:
    """Works `(1, 2)ᵀ`, and a factor taken out of a matrix as in an inverse, unless that matrix is one of `givens`."""
    factor: Expr
    match [_untransposed(tree) for tree in grid.trees] if len(grid.entries) == 1 else []:
        case [Tuple() as array]:
            return grid_of(array)
        case [Product((factor, Matrix() | Tuple() as array))] if _is_number(factor):
            pass
        case [Neg(Product((size, Matrix() | Tuple() as array)))] if _is_number(size):
            factor = Neg(size)
        case [Quotient(Matrix() | Tuple() as array, bottom)] if _is_number(bottom):
            factor = 1 / bottom
        case _:
            return grid
    inside = grid_of(array)
    if not all(map(_is_number, inside.trees)) or has_arithmetic(inside):
        return grid
    if tuple(str(value_of(tree)) for tree in inside.trees) in givens:
        return grid
    if not all(map(_is_rational, (factor, *inside.trees))):
        return grid_of(array.map(lambda entry: Quotient(entry, 1 / factor)))
    scale: Fraction = number_of(factor)
    return grid_of(array.map(lambda entry: write_fraction(scale * number_of(entry))))


def _untransposed(tree: Expr) -> Expr:
    """A list is neither a row nor a column."""
    match tree:
        case Power(Tuple() as inner, exponent) if exponent == TRANSPOSE:
            return inner
    return tree.map(_untransposed)


def _is_number(tree: Expr) -> bool:
    """Whether it is a fraction, or a finished number such as the 1/√5 before a unit vector."""
    grid = Grid(((tree,),))
    return _is_rational(tree) or not (grid.is_formula or _operators(grid) or has_arithmetic(grid))


def _is_pending(node: Expr) -> bool:
    match node:
        case Sum(terms):
            return sum(map(_is_rational, terms)) > 1
        case Product(factors):
            return sum(_is_rational(factor) and not _is_power_of_ten(factor) for factor in factors) > 1
        case Power():
            return _is_rational(node) and not _is_power_of_ten(node)
        case Call(function):
            return function in _TASKS or _is_rational(node)
    return False


def _is_rational(tree: Expr) -> bool:
    match tree:
        case Power(base, Number(digits) | Neg(Number(digits))):
            return digits.isdigit() and _is_rational(base)
        case Number() | Neg() | Sum() | Product() | Quotient() | Call("abs"):
            return all(map(_is_rational, tree.children))
    return False


def _is_power_of_ten(tree: Expr) -> bool:
    return isinstance(tree, Power) and tree.base == Number("10")
