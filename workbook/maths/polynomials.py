"""Writes polynomials and other sums from their coefficients, and bounds the cost of multiplying a formula out."""

from collections.abc import Callable, Iterable, Sequence
from fractions import Fraction

from workbook import limits
from workbook.errors import InputError
from workbook.maths.compute import compute
from workbook.maths.expr import (
    Call,
    Expr,
    Name,
    Neg,
    Power,
    Product,
    Quotient,
    Sum,
    product_of,
    size_of,
    total,
    variables_of,
)
from workbook.maths.notation.plain import to_plain
from workbook.maths.rounding import write_exact
from workbook.maths.values import Exact


def polynomial(coefficients: Sequence[Exact], x: Expr) -> Expr:
    """The highest power comes first."""
    degrees = range(len(coefficients) - 1, -1, -1)
    return combination(coefficients, [x**degree if degree > 1 else x if degree else None for degree in degrees])


def combination(
    coefficients: Iterable[Exact], terms: Iterable[Expr | None], write: Callable[[Exact], Expr] = write_exact
) -> Expr:
    """Writes 2x − y + 3, with no coefficient of 0 or 1. None stands for the constant term."""
    signed: list[Expr] = []
    for coefficient, term in zip(coefficients, terms, strict=True):
        if size := max(coefficient, -coefficient):
            factors = () if term is None else term.factors if isinstance(term, Product) else (term,)
            multiple = term if term and size == 1 else product_of((write(size), *factors))
            signed.append(multiple if coefficient > 0 else Neg(multiple))
    return total(signed)


def exact_value(tree: Expr) -> Exact | None:
    """Returns the value of a tree that is a whole number or a fraction."""
    value = None if variables_of(tree) else compute(tree)
    return value if isinstance(value, int | Fraction) else None


def require_workable(f: Expr) -> None:
    """Refuses what SymPy could take minutes to expand or factorise."""
    letters = len(variables_of(f))
    degree = limits.DEGREE_BY_HAND // (letters or 1)
    for is_past, most in (
        (size_of(f) > limits.FORMULA_BY_HAND, f"{limits.FORMULA_BY_HAND} numbers, letters and operations"),
        (letters > limits.LETTERS_BY_HAND, f"{limits.LETTERS_BY_HAND} different letters"),
        (_degree(f) > degree, f"degree {degree}" + f" with {letters} letters" * (letters > 1)),
    ):
        if is_past:
            raise InputError(f"`f` is too large to multiply out by hand: the most is {most}. Use a simpler function.")


def require_one_variable(f: Expr, x: Name) -> None:
    if others := [name for name in variables_of(f) if name != x]:
        letter = to_plain(others[0])
        raise InputError(
            f"`f` uses {letter}, but `variable` is {to_plain(x)}. Set `variable`, or give {letter} a value."
        )


def _degree(tree: Expr) -> Exact:
    if not variables_of(tree):
        return 0
    degrees = list(map(_degree, tree.children))
    match tree:
        case Power(_, exponent) if (value := exact_value(exponent)) is not None:
            return degrees[0] * int(max(abs(value.numerator), value.denominator))
        case Call("root", (radicand, degree)):
            return _degree(radicand ** (1 / degree))
        case Product() | Quotient():
            return sum(degrees)
        case Sum(terms):
            # Denominators multiply when fractions are added.
            return max(*degrees, sum(d for term, d in zip(terms, degrees, strict=True) if _divides(term)))
    return max(degrees, default=1)


def _divides(tree: Expr) -> bool:
    return any(isinstance(node, Quotient) and variables_of(node.bottom) for node in tree.walk())
