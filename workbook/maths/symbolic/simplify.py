"""The way to SymPy and back. SymPy is loaded by the first call, so importing this module is cheap."""

from functools import lru_cache
from typing import Any

from workbook.errors import InputError
from workbook.maths.expr import (
    Call,
    Derivative,
    Expr,
    Matrix,
    Name,
    Number,
    Power,
    Product,
    Quotient,
    Sum,
    Tuple,
    as_expr,
)
from workbook.maths.failures import Undecidable
from workbook.maths.notation.vocabulary import RATIOS

_NESTED_FRACTION = 6


def to_sympy(tree: Expr) -> Any:
    """Returns a formula in SymPy's own functions, with a real symbol for each name."""
    from workbook.maths.symbolic.sympy_input import convert

    return convert(tree, as_written=False)


def from_sympy(expr: Any, *, decimals: bool = False) -> Expr:
    """Writes SymPy's formula as a teacher would. With `decimals`, a fraction whose decimal ends is written so."""
    from workbook.maths.symbolic.teacher_form import Writer

    return Writer(decimals).write(expr)


def tidy(tree: Expr) -> Expr:
    """Does the arithmetic, collects like terms, and multiplies out, cancels or uses identities if that is shorter."""
    return with_identities(gathered(tree))


@lru_cache(maxsize=8192)
def gathered(tree: Expr) -> Expr:
    """Tidies by algebra alone."""
    from workbook.maths.symbolic.shortening import shortened
    from workbook.maths.symbolic.sympy_input import convert

    return from_sympy(shortened(convert(tree, as_written=True)), decimals=has_decimals(tree))


def with_identities(tree: Expr) -> Expr:
    """Shortens a gathered formula by sin² + cos² = 1 or cosh² − sinh² = 1, if it can."""
    if not any(isinstance(node, Power) and isinstance(node.base, Call) for node in tree.walk()):
        return tree
    from workbook.maths.symbolic.shortening import by_identity, shortened
    from workbook.maths.symbolic.sympy_input import convert

    expr = convert(tree, as_written=True)
    return tree if (other := by_identity(expr)) == expr else from_sympy(shortened(other), decimals=has_decimals(tree))


@lru_cache(maxsize=8192)
def partial(tree: Expr, variable: Name) -> Expr:
    """Returns SymPy's derivative, with every other name held fixed."""
    from workbook.maths.symbolic.shortening import shortened
    from workbook.maths.symbolic.sympy_input import convert, differentiated

    slope = differentiated(convert(tree, as_written=True), convert(variable, as_written=True))
    return simplest(with_identities(from_sympy(shortened(slope), decimals=has_decimals(tree))))


@lru_cache(maxsize=8192)
def slope(tree: Expr, variable: Name, order: int) -> Expr:
    """Returns a derivative that is only to be computed, so no time goes on tidying it."""
    if isinstance(tree, Tuple | Matrix):
        return tree.map(lambda entry: slope(entry, variable, order))
    if not tree.depends_on(variable):
        return as_expr(0)
    from workbook.maths.symbolic.sympy_input import convert, differentiated

    try:
        expr = convert(_differentiated_within(tree), as_written=True)
        for _ in range(order):
            expr = differentiated(expr, convert(variable, as_written=True))
        return from_sympy(expr)
    except InputError as error:
        raise Undecidable(str(error).partition(". ")[0].rstrip(".")) from None


def _differentiated_within(tree: Expr) -> Expr:
    if not isinstance(tree, Derivative) or tree.variable is None:
        return tree.map(_differentiated_within)
    return slope(tree.body, tree.variable, tree.order)


@lru_cache(maxsize=1024)
def limit(tree: Expr, variable: Name, target: Expr) -> Expr:
    """Returns SymPy's limit, which must be finite and the same from both sides."""
    import sympy

    try:
        place = to_sympy(target).subs(to_sympy(Name("inf")), sympy.oo)
        ends = {sympy.limit(to_sympy(tree), to_sympy(variable), place, side) for side in "+-"}
        if len(ends) > 1:
            raise Undecidable("the limits from the two sides differ")
        if not (end := ends.pop()).has(sympy.oo, -sympy.oo, sympy.zoo, sympy.nan, sympy.AccumBounds, sympy.Limit):
            return from_sympy(end)
    except (InputError, NotImplementedError):
        pass
    raise Undecidable("the values do not settle on a limit")


@lru_cache(maxsize=8192)
def simplest(tree: Expr) -> Expr:
    """Returns a tidy formula over one bar, in its lowest terms or with a factor taken out, if that is simpler."""
    if not any(map(_may_combine, tree.walk())):
        return tree
    from workbook.maths.symbolic.lowest_terms import other_forms
    from workbook.maths.symbolic.sympy_input import convert

    forms = (from_sympy(form, decimals=has_decimals(tree)) for form in other_forms(convert(tree, as_written=True)))
    return min([tree, *forms], key=_clumsiness)


def with_radicands_factored(tree: Expr, kept: Expr) -> Expr:
    """Writes each sum under a root as one fraction or product, but for the roots that are still in `kept`."""
    if not (isinstance(tree, Call) and tree.function == "sqrt") or tree in kept.walk():
        return tree.map(lambda child: with_radicands_factored(child, kept))
    from workbook.maths.symbolic.lowest_terms import factored_radicand
    from workbook.maths.symbolic.sympy_input import convert

    factored = factored_radicand(convert(tree.arguments[0], as_written=True))
    return tree if factored is None else Call("sqrt", (from_sympy(factored, decimals=has_decimals(tree)),))


def _may_combine(node: Expr) -> bool:
    if isinstance(node, Power):
        return bool(node.base.children) or not isinstance(node.exponent, Number)
    if isinstance(node, Product):
        return any(isinstance(factor, Call) and factor.function in RATIOS for factor in node.factors)
    return isinstance(node, Quotient)


def _clumsiness(tree: Expr, *, in_a_fraction: bool = False) -> int:
    """Counts the symbols, and more for a fraction within another, and for each time that a fraction has a bracket."""
    is_fraction = isinstance(tree, Quotient)
    if isinstance(tree, Power):
        is_bracket = in_a_fraction and isinstance(tree.base, Sum)
        own = 1 + (2 * int(tree.exponent.value) if is_bracket and isinstance(tree.exponent, Number) else 0)
        return own + _clumsiness(tree.base, in_a_fraction=in_a_fraction) + _clumsiness(tree.exponent)
    inside = (in_a_fraction or is_fraction) and not (isinstance(tree, Call) and tree.function != "sqrt")
    own = _NESTED_FRACTION if is_fraction and in_a_fraction else 1
    return own + sum(_clumsiness(child, in_a_fraction=inside) for child in tree.children)


def has_decimals(tree: Expr) -> bool:
    return any(isinstance(node, Number) and node.places > 0 for node in tree.walk())
