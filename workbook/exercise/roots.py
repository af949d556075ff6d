"""Writes a root exactly."""

from __future__ import annotations

from math import isqrt

from workbook.maths.expr import Call, Expr, Number, call

_LARGEST_FACTORED = 10**6


def simplified(exact: Expr) -> Expr:
    """Takes the square factors out of a whole number's square root, so that √450 is 15√2."""
    match exact:
        case Call("sqrt", (Number(value=whole),)) if whole.denominator == 1 and 0 < whole <= _LARGEST_FACTORED:
            outside = next(k for k in range(isqrt(int(whole)), 0, -1) if whole % (k * k) == 0)
            if 1 < outside * outside < whole:
                return outside * call("sqrt", int(whole) // outside**2)
    return exact
