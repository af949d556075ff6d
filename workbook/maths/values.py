"""What a formula evaluates to: an exact number, a many-digit real, or an array of them."""

from collections.abc import Callable, Iterable
from fractions import Fraction
from functools import cache, lru_cache
from typing import Any, TypeAlias

from workbook.frozen import Frozen

Exact: TypeAlias = int | Fraction
# An exact number, or an mpmath real where no fraction will do. mpmath has no types to name.
Scalar: TypeAlias = Any
DIGITS = 60


class Array(Frozen):
    """A matrix. A `flat` one was written as a tuple: it is stored as a column and also serves as a row."""

    rows: tuple[tuple[Scalar, ...], ...]
    flat: bool = False

    @property
    def shape(self) -> tuple[int, int]:
        return len(self.rows), len(self.rows[0])

    @property
    def entries(self) -> list[Scalar]:
        return [entry for row in self.rows for entry in row]

    @property
    def is_vector(self) -> bool:
        return 1 in self.shape

    def map(self, change: Callable[[Scalar], Scalar]) -> "Array":
        return Array(tuple([tuple(map(change, row)) for row in self.rows]), self.flat)


Value: TypeAlias = Scalar | Array


def vector(entries: Iterable[Scalar]) -> Value:
    """Returns a tuple of values, or its one entry bare."""
    rows = tuple(zip(entries))
    return rows[0][0] if len(rows) == 1 else Array(rows, flat=True)


def column(entries: Iterable[Scalar]) -> Array:
    return Array(tuple(zip(entries)))


def matrix(rows: Iterable[Iterable[Scalar]]) -> Array:
    return Array(tuple(map(tuple, rows)))


def entries_of(value: Value) -> list[Scalar]:
    return value.entries if isinstance(value, Array) else [value]


def is_exact(value: Scalar) -> bool:
    return type(value) is int or type(value) is Fraction


@cache
def reals() -> Any:
    """Returns our own mpmath context, so that its precision is nobody else's. Exact work never loads it."""
    import mpmath

    context = mpmath.MPContext()
    context.dps = DIGITS
    return context


def as_real(value: Scalar) -> Scalar:
    if is_exact(value):
        return _real_ratio(value.numerator, value.denominator, reals().prec)
    return reals().mpf(value)


@lru_cache(maxsize=1024)
def _real_ratio(top: int, bottom: int, _precision: int) -> Scalar:
    return reals().fdiv(top, bottom)


def as_fraction(value: Scalar) -> Fraction:
    if is_exact(value):
        return Fraction(value)
    size = Fraction(int(value.man)) * Fraction(2) ** int(value.exp)
    return -size if value < 0 else size


def plain(value: Exact) -> Exact:
    """Returns a whole number as an int, which is much quicker to multiply."""
    return value.numerator if value.denominator == 1 else value


def as_matrix(value: Value) -> Array:
    """Returns a number as a 1 × 1 matrix."""
    return value if isinstance(value, Array) else matrix([[value]])


def bare(value: Value) -> Value:
    """Returns a 1 × 1 matrix as a number."""
    return value.entries[0] if isinstance(value, Array) and value.shape == (1, 1) else value
