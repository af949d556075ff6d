"""Arithmetic on any values: numbers, tuples, matrices and the identity."""

from collections.abc import Callable
from functools import reduce

from workbook.frozen import Frozen
from workbook.maths.expr import Mark
from workbook.maths.failures import Misfit, Undecidable, Undefined
from workbook.maths.judge import functions, scalars
from workbook.maths.values import Array, Scalar, Value, entries_of, matrix, vector

_HIGHEST_POWER = 200


class Identity(Frozen):
    """A multiple of I, which takes whatever size fits."""

    scale: Scalar = 1

    def sized(self, size: int) -> Array:
        return matrix([self.scale if i == j else 0 for j in range(size)] for i in range(size))


_NOT_NUMBERS = frozenset({Array, Identity})


def is_scalar(value: Value) -> bool:
    return type(value) not in _NOT_NUMBERS


def scalar(value: Value) -> Scalar:
    if type(value) not in _NOT_NUMBERS:
        return value
    if type(value) is Array and value.shape == (1, 1):
        return value.rows[0][0]
    raise Misfit("a number is needed, not a matrix")


def aligned(a: Value, b: Value) -> tuple[Array, Array]:
    """Returns two values, of which one is an array, as arrays of one shape."""
    if type(a) is not Array:
        second, first = aligned(b, a)
        return first, second
    if type(b) is Identity:
        b = b.sized(a.shape[0])
    elif type(b) is not Array:
        b = matrix([[b]])
    if a.shape == b.shape:
        return a, b
    if a.is_vector and b.is_vector and (a.flat or b.flat):
        a, b = (transposed(a), b) if a.flat else (a, transposed(b))
    if a.shape != b.shape:
        raise Misfit(f"a {_shape(a)} matrix and a {_shape(b)} matrix differ in shape")
    return a, b


def add(a: Value, b: Value) -> Value:
    if type(a) not in _NOT_NUMBERS and type(b) not in _NOT_NUMBERS:
        return scalars.add(a, b)
    if type(a) is not Array and type(b) is not Array:
        if type(a) is not Identity or type(b) is not Identity:
            raise Misfit("a number cannot be added to a matrix")
        return Identity(scalars.add(a.scale, b.scale))
    return paired(scalars.add, a, b)


def paired(operation: Callable[[Scalar, Scalar], Scalar], a: Value, b: Value) -> Array:
    a, b = aligned(a, b)
    return Array(tuple(tuple(map(operation, *rows)) for rows in zip(a.rows, b.rows, strict=True)), a.flat and b.flat)


def negate(a: Value) -> Value:
    return multiply(-1, a) if type(a) in _NOT_NUMBERS else scalars.negate(a)


def multiply(a: Value, b: Value, mark: Mark = "") -> Value:
    if mark == "⊙":
        if type(a) is not Array or type(b) is not Array:
            raise Undecidable("⊙ is known only between vectors or matrices")
        return paired(scalars.multiply, a, b)
    if type(a) not in _NOT_NUMBERS:
        if type(b) not in _NOT_NUMBERS:
            return scalars.multiply(a, b)
        if type(b) is Identity:
            return Identity(scalars.multiply(a, b.scale))
        return b.map(lambda entry: scalars.multiply(a, entry))
    if is_scalar(b):
        return multiply(b, a)
    if type(a) is Identity:
        return multiply(a.scale, b)
    if type(b) is Identity:
        return multiply(b.scale, a)
    if a.is_vector and b.is_vector and (a.shape == b.shape or a.flat or b.flat) and len(a.entries) == len(b.entries):
        if mark == "·":
            return dot(a.entries, b.entries)
        if mark == "×" and len(a.entries) == 3:
            return Array(_cross(a.entries, b.entries).rows, a.flat or b.flat)
    if a.flat and not b.flat and a.shape[0] == b.shape[0]:
        a = transposed(a)
    if a.shape[1] != b.shape[0]:
        raise Misfit(f"a {_shape(a)} matrix cannot multiply a {_shape(b)} matrix")
    columns = list(zip(*b.rows, strict=True))
    rows = tuple(tuple(dot(row, column) for column in columns) for row in a.rows)
    return rows[0][0] if len(rows) == len(columns) == 1 else Array(rows, b.flat)


def dot(a: list[Scalar] | tuple[Scalar, ...], b: list[Scalar] | tuple[Scalar, ...]) -> Scalar:
    return reduce(scalars.add, map(scalars.multiply, a, b))


def divide(a: Value, b: Value) -> Value:
    return scalars.divide(a, scalar(b)) if is_scalar(a) else multiply(scalars.divide(1, scalar(b)), a)


def power(base: Value, exponent: Scalar) -> Value:
    if is_scalar(base):
        return functions.power(base, exponent)
    if type(base) is Identity:
        return Identity(functions.power(base.scale, exponent))
    count = scalars.whole(exponent)
    if count is None or abs(count) > _HIGHEST_POWER:
        raise Undecidable("this power of a matrix cannot be worked out")
    _require_square(base)
    if not count:
        return Identity().sized(base.shape[0])
    return reduce(multiply, [_eliminated(base, invert=True) if count < 0 else base] * abs(count))


def transposed(a: Array) -> Array:
    return Array(tuple(zip(*a.rows, strict=True)))


def determinant(a: Value) -> Scalar:
    if type(a) is not Array:
        raise Misfit("a determinant needs a matrix")
    _require_square(a)
    return _eliminated(a, invert=False)


def norm(a: Value, p: Scalar | None) -> Scalar:
    """Returns the p-norm of a vector. None is p = ∞."""
    if type(a) is Identity or (type(a) is Array and not a.is_vector):
        raise Undecidable("a matrix has several norms")
    if p == 2:
        return functions.apply("sqrt", dot(entries_of(a), entries_of(a)))
    sizes = [functions.apply("abs", entry) for entry in entries_of(a)]
    if p is None:
        return max(sizes, key=functions.size_order)
    if not scalars.plain(p):
        return sum(bool(scalars.plain(size)) for size in sizes)
    return functions.power(reduce(scalars.add, (functions.power(size, p) for size in sizes)), scalars.divide(1, p))


def size(a: Value) -> Scalar:
    """Returns what bars mean: a number's size, a vector's length or a matrix's determinant."""
    if type(a) is not Array:
        return functions.apply("abs", scalar(a))
    return norm(a, 2) if a.is_vector else determinant(a)


def _eliminated(a: Array, *, invert: bool) -> Value:
    """Returns the inverse or the determinant, by Gauss–Jordan elimination."""
    size, product = a.shape[0], 1
    rows = [[*row, *(unit if invert else ())] for row, unit in zip(a.rows, Identity().sized(size).rows, strict=True)]
    for place in range(size):
        found = next((i for i in range(place, size) if scalars.plain(rows[i][place])), None)
        if found is None:
            if invert:
                raise Undefined("the matrix is singular, so it has no inverse")
            return 0
        rows[place], rows[found] = rows[found], rows[place]
        pivot = rows[place][place]
        product = scalars.multiply(product, pivot if found == place else scalars.negate(pivot))
        lead = rows[place] = [scalars.divide(entry, pivot) for entry in rows[place]]
        for i in range(0 if invert else place + 1, size):
            if i != place:
                factor = scalars.negate(rows[i][place])
                rows[i] = [scalars.add(x, scalars.multiply(factor, y)) for x, y in zip(rows[i], lead, strict=True)]
    return matrix(row[size:] for row in rows) if invert else product


def _cross(a: list[Scalar], b: list[Scalar]) -> Value:
    pairs = ((1, 2), (2, 0), (0, 1))
    return vector(scalars.subtract(scalars.multiply(a[i], b[j]), scalars.multiply(a[j], b[i])) for i, j in pairs)


def _require_square(a: Array) -> None:
    if a.shape[0] != a.shape[1]:
        raise Misfit(f"a {_shape(a)} matrix is not square")


def _shape(a: Array) -> str:
    return f"{a.shape[0]} × {a.shape[1]}"
