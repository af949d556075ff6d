"""Rounds numbers, with ties away from zero, and writes them as trees."""

from collections.abc import Callable
from decimal import ROUND_HALF_UP, Context, Decimal
from fractions import Fraction
from typing import Literal

from workbook.maths.expr import Expr, Matrix, Neg, Number, Power, Product, Quotient, Tuple, as_expr
from workbook.maths.values import Array, Exact, Scalar, Value, as_fraction, is_exact

Mode = Literal["exact", "carried"]
# From here up a rounded value is written as 1.2345 × 10¹², and the places are those of the mantissa.
SCIENTIFIC_EXPONENT = 12
SCIENTIFIC_FROM = 10**SCIENTIFIC_EXPONENT
_LONGEST_DECIMAL = 12
# A result that would all but vanish at the places asked for keeps this many significant digits instead.
SIGNIFICANT_DIGITS = 3
# From this many places up, marks forgive 1 in the last, so a value needs two digits to be told from its neighbours.
FORGIVING_FROM = 3


def round_to(value: Scalar, places: int) -> Fraction:
    """Rounds to a decimal place, which is negative for tens and hundreds."""
    return Fraction(_units(value, places) * 10 ** max(-places, 0), 10 ** max(places, 0))


def _units(value: Scalar, places: int) -> int:
    """Returns the rounded value in units of that place."""
    top, bottom = (value if is_exact(value) else as_fraction(value)).as_integer_ratio()
    top, bottom = (top * 10**places, bottom) if places >= 0 else (top, bottom * 10**-places)
    units: int = (2 * abs(top) + bottom) // (2 * bottom)
    return -units if top < 0 else units


def significant(value: Scalar, digits: int) -> Decimal:
    exact = as_fraction(value)
    return Context(prec=digits, rounding=ROUND_HALF_UP).divide(Decimal(exact.numerator), Decimal(exact.denominator))


def is_huge(value: Scalar) -> bool:
    if is_exact(value):
        top, bottom = value.as_integer_ratio()
        return bool(abs(top) >= SCIENTIFIC_FROM * bottom)
    return bool(abs(value) >= SCIENTIFIC_FROM)


def small_below(places: int) -> Fraction:
    """Returns the size under which a value would all but vanish at `places`."""
    return Fraction(10 if places >= FORGIVING_FROM else 1, 10**places)


def is_small(value: Scalar, places: int) -> bool:
    return bool(value) and abs(value) < 1 and abs(as_fraction(value)) < small_below(places)


def places_to_show(value: Scalar, places: int) -> int:
    """Returns `places`, or for a small value those of its significant digits."""
    if not is_small(value, places):
        return places
    return SIGNIFICANT_DIGITS - 1 - significant(value, SIGNIFICANT_DIGITS).adjusted()


def is_tie(value: Scalar, places: int) -> bool:
    """Whether it is exactly halfway between two roundings."""
    return is_exact(value) and 2 * 10**places % value.denominator == 0 != 10**places % value.denominator


def as_printed(value: Scalar, places: int) -> Fraction:
    """Returns the value of what `write_rounded` writes."""
    if not is_huge(value):
        return round_to(value, places)
    return Fraction(significant(value, places + 1))


def print_alike(a: Scalar, b: Scalar, places: int) -> bool:
    if is_huge(a) or is_huge(b):
        return as_printed(a, places) == as_printed(b, places)
    return _units(a, places) == _units(b, places)


def places_needed(value: Exact) -> int | None:
    """Returns how many decimal places write a value exactly, or None when its decimal never ends."""
    rest = value.denominator
    twos = (rest & -rest).bit_length() - 1
    rest, fives = rest >> twos, 0
    while rest % 5 == 0:
        rest, fives = rest // 5, fives + 1
    return max(twos, fives) if rest == 1 else None


def write_rounded(value: Scalar, places: int) -> Expr:
    """Writes a value to `places`, keeping trailing zeros."""
    if is_huge(value):
        return _scientific(value, places)
    return _decimal(_units(value, places), places)


def write_significant(value: Scalar, places: int) -> Expr:
    """Writes a value to `places`, or a small one to its significant digits."""
    shown = places_to_show(value, places)
    if shown > max(places, _LONGEST_DECIMAL):
        return _scientific(value, SIGNIFICANT_DIGITS - 1)
    return write_rounded(value, shown)


def _scientific(value: Scalar, places: int) -> Expr:
    rounded = significant(value, places + 1)
    mantissa = _decimal(_units(abs(Fraction(rounded)) / Fraction(10) ** rounded.adjusted(), places), places)
    size = Product((mantissa, Power(Number("10"), as_expr(rounded.adjusted()))), "×")
    return Neg(size) if value < 0 else size


def write_fraction(value: Exact) -> Expr:
    if value.denominator == 1:
        return as_expr(value.numerator)
    size = Quotient(Number(str(abs(value.numerator))), Number(str(value.denominator)))
    return Neg(size) if value.numerator < 0 else size


def write_exact(value: Exact) -> Expr:
    """Writes a value as a decimal when that ends soon, and otherwise as a fraction."""
    if value.denominator == 1 or (places := places_needed(value)) is None or places > _LONGEST_DECIMAL:
        return write_fraction(value)
    return _decimal(_units(value, places), places)


def write_each(value: Value, write: Callable[[Scalar], Expr] = write_exact) -> Expr:
    """Writes a number, a tuple or a matrix, entry by entry."""
    if not isinstance(value, Array):
        return write(value)
    if value.flat:
        return Tuple(tuple(map(write, value.entries)))
    return Matrix(tuple(tuple(map(write, row)) for row in value.rows))


def _decimal(units: int, places: int) -> Expr:
    digits = str(abs(units)).zfill(places + 1)
    size = Number(f"{digits[:-places]}.{digits[-places:]}" if places else digits)
    return Neg(size) if units < 0 else size
