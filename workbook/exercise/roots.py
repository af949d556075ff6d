"""Writes a root exactly."""

from __future__ import annotations

from collections.abc import Callable
from math import isqrt

from workbook.exercise.calculation import as_answer
from workbook.exercise.steps import Answer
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


def exact_root(square: Scalar) -> Callable[[Scalar], Answer]:
    """Returns an `as_answer` that gives the root of 18 as 3√2, and not as a decimal."""
    if not is_exact(square):
        return as_answer
    return lambda root: root if is_exact(root) else simplified(call("sqrt", write_exact(square)))
