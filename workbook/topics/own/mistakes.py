"""The mistakes that can be made in any formula. Each is made once, in the outermost place that it fits."""

from collections.abc import Callable
from fractions import Fraction
from functools import lru_cache
from typing import Any

from workbook.exercise.calculation import is_numeric
from workbook.exercise.quantity import Quantity
from workbook.frozen import replace
from workbook.maths.expr import Expr, Name, Neg, Number, Power, Product, Quotient, Series, Sum, total, with_children
from workbook.maths.values import Exact, entries_of

# A result this near the right one, in units of its last digit or as a share of it, may be any small slip.
_NEAR_UNITS, _NEAR_SHARE = 2, 50


def _sign_changed(tree: Expr) -> Expr | None:
    match tree:
        case Sum((*terms, last)):
            return Sum((*terms, last.inner if isinstance(last, Neg) else Neg(last)))
    return None


def _term_left_out(tree: Expr) -> Expr | None:
    return total(tree.terms[:-1]) if isinstance(tree, Sum) else None


def _bracket_dropped(tree: Expr) -> Expr | None:
    match tree:
        case Product((*factors, Sum((first, *rest))), mark):
            return Sum((Product((*factors, first), mark), *rest))
        case Neg(Sum((first, *rest))):
            return Sum((Neg(first), *rest))
        case Neg(Product() as product) if isinstance(dropped := _bracket_dropped(product), Sum):
            return _bracket_dropped(Neg(dropped))
    return None


def _fraction_inverted(tree: Expr) -> Expr | None:
    return Quotient(tree.bottom, tree.top) if isinstance(tree, Quotient) else None


def _exponent_multiplied(tree: Expr) -> Expr | None:
    match tree:
        case Power(base, Number(digits) as exponent) if digits.isdigit():
            return Product((base, exponent), "×")
    return None


def _factors_added(tree: Expr) -> Expr | None:
    return Sum(tree.factors) if isinstance(tree, Product) and len(tree.factors) == 2 else None


MISTAKES: dict[str, Callable[[Expr], Expr | None]] = {
    "sign-changed": _sign_changed,
    "term-left-out": _term_left_out,
    "bracket-dropped": _bracket_dropped,
    "fraction-inverted": _fraction_inverted,
    "exponent-multiplied": _exponent_multiplied,
    "factors-added": _factors_added,
}


@lru_cache(maxsize=1024)
def with_mistake(formula: Expr, mistake: str) -> Expr | None:
    """Returns None if the mistake has no place, or would leave a line with no arithmetic in it."""
    wrong = _made_in(formula, MISTAKES[mistake]) if mistake in MISTAKES else None
    return None if isinstance(wrong.inner if isinstance(wrong, Neg) else wrong, Name | Number) else wrong


def _made_in(tree: Expr, mistake: Callable[[Expr], Expr | None]) -> Expr | None:
    if wrong := mistake(tree):
        return wrong
    if isinstance(tree, Series):
        # Its terms are printed written out, where the mistake would be seen in each of them.
        return None
    for place, child in enumerate(tree.children):
        if wrong := _made_in(child, mistake):
            return _with_child(tree, place, wrong)
    return None


def _with_child(tree: Expr, place: int, child: Expr) -> Expr:
    children = list(tree.children)
    children[place] = child
    if isinstance(tree, Sum) and isinstance(child, Sum):
        return replace(tree, terms=(*children[:place], *child.terms, *children[place + 1 :]))
    return with_children(tree, children)


def is_telling(places: int, mistaken: Any, right: Any) -> bool:
    """Whether a student is unlikely to have come to `mistaken` in some other way, such as a guess or a miscount."""
    if not is_numeric(right):
        return False
    theirs, ours = (entries_of(Quantity(value, places).carried_value()) for value in (mistaken, right))
    if len(theirs) != len(ours):
        return False
    apart = [a for a, b in zip(theirs, ours, strict=True) if _is_far(a, b, places)]
    return sum(len(str(abs(round(a * 10**places))).strip("0")) for a in apart) > 1


def _is_far(a: Exact, b: Exact, places: int) -> bool:
    gap, units = abs(Fraction(a - b)), 1 if a.denominator == b.denominator == 1 else 10**places
    return gap * units > _NEAR_UNITS and gap * _NEAR_SHARE > abs(Fraction(b))
