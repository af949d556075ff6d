"""Arithmetic for `compute` on values of any shape: numbers, tuples, matrices and the identity."""

from collections.abc import Iterable
from contextlib import suppress
from functools import partial, reduce
from operator import neg

from workbook import limits
from workbook.frozen import Frozen
from workbook.maths import arithmetic, linear_equations
from workbook.maths.elimination import beside_identity, eliminate
from workbook.maths.expr import Mark
from workbook.maths.failures import Misfit, Undecidable, Undefined
from workbook.maths.values import Array, Scalar, Value, entries_of, is_exact, matrix, plain

_HIGHEST_POWER = 200


class Identity(Frozen):
    """A multiple of I, which takes whatever size fits."""

    scale: Scalar = 1


_SHAPED = (Array, Identity)


def number(value: Value) -> Scalar:
    """Returns a number, or the entry of a 1 × 1 matrix."""
    if type(value) not in _SHAPED:
        return value
    if type(value) is Identity or value.shape != (1, 1):
        raise Misfit("a number is needed, not a matrix")
    return value.rows[0][0]


def diagonal(*entries: Scalar) -> Array:
    return matrix([entry if i == j else 0 for j in range(len(entries))] for i, entry in enumerate(entries))


def transpose(a: Value) -> Value:
    return matrix(zip(*a.rows, strict=True)) if type(a) is Array else a


def add(a: Value, b: Value) -> Value:
    if type(a) not in _SHAPED and type(b) not in _SHAPED:
        return arithmetic.add(a, b)
    if type(a) is not Array:
        if type(b) is Array:
            return add(b, a)
        if type(a) is not Identity or type(b) is not Identity:
            raise Misfit("a number cannot be added to a matrix")
        return Identity(arithmetic.add(a.scale, b.scale))
    if type(b) is not Array:
        b = diagonal(*[b.scale] * len(a.rows)) if type(b) is Identity else diagonal(b)
    if a.shape != b.shape:
        if a.is_vector and b.is_vector and (a.flat or b.flat):
            a, b = (transpose(a), b) if a.flat else (a, transpose(b))
        if a.shape != b.shape:
            raise Misfit(f"a {_shape(a)} matrix and a {_shape(b)} matrix differ in shape")
    rows = tuple([tuple(map(arithmetic.add, *pair)) for pair in zip(a.rows, b.rows, strict=True)])
    return Array(rows, a.flat and b.flat)


def negate(a: Value) -> Value:
    if isinstance(a, Array):
        return a.map(neg)
    return Identity(-a.scale) if isinstance(a, Identity) else -a


def multiply(a: Value, b: Value, mark: Mark = "") -> Value:
    """Between two vectors, the mark · is the dot product and × is the cross product. ⊙ goes entry by entry."""
    if mark == "⊙":
        return _by_entry(a, b)
    if type(a) is Array and type(b) is Array:
        return _product(a, b, mark)
    if type(a) not in _SHAPED and type(b) not in _SHAPED:
        return arithmetic.multiply(a, b)
    if type(a) is Array or type(b) not in _SHAPED:
        a, b = b, a
    scale = a.scale if type(a) is Identity else a
    if type(b) is Identity:
        return Identity(arithmetic.multiply(scale, b.scale))
    return b.map(partial(arithmetic.multiply, scale))


def _by_entry(a: Value, b: Value) -> Array:
    if type(a) is not Array or type(b) is not Array:
        raise Misfit("⊙ needs two vectors or two matrices")
    # Adding refuses shapes that differ, and gives the result's.
    shaped, products = add(a, b), map(arithmetic.multiply, a.entries, b.entries)
    result: Array = shaped.map(lambda _: next(products))
    return result


def _product(a: Array, b: Array, mark: Mark) -> Value:
    if mark and a.is_vector and b.is_vector and (a.shape == b.shape or a.flat or b.flat):
        u, v = a.entries, b.entries
        if mark == "·" and len(u) == len(v):
            return dot(u, v)
        if mark == "×" and len(u) == len(v) == 3:
            return Array(tuple((dot((u[i - 2], -u[i - 1]), (v[i - 1], v[i - 2])),) for i in range(3)), a.flat or b.flat)
    if a.flat and not b.flat and len(a.rows) == len(b.rows):
        a = transpose(a)
    if a.shape[1] != b.shape[0]:
        raise Misfit(f"a {_shape(a)} matrix cannot multiply a {_shape(b)} matrix")
    columns = transpose(b).rows
    product = Array(tuple([tuple([dot(row, column) for column in columns]) for row in a.rows]), b.flat)
    return product.rows[0][0] if product.shape == (1, 1) else product


def dot(u: Iterable[Scalar], v: Iterable[Scalar]) -> Scalar:
    return reduce(arithmetic.add, map(arithmetic.multiply, u, v))


def divide(a: Value, b: Value) -> Value:
    b = number(b)
    if type(a) is Array:
        return a.map(lambda entry: arithmetic.divide(entry, b))
    return Identity(arithmetic.divide(a.scale, b)) if type(a) is Identity else arithmetic.divide(a, b)


def power(base: Value, exponent: Value) -> Value:
    exponent = number(exponent)
    if type(base) not in _SHAPED:
        return arithmetic.power(base, exponent)
    if type(base) is Identity:
        return Identity(arithmetic.power(base.scale, exponent))
    if exponent not in range(-_HIGHEST_POWER, _HIGHEST_POWER + 1):
        raise Undecidable("this power of a matrix cannot be worked out")
    if not exponent:
        return diagonal(*[1] * _side(base))
    _side(base)
    return reduce(multiply, [inverse(base) if exponent < 0 else base] * abs(int(exponent)))


def inverse(a: Array) -> Array:
    side = _side(a)
    if _suits_whole_numbers(a):
        with suppress(linear_equations.SingularError):
            return matrix(zip(*linear_equations.solutions(a.rows, diagonal(*[1] * side).rows), strict=True)).map(plain)
    elif len(stages := list(eliminate(beside_identity(a)))) == side:
        return matrix(row[side:] for row in stages[-1].result.rows)
    raise Undefined("the matrix is singular, so it has no inverse")


def determinant(a: Value) -> Scalar:
    if type(a) is not Array:
        raise Misfit("a determinant needs a matrix")
    side = _side(a)
    if _suits_whole_numbers(a):
        return plain(linear_equations.determinant(a))
    stages = list(eliminate(a))
    return reduce(arithmetic.multiply, [x for stage in stages for x in stage.factors]) if len(stages) == side else 0


def _suits_whole_numbers(a: Array) -> bool:
    """That way is far quicker, but it takes no reals and does not stop at a number that is too long."""
    entries = a.entries
    return all(map(is_exact, entries)) and 4 * sum(map(arithmetic.bits, entries)) <= limits.JUDGE_BITS


def norm(a: Value, p: Scalar | None = 2) -> Scalar:
    """Returns a vector's p-norm. None is p = ∞."""
    if type(a) is Identity or (type(a) is Array and not a.is_vector):
        raise Undecidable("a matrix has several norms")
    sizes = list(map(abs, entries_of(a)))
    if p is None:
        return arithmetic.apply("max", *sizes)
    if not p:
        return sum(map(bool, sizes))
    total = reduce(arithmetic.add, [arithmetic.power(size, p) for size in sizes])
    return arithmetic.power(total, arithmetic.divide(1, p))


def bars(a: Value) -> Scalar:
    """Returns |a|: a number's size, a vector's length or a matrix's determinant."""
    if type(a) is not Array:
        return arithmetic.apply("abs", number(a))
    return norm(a) if a.is_vector else determinant(a)


def _side(a: Array) -> int:
    if a.shape[0] != a.shape[1]:
        raise Misfit(f"a {_shape(a)} matrix is not square")
    return a.shape[0]


def _shape(a: Array) -> str:
    return f"{a.shape[0]} × {a.shape[1]}"
