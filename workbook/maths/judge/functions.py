"""Powers and the standard functions of numbers, with their slopes."""

import math
from collections.abc import Callable
from fractions import Fraction
from functools import lru_cache

from workbook import limits
from workbook.maths.failures import OutOfRange, Undecidable, Undefined
from workbook.maths.judge.scalars import (
    Dual,
    add,
    affordable,
    as_fraction,
    as_real,
    bits,
    divide,
    multiply,
    negate,
    parts,
    plain,
    subtract,
    top_level,
    whole,
)
from workbook.maths.values import Scalar, is_exact, reals

_HALF = Fraction(1, 2)
_LARGEST_FACTORIAL = 3000
_SMALL_POWER = 10
_LARGEST_LOGARITHM = 1000


def power(base: Scalar, exponent: Scalar) -> Scalar:
    if level := top_level(base, exponent):
        (u, du), (v, dv) = parts(base, level), parts(exponent, level)
        value = power(u, v)
        if u is not base and not plain(u) and 0 < plain(v) < 1:
            # The base's own slope may be 0 here, and yet the power's be anything, as with (x³)^(1/3).
            raise Undefined("it divides by zero")
        slope = 0 if _is_nil(du) or _is_nil(v) else multiply(multiply(v, power(u, subtract(v, 1))), du)
        return Dual(level, value, slope if _is_nil(dv) else add(slope, multiply(multiply(value, apply("ln", u)), dv)))
    if type(exponent) is int and 0 < exponent < _SMALL_POWER and is_exact(base):
        return affordable(base**exponent)
    if not base:
        if exponent < 0:
            raise Undefined("it divides by zero")
        return 0 if exponent else 1
    if base < 0 and whole(exponent) is None:
        # As in school, an odd root of a negative number is the real one.
        if not is_exact(exponent) or exponent.denominator % 2 == 0:
            raise Undefined("it takes an even root or a real power of a negative number")
        return multiply(power(-base, exponent), -1 if exponent.numerator % 2 else 1)
    if is_exact(base) and is_exact(exponent) and (root := _exact_root(base, exponent.denominator)) is not None:
        count = exponent.numerator
        if (bits(root) - 1) * abs(count) <= limits.JUDGE_BITS:
            return root**count if count >= 0 else divide(1, root**-count)
    return _real_power(base, exponent, reals().prec)


# The sides of a chain, and the edits that are tried on one, have most of their parts in common.
@lru_cache(maxsize=2048, typed=True)
def _real_power(base: Scalar, exponent: Scalar, _precision: int) -> Scalar:
    size = as_real(base)
    if abs(exponent) * (abs(reals().mag(size)) + 1) > 40 * limits.JUDGE_BITS and not _stays_small(size, exponent):
        raise OutOfRange("the power is too large to work out")
    return _in_range(size ** (exponent if type(exponent) is int else as_real(exponent)))


def apply(function: str, x: Scalar) -> Scalar:
    """Applies a function of one number."""
    if type(x) is Dual:
        value = apply(function, x.value)
        if function not in _SLOPES:
            raise Undecidable(f"{function} cannot be differentiated")
        return Dual(x.level, value, multiply(_SLOPES[function](x.value, value), x.slope))
    if function in _DOMAINS and not _DOMAINS[function][0](x):
        raise Undefined(f"{function} needs {_DOMAINS[function][1]}")
    if function in _COMPOSED:
        return _COMPOSED[function](x)
    if is_exact(x) and (function, x) in _EXACT_VALUES:
        return _EXACT_VALUES[function, x]
    return real_value(function, x, reals().prec)


@lru_cache(maxsize=2048, typed=True)
def real_value(function: str, x: Scalar, _precision: int) -> Scalar:
    """Applies one of mpmath's functions."""
    if function != "ln" and abs(x) > limits.JUDGE_BITS and function not in ("arctan", "arsinh", "arcosh", "tanh"):
        raise OutOfRange(f"the argument of {function} is too large")
    value = getattr(reals(), _MPMATH.get(function, function))(as_real(x))
    # sin π comes out as noise in the last digits, and 1/sin π must be undefined, not huge.
    return 0 if function in ("sin", "cos") and abs(value) < reals().eps * 64 * abs(as_real(x)) else _in_range(value)


def logarithm(x: Scalar, base: Scalar) -> Scalar:
    value = divide(apply("ln", x), apply("ln", base))
    if is_exact(x) and is_exact(base) and not is_exact(value):
        nearest = Fraction(int(reals().nint(value * 12)), 12)
        if abs(value - as_real(nearest)) < reals().eps * 2**20 and power(base, nearest) == x:
            return nearest
    return value


def binomial(n: Scalar, k: Scalar) -> Scalar:
    count = natural(k)
    if (size := whole(n)) is not None and size >= 0 and bits(size) < 64:
        return math.comb(size, count)
    value: Scalar = 1
    for step in range(count):
        value = divide(multiply(value, subtract(n, step)), step + 1)
    return value


def natural(number: Scalar) -> int:
    count = whole(number)
    if count is None or count < 0:
        raise Undefined("a whole number from 0 up is needed")
    if count > _LARGEST_FACTORIAL:
        raise OutOfRange("the number is too large to work out")
    return count


def rounded(x: Scalar, places: int) -> Scalar:
    if type(x) is Dual:
        raise Undecidable("round cannot be differentiated")
    scale = power(10, places)
    halves = _floor(multiply(abs(x), multiply(2, scale)))
    return divide(_sign(x) * ((halves + 1) // 2), scale)


def size_order(number: Scalar) -> Scalar:
    """A key that orders exact numbers, reals and duals together."""
    return as_fraction(plain(number))


def _stays_small(base: Scalar, exponent: Scalar) -> bool:
    """Whether a base is near enough to 1 to bear a huge exponent, as in (1 + 1/n)ⁿ, with digits to spare."""
    times = as_real(exponent)
    growth = times * reals().ln(abs(base), prec=53)
    return bool(reals().mag(times) <= reals().prec // 4 and abs(growth) < _LARGEST_LOGARITHM)


def _is_nil(number: Scalar) -> bool:
    return is_exact(number) and not number


def _in_range(value: Scalar) -> Scalar:
    if value and abs(reals().mag(value)) > 10 * limits.JUDGE_BITS:
        raise OutOfRange("the number is too large or too small to work out")
    return value


def _exact_root(base: int | Fraction, degree: int) -> int | Fraction | None:
    if degree == 1 or base == 1:
        return base
    top, bottom = (_whole_root(part, degree) for part in (base.numerator, base.denominator))
    return None if top is None or bottom is None else divide(top, bottom)


def _whole_root(number: int, degree: int) -> int | None:
    if degree == 2:
        root = math.isqrt(number)
    elif number.bit_length() < 1000:
        root = round(number ** (1 / degree))
    else:
        return None
    return root if root**degree == number else None


def _sign(x: Scalar) -> int:
    return int(x > 0) - int(x < 0)


def _floor(x: Scalar) -> int:
    if is_exact(x):
        return int(x // 1)
    nearest = reals().nint(x)
    return int(nearest if abs(x - nearest) < reals().eps * 2**20 * abs(x) else reals().floor(x))


def _smooth(slope: Scalar, holds: bool) -> Scalar:
    if not holds:
        raise Undefined("a part of it has a corner or a jump there, so the rules of differentiation do not apply")
    return slope


def _square(x: Scalar) -> Scalar:
    return multiply(x, x)


_COMPOSED: dict[str, Callable[[Scalar], Scalar]] = {
    "sqrt": lambda x: power(x, _HALF),
    "abs": abs,
    "sign": _sign,
    "relu": lambda x: multiply(int(x > 0), x),
    "sigmoid": lambda x: divide(apply("exp", x), add(apply("exp", x), 1)),
    "floor": _floor,
    "ceil": lambda x: -_floor(-x),
    "factorial": lambda x: math.factorial(natural(x)),
    "lg": lambda x: logarithm(x, 10),
    "tan": lambda x: divide(apply("sin", x), apply("cos", x)),
    "cot": lambda x: divide(apply("cos", x), apply("sin", x)),
    "sec": lambda x: divide(1, apply("cos", x)),
    "csc": lambda x: divide(1, apply("sin", x)),
    "coth": lambda x: divide(1, apply("tanh", x)),
    "sech": lambda x: divide(1, apply("cosh", x)),
    "csch": lambda x: divide(1, apply("sinh", x)),
    "arcsec": lambda x: apply("arccos", divide(1, x)),
    "arccsc": lambda x: apply("arcsin", divide(1, x)),
    "arccot": lambda x: apply("arctan", divide(1, x)) if x else reals().pi / 2,
}
_EXACT_VALUES = {
    **{(name, 0): 0 for name in ("sin", "sinh", "tanh", "arcsin", "arctan", "arsinh", "artanh")},
    **{(name, 0): 1 for name in ("cos", "cosh", "exp")},
    **{(name, 1): 0 for name in ("ln", "arccos", "arcosh")},
}
_DOMAINS: dict[str, tuple[Callable[[Scalar], bool], str]] = {
    "ln": (lambda x: x > 0, "a number above 0"),
    "arcsin": (lambda x: abs(x) <= 1, "a number from −1 to 1"),
    "arccos": (lambda x: abs(x) <= 1, "a number from −1 to 1"),
    **dict.fromkeys(["arcsec", "arccsc"], (lambda x: abs(x) >= 1, "a number that is not between −1 and 1")),
    "arcosh": (lambda x: x >= 1, "a number from 1 up"),
    "artanh": (lambda x: abs(x) < 1, "a number between −1 and 1"),
}
_MPMATH = {
    "arcsin": "asin",
    "arccos": "acos",
    "arctan": "atan",
    "arsinh": "asinh",
    "arcosh": "acosh",
    "artanh": "atanh",
}
# Each slope is given the argument and the function's value there.
_SLOPES: dict[str, Callable[[Scalar, Scalar], Scalar]] = {
    "exp": lambda x, y: y,
    "ln": lambda x, y: divide(1, x),
    "lg": lambda x, y: divide(1, multiply(x, apply("ln", 10))),
    "sqrt": lambda x, y: divide(_HALF, y),
    "abs": lambda x, y: _smooth(_sign(plain(x)), bool(plain(x))),
    "sign": lambda x, y: _smooth(0, bool(plain(x))),
    "relu": lambda x, y: _smooth(int(plain(x) > 0), bool(plain(x))),
    "sigmoid": lambda x, y: multiply(y, apply("sigmoid", negate(x))),
    "sin": lambda x, y: apply("cos", x),
    "cos": lambda x, y: negate(apply("sin", x)),
    "tan": lambda x, y: add(1, _square(y)),
    "cot": lambda x, y: subtract(-1, _square(y)),
    "sec": lambda x, y: multiply(y, apply("tan", x)),
    "csc": lambda x, y: negate(multiply(y, apply("cot", x))),
    "sinh": lambda x, y: apply("cosh", x),
    "cosh": lambda x, y: apply("sinh", x),
    "tanh": lambda x, y: power(apply("cosh", x), -2),
    "coth": lambda x, y: negate(power(apply("sinh", x), -2)),
    "sech": lambda x, y: negate(multiply(y, apply("tanh", x))),
    "csch": lambda x, y: negate(multiply(y, apply("coth", x))),
    "arcsec": lambda x, y: power(multiply(_square(x), subtract(_square(x), 1)), -_HALF),
    "arccsc": lambda x, y: negate(power(multiply(_square(x), subtract(_square(x), 1)), -_HALF)),
    "arcsin": lambda x, y: power(subtract(1, _square(x)), -_HALF),
    "arccos": lambda x, y: negate(power(subtract(1, _square(x)), -_HALF)),
    "arctan": lambda x, y: divide(1, add(1, _square(x))),
    "arccot": lambda x, y: divide(-1, add(1, _square(x))),
    "arsinh": lambda x, y: power(add(_square(x), 1), -_HALF),
    "arcosh": lambda x, y: power(subtract(_square(x), 1), -_HALF),
    "artanh": lambda x, y: divide(1, subtract(1, _square(x))),
}
