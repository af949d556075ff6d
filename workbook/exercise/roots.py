"""Writes a root exactly, and the value that ends its line."""

from __future__ import annotations

from math import isqrt

from workbook.exercise.quantity import Quantity
from workbook.exercise.steps import Answer, Link
from workbook.maths.compute import compute
from workbook.maths.expr import Call, Expr, Number, call
from workbook.maths.rounding import write_exact
from workbook.maths.values import Scalar, is_exact

_LARGEST_FACTORED = 10**6


def simplified(exact: Expr) -> Expr:
    """Takes the square factors out of a whole number's square root, so that √450 is 15√2."""
    match exact:
        case Call("sqrt", (Number(value=whole),)) if whole.denominator == 1 and 0 < whole <= _LARGEST_FACTORED:
            outside = next(k for k in range(isqrt(int(whole)), 0, -1) if whole % (k * k) == 0)
            if 1 < outside * outside < whole:
                return outside * call("sqrt", int(whole) // outside**2)
    return exact


def concluded(exact: Expr, places: int) -> tuple[list[Link], Answer]:
    """Returns the links `= √14 ≈ 3.7417` or `= 5`, and the exact answer."""
    value: Scalar = compute(exact)
    exact, quantity = simplified(exact), Quantity(value, places)
    links = [Link("=", write_exact(value) if is_exact(value) else exact)]
    if not quantity.fits_places:
        links.append(Link("≈", quantity.result()))
    return links, value if is_exact(value) else exact
