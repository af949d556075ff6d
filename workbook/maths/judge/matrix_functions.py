"""The functions of linear algebra."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from fractions import Fraction
from functools import reduce
from typing import TYPE_CHECKING

from workbook.maths.expr import Call
from workbook.maths.failures import Misfit, Undecidable
from workbook.maths.judge import arrays, scalars
from workbook.maths.values import Array, Scalar, Value, is_exact

if TYPE_CHECKING:
    from workbook.maths.judge.evaluator import Evaluator


def rank(rows: Iterable[Iterable[Scalar]], noise: float = 0) -> int:
    """Returns the rank of rows of fractions or floats. An entry no larger than `noise` is 0."""
    left, count = [list(row) for row in rows], 0
    while left:
        size, at, column = max((abs(x), i, j) for i, row in enumerate(left) for j, x in enumerate(row))
        if size <= noise:
            break
        lead, count = left.pop(at), count + 1
        left = [[x - row[column] * y / lead[column] for x, y in zip(row, lead, strict=True)] for row in left]
    return count


def _square(evaluator: Evaluator, tree: Call) -> Array:
    value = evaluator.value(tree.arguments[0])
    if not isinstance(value, Array) or value.shape[0] != value.shape[1]:
        raise Misfit("a square matrix is needed")
    return value


def _trace(evaluator: Evaluator, tree: Call) -> Value:
    return reduce(scalars.add, (row[place] for place, row in enumerate(_square(evaluator, tree).rows)))


def _adjugate(evaluator: Evaluator, tree: Call) -> Value:
    value = _square(evaluator, tree)
    return arrays.multiply(arrays.determinant(value), arrays.power(value, -1))


def _rank(evaluator: Evaluator, tree: Call) -> Value:
    value = evaluator.value(tree.arguments[0])
    # A seeded matrix has full rank, which says nothing of the matrix that is meant.
    if evaluator.sampler or not isinstance(value, Array) or not all(map(is_exact, value.entries)):
        raise Undecidable("a rank needs a matrix of exact numbers")
    return rank(value.map(Fraction).rows)


def _inner(evaluator: Evaluator, tree: Call) -> Value:
    left, right = map(evaluator.value, tree.arguments)
    if not (isinstance(left, Array) and isinstance(right, Array) and left.is_vector):
        raise Misfit("an inner product needs two vectors")
    return arrays.dot(*(side.entries for side in arrays.aligned(left, right)))


def _not_real(evaluator: Evaluator, tree: Call) -> Value:
    raise Undecidable("its complex numbers are not known")


CALLS: dict[str, Callable[[Evaluator, Call], Value]] = {
    **dict.fromkeys(["trace", "tr"], _trace),
    "adj": _adjugate,
    "rank": _rank,
    "inner": _inner,
    **dict.fromkeys(["conj", "Re", "Im"], _not_real),
}
