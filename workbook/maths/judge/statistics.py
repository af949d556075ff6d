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
from workbook.maths.judge.arrays import scalar
from workbook.maths.judge.scalars import Dual, add, as_fraction, divide, multiply, plain, subtract
from workbook.maths.values import Array, Scalar, Value, entries_of, matrix, reals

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
    if not isinstance(scores, Array):
        raise Undecidable("softmax needs a vector")
    return _shares(scores) if scores.is_vector else matrix(_shares(matrix([row])).entries for row in scores.rows)


def _shares(scores: Array) -> Array:
    powers = scores.map(partial(functions.apply, "exp"))
    share: Scalar = divide(1, reduce(add, entries_of(powers)))
    return powers.map(partial(multiply, share))


def _entries(evaluator: Evaluator, tree: Call) -> list[Scalar]:
    """Returns the arguments, or the entries of a lone one."""
    if len(tree.arguments) > 1:
        return list(map(evaluator.scalar, tree.arguments))
    value = evaluator.value(tree.arguments[0])
    if isinstance(value, Array):
        return value.entries
    if tree.function in ("max", "min"):
        return [scalar(value)]
    raise Undecidable(f"{tree.function} needs a vector")


def _total(evaluator: Evaluator, tree: Call) -> Value:
    entries = _entries(evaluator, tree)
    return divide(reduce(add, entries), len(entries) if tree.function == "mean" else 1)


def _extreme(evaluator: Evaluator, tree: Call) -> Value:
    entries = _entries(evaluator, tree)
    best = (max if tree.function.endswith("max") else min)(entries, key=functions.size_order)
    if not tree.function.startswith("arg"):
        return best
    gaps = [bool(plain(subtract(entry, best))) for entry in entries]
    if gaps.count(False) > 1:
        raise Undefined("two entries tie")
    return gaps.index(False) + 1


CALLS: dict[str, Callable[[Evaluator, Call], Value]] = {
    **{name: partial(_special, name) for name in ("ncdf", "npdf", "gamma", "erf", "erfinv")},
    "ncdf_table": _from_table,
    "softmax": _softmax,
    **dict.fromkeys(["sum", "mean"], _total),
    **dict.fromkeys(["max", "min", "argmax", "argmin"], _extreme),
}
