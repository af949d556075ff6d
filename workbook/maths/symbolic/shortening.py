"""The few simplifications that a teacher makes at the end. Unlike SymPy's `simplify`, each is sure to be quick."""

from collections.abc import Iterator
from functools import lru_cache
from itertools import product as combinations
from math import prod
from typing import Any

import sympy

from workbook.maths.symbolic.sympy_input import Held, Written, product, raised, written

_MOST_TERMS = 40
_HIGHEST_POWER = 3
# Each function's square is a + b × the square of another.
_SQUARES = {"sin": (1, -1, "cos"), "cos": (1, -1, "sin"), "sinh": (-1, 1, "cosh"), "cosh": (1, 1, "sinh")}


def shortened(expr: Any) -> Any:
    return _shortened(plain_powers(expr))


def plain_powers(expr: Any) -> Any:
    """Opens the brackets and bars that real numbers have no need of: |u|² is u², and |u|/u² is 1/|u|."""
    if not expr.has(Held, written("abs")):
        return expr
    base, power = base_and_power(expr)
    if isinstance(base, Held):
        inner, inner_power = base_and_power(held := plain_powers(base.args[0]))
        # An odd power or root keeps the sign, so a power of it is a power of its base.
        if held.is_Pow and inner.is_Symbol and inner_power.p % 2:
            return inner ** (inner_power * power)
        # So is an odd root of any whole power, since the root of a negative number is then the real one.
        if held.is_Pow and inner_power.is_Integer and power.q % 2 and not power.is_Integer:
            return raised(inner, inner_power * power)
        return raised(held, power)
    if isinstance(base, written("abs")):
        number, rest = (inside := plain_powers(base.args[0])).as_coeff_Mul()
        if power % 2 == 0 or is_never_negative(inside):
            return raised(inside, power)
        if abs(number) != 1 and abs(power) == 1 and not rest.is_number:
            return abs(number) ** power * written("abs")(rest) ** power
    if expr.is_Pow and isinstance(expr.base, Held):
        return Held(plain_powers(expr.base.args[0])) ** plain_powers(expr.exp)
    parts = list(map(plain_powers, expr.args))
    if not expr.is_Mul:
        return expr.func(*parts)
    powers = dict(map(base_and_power, sympy.Mul.make_args(expr := product(parts))))
    for base, power in powers.items():
        if isinstance(base, written("abs")) and powers.get(base.args[0], 0) * (side := sympy.sign(power)) <= -2:
            expr = product([expr, base ** (-2 * side), base.args[0] ** (2 * side)])
    return expr


def is_never_negative(expr: Any) -> bool:
    """Whether it is plainly so: a sum of products of positive numbers, even powers and exponentials."""
    factors = (factor for term in sympy.Add.make_args(expr) for factor in sympy.Mul.make_args(term))
    return all(
        factor > 0 if factor.is_Rational else isinstance(factor, sympy.exp) or base_and_power(factor)[1] % 2 == 0
        for factor in factors
    )


def _shortened(expr: Any) -> Any:
    if expr.is_Add:
        return collected(sympy.Add(*map(_shortened, expr.args)))
    if not expr.is_Mul:
        return expr
    if any(factor.is_Pow and factor.exp.is_Rational and factor.exp < 0 for factor in expr.args):
        # In a fraction, the numerator loses its own fractions, and what its terms share may cancel.
        return product([part for factor in expr.args for part in _in_factors(factor)])
    return collected(product([collected(factor) if factor.is_Add else factor for factor in expr.args]))


def _in_factors(expr: Any) -> list[Any]:
    """A power of a bracket that the terms share is taken out first, since multiplying out would hide it."""
    if not expr.is_Add:
        return [expr]
    parts = factored(expr)
    shared = (base_and_power(factor) for part in parts[1:2] for factor in sympy.Mul.make_args(part))
    return parts if any(base.is_Add and power > 1 for base, power in shared) else factored(collected(expr))


def collected(expr: Any) -> Any:
    """Multiplies out, where that makes the formula no longer."""
    terms = multiplied_out(expr)
    return expr if terms is None else min(sympy.Add(*terms), expr, key=size)


def by_identity(expr: Any, *, over_a_bar: bool = False) -> Any:
    """Uses sin² + cos² = 1 or cosh² − sinh² = 1 in a sum, or in a product's sums, where that is shorter."""
    if expr.is_Mul:
        over_a_bar = any(base_and_power(factor)[1] < 0 for factor in expr.args)
        return product([by_identity(factor, over_a_bar=over_a_bar) for factor in expr.args])
    # Trading cos² − sin² for 2cos² − 1 gains nothing, unless something may then cancel.
    return min([expr, *traded(expr, only_fewer=not over_a_bar)], key=lambda form: (size(form), form.is_Add))


def traded(expr: Any, *, only_fewer: bool = False) -> Iterator[Any]:
    """Yields a sum with each of its squares in turn traded for the other one. `only_fewer` counts the terms."""
    if not expr.is_Add or (terms := multiplied_out(expr)) is None:
        return
    opened = sympy.Add(*terms)
    for square in sorted(opened.atoms(sympy.Pow), key=sympy.default_sort_key):
        if square.exp == 2 and isinstance(square.base, Written) and square.base.spelling in _SQUARES:
            number, sign, name = _SQUARES[square.base.spelling]
            other = number + sign * written(name)(*square.base.args) ** 2
            form = sympy.Add(*multiplied_out(opened.xreplace({square: other})) or [opened])
            if not only_fewer or len(sympy.Add.make_args(form)) < len(sympy.Add.make_args(opened)):
                yield form


def multiplied_out(expr: Any) -> list[Any] | None:
    """Returns the terms, or None when there would be too many."""
    if expr.is_Pow and expr.base.is_Add and expr.exp.is_Integer and 1 < expr.exp <= _HIGHEST_POWER:
        parts = [expr.base] * int(expr.exp)
    elif expr.is_Add or expr.is_Mul:
        parts = expr.args
    else:
        return [expr]
    opened = [terms for part in parts if (terms := multiplied_out(part)) is not None]
    if len(opened) < len(parts):
        return None
    if expr.is_Add:
        return [term for terms in opened for term in terms]
    count = prod(map(len, opened))
    if count == 1:
        return [expr]
    return [sympy.Mul(*factors) for factors in combinations(*opened)] if count <= _MOST_TERMS else None


def factored(expr: Any) -> list[Any]:
    """Splits a sum into what its terms share, denominators included, and the rest."""
    if not expr.is_Add or len(expr.args) > _MOST_TERMS:
        return [expr]
    tables = [dict(map(base_and_power, sympy.Mul.make_args(term.as_coeff_Mul()[1]))) for term in expr.args]
    bases = dict.fromkeys(base for table in tables for base in table if not base.is_Rational)
    shared = sympy.Mul(*(base ** min(table.get(base, 0) for table in tables) for base in bases))
    rest = expr if shared == 1 else collected(sympy.Add(*(product([term, 1 / shared]) for term in expr.args)))
    number, rest = rest.primitive()
    if rest.is_Add and all(term.as_coeff_Mul()[0] < 0 for term in rest.args):
        number, rest = -number, -rest
    return [number, shared, rest]


def base_and_power(factor: Any) -> tuple[Any, Any]:
    is_power = (factor.is_Pow or isinstance(factor, sympy.exp)) and factor.exp.is_Rational
    return (factor.base, factor.exp) if is_power else (factor, sympy.S.One)


@lru_cache(maxsize=8192)
def size(expr: Any) -> int:
    return int(expr is not sympy.S.NegativeOne) + sum(map(size, expr.args))
