"""The functions of probability, statistics and machine learning."""

from __future__ import annotations

import math
from collections.abc import Callable
from fractions import Fraction
from functools import partial, reduce
from typing import TYPE_CHECKING

from workbook.maths.expr import Call
from workbook.maths.failures import OutOfRange, Undecidable, Undefined
from workbook.maths.judge import functions
from workbook.maths.judge.scalars import Dual, add, as_fraction, divide, multiply
from workbook.maths.values import Array, Scalar, Value, entries_of, reals

if TYPE_CHECKING:
    from workbook.maths.judge.evaluator import Evaluator

_LARGEST_ARGUMENT = 1000


def _special(function: str, evaluator: Evaluator, tree: Call) -> Value:
    return functions.real_value(function, _argument(function, evaluator, tree), reals().prec)


def _argument(function: str, evaluator: Evaluator, tree: Call) -> Scalar:
    if type(x := evaluator.scalar(tree.arguments[0])) is Dual:
        raise Undecidable(f"{tree.function} cannot be differentiated")
    if abs(x) > _LARGEST_ARGUMENT:
        raise OutOfRange(f"the argument of {tree.function} is too large")
    if (function == "gamma" and x <= 0 and x == int(x)) or (function == "erfinv" and abs(x) >= 1):
        raise Undefined(f"{tree.function} has no value there")
    return x


def _from_table(evaluator: Evaluator, tree: Call) -> Value:
    """Returns Φ as a printed table gives it: to four places, at an argument with two."""
    z = Fraction(as_fraction(_argument("ncdf", evaluator, tree)))
    rounded = Fraction(int(abs(z) * 100 + Fraction(1, 2)), 100 if z > 0 else -100)
    return round(Fraction(math.erfc(-rounded / math.sqrt(2)) / 2), 4)


def _softmax(evaluator: Evaluator, tree: Call) -> Value:
    scores = evaluator.value(tree.arguments[0])
    if not isinstance(scores, Array) or not scores.is_vector:
        raise Undecidable("softmax needs a vector")
    powers = scores.map(partial(functions.apply, "exp"))
    share: Scalar = divide(1, reduce(add, entries_of(powers)))
    return powers.map(partial(multiply, share))


CALLS: dict[str, Callable[[Evaluator, Call], Value]] = {
    **{name: partial(_special, name) for name in ("ncdf", "npdf", "gamma", "erf", "erfinv")},
    "ncdf_table": _from_table,
    "softmax": _softmax,
}
