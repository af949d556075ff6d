"""Arithmetic on numbers: exact where it can be, and carrying a slope where a derivative is being taken."""

from decimal import Decimal
from fractions import Fraction
from functools import lru_cache

from workbook import limits
from workbook.frozen import Frozen
from workbook.maths.failures import Undecidable, Undefined
from workbook.maths.rounding import SCIENTIFIC_FROM
from workbook.maths.values import Scalar, reals

_EXACT = (int, Fraction)
_NOISY_BITS = 24


class Dual(Frozen):
    """A value with its slope. `level` keeps nested derivatives apart: the parts have lower levels only."""

    level: int
    value: Scalar
    slope: Scalar


def parts(number: Scalar, level: int) -> tuple[Scalar, Scalar]:
    return (number.value, number.slope) if type(number) is Dual and number.level == level else (number, 0)


def plain(number: Scalar) -> Scalar:
    while type(number) is Dual:
        number = number.value
    return number


def top_level(a: Scalar, b: Scalar) -> int:
    level = a.level if type(a) is Dual else 0
    return b.level if type(b) is Dual and b.level > level else level


def add(a: Scalar, b: Scalar) -> Scalar:
    # Most slopes are 0 or 1, and a Fraction is slow to add or multiply even by those.
    if type(b) is int and not b:
        return a
    if type(a) is int and not a:
        return b
    if type(a) in _EXACT and type(b) in _EXACT:
        return affordable(a + b)
    if level := top_level(a, b):
        (u, du), (v, dv) = parts(a, level), parts(b, level)
        return Dual(level, add(u, v), add(du, dv))
    return _unless_noise(_real(a) + _real(b), a if is_real(a) else b)


def _unless_noise(total: Scalar, term: Scalar) -> Scalar:
    """Returns 0 for a sum that is only the last few bits of a term, as √2·√2 − 2 is."""
    if not is_real(total) or not total or not term:
        return total
    context = reals()
    return context.zero if context.mag(total) < context.mag(term) - context.prec + _NOISY_BITS else total


def negate(a: Scalar) -> Scalar:
    return Dual(a.level, negate(a.value), negate(a.slope)) if type(a) is Dual else -a


def subtract(a: Scalar, b: Scalar) -> Scalar:
    return add(a, negate(b))


def multiply(a: Scalar, b: Scalar) -> Scalar:
    if type(a) is int and 0 <= a <= 1:
        return b if a else 0
    if type(b) is int and 0 <= b <= 1:
        return a if b else 0
    if type(a) in _EXACT and type(b) in _EXACT:
        return affordable(a * b)
    if level := top_level(a, b):
        (u, du), (v, dv) = parts(a, level), parts(b, level)
        return Dual(level, multiply(u, v), add(multiply(du, v), multiply(u, dv)))
    return _real(a) * _real(b)


def divide(a: Scalar, b: Scalar) -> Scalar:
    if (type(a) is Dual or type(b) is Dual) and (level := top_level(a, b)):
        (u, du), (v, dv) = parts(a, level), parts(b, level)
        ratio = divide(u, v)
        return Dual(level, ratio, divide(subtract(du, multiply(ratio, dv)), v))
    if not b:
        raise Undefined("it divides by zero")
    if type(a) in _EXACT and type(b) in _EXACT:
        ratio = Fraction(a) / b
        return affordable(ratio.numerator if ratio.denominator == 1 else ratio)
    return _real(a) / _real(b)


def whole(number: Scalar) -> int | None:
    return int(number) if type(number) in _EXACT and number.denominator == 1 else None


def is_real(value: object) -> bool:
    """Whether it is one of mpmath's numbers. Asking mpmath would load it."""
    return hasattr(value, "_mpf_")


def bits(number: int | Fraction) -> int:
    return max(number.numerator.bit_length(), number.denominator.bit_length())


def affordable(number: int | Fraction) -> int | Fraction:
    top, bottom = number.as_integer_ratio()
    if top.bit_length() + bottom.bit_length() > limits.JUDGE_BITS:
        raise Undecidable("the number is too long to work out")
    return number


def as_real(number: Scalar) -> Scalar:
    if type(number) is Fraction:
        return _real_ratio(number.numerator, number.denominator, reals().prec)
    return reals().mpf(number)


@lru_cache(maxsize=1024)
def _real_ratio(top: int, bottom: int, _precision: int) -> Scalar:
    return reals().mpf(top) / bottom


def as_fraction(number: Scalar) -> int | Fraction:
    if not is_real(number):
        return number  # type: ignore[no-any-return]
    sign, mantissa, exponent, _ = number._mpf_
    return int(-mantissa if sign else mantissa) * Fraction(2) ** int(exponent)


def round_alike(a: Scalar, b: Scalar, places: int) -> bool:
    """Whether two numbers are printed the same. The places of a huge one are those of its mantissa."""
    return _rounded(a, places) == _rounded(b, places)


def _rounded(number: Scalar, places: int) -> int:
    """Returns a count of the units at that decimal place, with ties away from zero."""
    top, bottom = as_fraction(number).as_integer_ratio()
    ones = abs(top) // bottom
    unit = 10 ** Decimal(ones).adjusted() if ones >= SCIENTIFIC_FROM else 1
    count, rest = divmod(abs(top) * 10**places, bottom * unit)
    return int((count + (2 * rest >= bottom * unit)) * (unit if top > 0 else -unit))


def _real(number: Scalar) -> Scalar:
    return as_real(number) if type(number) is Fraction else number
