"""The functions that `compute` applies to whole vectors and matrices."""

from collections.abc import Callable
from functools import partial, reduce

from workbook.maths import arithmetic
from workbook.maths import matrix_arithmetic as ops
from workbook.maths.failures import Misfit, Undefined
from workbook.maths.notation.vocabulary import OF_ANY_MATRIX
from workbook.maths.values import Array, Scalar, Value, matrix


def each(function: str, first: Value, *rest: Value) -> Value:
    """Applies a function of numbers to a number, or to each entry."""
    others = list(map(ops.number, rest))
    if type(first) is Array and first.shape != (1, 1) and (first.is_vector or function in OF_ANY_MATRIX):
        return first.map(lambda entry: arithmetic.apply(function, entry, *others))
    return arithmetic.apply(function, ops.number(first), *others)


def _array(value: Value) -> Array:
    if type(value) is not Array:
        raise Misfit("a vector or a matrix is needed, not a number")
    return value


def _candidates(values: tuple[Value, ...]) -> list[Scalar]:
    return values[0].entries if len(values) == 1 and type(values[0]) is Array else list(map(ops.number, values))


def _extreme(function: str, *values: Value) -> Scalar:
    return arithmetic.apply(function, *_candidates(values))


def _place(function: str, *values: Value) -> int:
    if len(values) == 1 and not _array(values[0]).is_vector:
        raise Misfit(f"arg{function} needs a vector, not a matrix")
    best = _extreme(function, *values)
    place, *tied = (place for place, entry in enumerate(_candidates(values), 1) if arithmetic.close(entry, best))
    if tied:
        raise Undefined(f"entries {place} and {tied[0]} tie for arg{function}")
    return place


def _sum(value: Value) -> Scalar:
    return reduce(arithmetic.add, _array(value).entries)


def _trace(value: Value) -> Scalar:
    rows, columns = _array(value).shape
    if rows != columns:
        raise Misfit(f"a {rows} × {columns} matrix is not square")
    return reduce(arithmetic.add, value.entries[:: rows + 1])


def _softmax(value: Value) -> Value:
    if not _array(value).is_vector:
        return matrix(_softmax(matrix([row])).entries for row in value.rows)
    top = _extreme("max", value)
    powers = value.map(lambda entry: arithmetic.apply("exp", arithmetic.subtract(entry, top)))
    return ops.divide(powers, _sum(powers))


FUNCTIONS: dict[str, Callable[..., Value]] = {
    **{name: partial(_extreme, name) for name in ("max", "min")},
    **{f"arg{name}": partial(_place, name) for name in ("max", "min")},
    "sum": _sum,
    "mean": lambda value: arithmetic.divide(_sum(value), len(value.entries)),
    "tr": _trace,
    "softmax": _softmax,
}
