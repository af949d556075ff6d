"""Arithmetic on numbers for `compute`: exact where it can be, and otherwise at the precision in force.

The judge has its own, so that a fault in either is caught by the other.
"""

import math
from collections.abc import Callable
from fractions import Fraction

from workbook import limits
from workbook.maths.failures import OutOfRange, Undecidable, Undefined
from workbook.maths.values import Exact, Scalar, as_fraction, as_real, reals

_EXACT = (int, Fraction)
_NOISY_BITS = 24
_LARGEST_FACTORIAL = 3000
NOT_WHOLE = "a whole number is needed"
_BY_ZERO = "it divides by zero"


def add(a: Scalar, b: Scalar) -> Scalar:
    if type(a) in _EXACT and type(b) in _EXACT:
        return _checked(a + b)
    a, b = _real(a), _real(b)
    total = a + b
    # √2·√2 − 2 leaves a few last bits, which must not pass for a small result.
    return reals().zero if total and a and _is_noise(total, a) else total


def subtract(a: Scalar, b: Scalar) -> Scalar:
    return add(a, -b)


def multiply(a: Scalar, b: Scalar) -> Scalar:
    if type(a) in _EXACT:
        return _checked(a * b) if type(b) in _EXACT else _real(a) * b if a else 0
    return 0 if type(b) in _EXACT and not b else a * _real(b)


def divide(a: Scalar, b: Scalar) -> Scalar:
    if not b:
        raise Undefined(_BY_ZERO)
    if type(a) in _EXACT and type(b) in _EXACT:
        return _checked(Fraction(a, b))
    return _real(a) / _real(b)


def power(base: Scalar, exponent: Scalar) -> Scalar:
    if not base:
        if exponent < 0:
            raise Undefined(_BY_ZERO)
        return int(not exponent)
    is_ratio = type(exponent) in _EXACT
    if not (is_ratio and exponent.denominator == 1) and base < 0:
        # As in school, an odd root of a negative number is the real one.
        if not is_ratio or exponent.denominator % 2 == 0:
            raise Undefined("it takes an even root or a real power of a negative number")
        return -power(-base, exponent) if exponent.numerator % 2 else power(-base, exponent)
    if is_ratio and type(base) in _EXACT and (root := _exact_root(base, exponent.denominator)) is not None:
        count = exponent.numerator
        if (bits(root) - 1) * abs(count) <= limits.JUDGE_BITS:
            return root**count if count >= 0 else divide(1, root**-count)
    base, context = _real(base), reals()
    if abs(exponent) * (abs(context.mag(base)) + 1) > 40 * limits.JUDGE_BITS:
        # A base near 1 bears a huge exponent, as in (1 + 1/n)ⁿ, while there are digits to spare.
        times = _real(exponent)
        if context.mag(times) > context.prec // 4 or abs(times * context.ln(abs(base))) >= 1000:
            raise OutOfRange("the power is too large to work out")
    return _in_range(base ** (exponent if type(exponent) is int else _real(exponent)))


def whole(number: Scalar) -> int:
    if type(number) not in _EXACT or number.denominator != 1:
        raise Undefined(NOT_WHOLE)
    return int(number)


def bits(number: Exact) -> int:
    return max(number.numerator.bit_length(), number.denominator.bit_length())


def close(a: Scalar, b: Scalar) -> bool:
    """Whether two numbers are equal: exactly, or for reals to half of the digits in force."""
    if type(a) in _EXACT and type(b) in _EXACT:
        return bool(a == b)
    context = reals()
    return bool(context.almosteq(_real(a), _real(b), context.sqrt(context.eps), context.eps * 2**_NOISY_BITS))


def _checked(number: Exact) -> Exact:
    top, bottom = number.as_integer_ratio()
    if top.bit_length() + bottom.bit_length() > limits.JUDGE_BITS:
        raise Undecidable("the number is too long to work out")
    return top if bottom == 1 else number


def _real(number: Scalar) -> Scalar:
    return as_real(number) if type(number) in _EXACT else number


def _is_noise(small: Scalar, beside: Scalar) -> bool:
    # mpmath's `mag` gives the same sizes, but takes as long as the addition itself.
    (*_, exponent, length), (*_, other_exponent, other_length) = small._mpf_, beside._mpf_
    return bool(exponent + length < other_exponent + other_length - reals().prec + _NOISY_BITS)


def _in_range(value: Scalar) -> Scalar:
    if value and abs(reals().mag(value)) > 10 * limits.JUDGE_BITS:
        raise OutOfRange("the number is too large or too small to work out")
    return value


def _exact_root(base: Exact, degree: int) -> Exact | None:
    if degree == 1 or base == 1:
        return base
    if degree > bits(base):
        return None
    top, bottom = (_floor_root(part, degree) for part in base.as_integer_ratio())
    return _checked(Fraction(top, bottom)) if (top**degree, bottom**degree) == base.as_integer_ratio() else None


def _floor_root(number: int, degree: int) -> int:
    if degree == 2:
        return math.isqrt(number)
    root = 1 << -(-number.bit_length() // degree)
    while (lower := ((degree - 1) * root + number // root ** (degree - 1)) // degree) < root:
        root = lower
    return int(root)


def _from_mpmath(name: str, at: int, value: int, *, bounded: bool = False) -> Callable[[Scalar], Scalar]:
    """Returns mpmath's function, which is exactly `value` at `at`. A `bounded` one refuses a huge argument."""

    def function(x: Scalar) -> Scalar:
        if type(x) in _EXACT and x == at:
            return value
        if bounded and abs(x) > limits.JUDGE_BITS:
            raise OutOfRange(f"the argument of {name} is too large")
        result = getattr(reals(), name)(x := _real(x))
        # sin π comes out as noise, and 1/sin π must be undefined, not huge.
        return 0 if name in ("sin", "cos") and abs(result) < 64 * reals().eps * abs(x) else _in_range(result)

    return function


def apply(function: str, *arguments: Scalar) -> Scalar:
    """Applies a standard function to numbers."""
    if function in _DOMAINS and not _DOMAINS[function][0](arguments[0]):
        raise Undefined(f"{function} needs {_DOMAINS[function][1]}")
    return FUNCTIONS[function](*arguments)


def _log(x: Scalar, base: Scalar = None) -> Scalar:
    if base is None:
        return apply("ln", x)
    value = divide(apply("ln", x), apply("ln", base))
    if type(x) in _EXACT and type(base) in _EXACT and type(value) not in _EXACT:
        ratio = Fraction(int(reals().nint(12 * value)), 12)
        if close(value, ratio) and power(base, ratio) == x:
            return _checked(ratio)
    return value


def _floor(x: Scalar) -> int:
    if type(x) in _EXACT:
        return int(x // 1)
    nearest = int(reals().nint(x))
    return int(reals().floor(x)) if subtract(x, nearest) else nearest


def _round(x: Scalar, places: Scalar = 0) -> Scalar:
    """Rounds a half away from zero."""
    unit = power(10, -whole(places))
    return multiply(_floor(add(divide(abs(x), unit), Fraction(1, 2))), unit if x > 0 else -unit)


def _natural(number: Scalar) -> int:
    if (count := whole(number)) < 0:
        raise Undefined("a whole number from 0 up is needed")
    if count > _LARGEST_FACTORIAL:
        raise OutOfRange("the number is too large to work out")
    return count


def _binomial(n: Scalar, k: Scalar) -> Scalar:
    value: Scalar = 1
    for taken in range(_natural(k)):
        value = divide(multiply(value, subtract(n, taken)), taken + 1)
    return value


_DOMAINS: dict[str, tuple[Callable[[Scalar], bool], str]] = {
    "ln": (lambda x: x > 0, "a number above 0"),
    **dict.fromkeys(["arcsin", "arccos"], (lambda x: -1 <= x <= 1, "a number from −1 to 1")),
    **dict.fromkeys(["arcsec", "arccsc"], (lambda x: not -1 < x < 1, "a number that is not between −1 and 1")),
    "arcosh": (lambda x: x >= 1, "a number from 1 up"),
    "artanh": (lambda x: -1 < x < 1, "a number between −1 and 1"),
}
FUNCTIONS: dict[str, Callable[..., Scalar]] = {
    "sqrt": lambda x: power(x, Fraction(1, 2)),
    "root": lambda x, degree: power(x, divide(1, whole(degree))),
    "exp": _from_mpmath("exp", 0, 1, bounded=True),
    "ln": _from_mpmath("ln", 1, 0),
    "log": _log,
    "lg": lambda x: _log(x, 10),
    "sin": _from_mpmath("sin", 0, 0, bounded=True),
    "cos": _from_mpmath("cos", 0, 1, bounded=True),
    "tan": lambda x: divide(apply("sin", x), apply("cos", x)),
    "cot": lambda x: divide(apply("cos", x), apply("sin", x)),
    "sec": lambda x: divide(1, apply("cos", x)),
    "csc": lambda x: divide(1, apply("sin", x)),
    "sinh": _from_mpmath("sinh", 0, 0, bounded=True),
    "cosh": _from_mpmath("cosh", 0, 1, bounded=True),
    "tanh": _from_mpmath("tanh", 0, 0),
    "coth": lambda x: divide(1, apply("tanh", x)),
    "sech": lambda x: divide(1, apply("cosh", x)),
    "csch": lambda x: divide(1, apply("sinh", x)),
    "arcsin": _from_mpmath("asin", 0, 0),
    "arccos": _from_mpmath("acos", 1, 0),
    "arctan": _from_mpmath("atan", 0, 0),
    "arccot": lambda x: reals().acot(_real(x)),
    "arcsec": lambda x: apply("arccos", divide(1, x)),
    "arccsc": lambda x: apply("arcsin", divide(1, x)),
    "arsinh": _from_mpmath("asinh", 0, 0),
    "arcosh": _from_mpmath("acosh", 1, 0),
    "artanh": _from_mpmath("atanh", 0, 0),
    "abs": abs,
    "sign": lambda x: (x > 0) - (x < 0),
    "floor": _floor,
    "ceil": lambda x: -_floor(-x),
    "round": _round,
    "sigmoid": lambda x: divide(1, add(1, apply("exp", -x))),
    "relu": lambda x: x if x > 0 else 0,
    "factorial": lambda n: math.factorial(_natural(n)),
    "binom": _binomial,
    "max": lambda *numbers: max(numbers, key=as_fraction),
    "min": lambda *numbers: min(numbers, key=as_fraction),
}
