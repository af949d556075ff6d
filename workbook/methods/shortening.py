"""The few simplifications that a teacher makes at the end. Unlike SymPy's `simplify`, each is sure to be quick."""

from functools import lru_cache
from itertools import product as combinations
from math import prod
from typing import Any

import sympy

from workbook.methods.sympy_input import product, written

_MOST_TERMS = 40
_HIGHEST_POWER = 3


def shortened(expr: Any) -> Any:
    if expr.is_Add:
        return _collected(sympy.Add(*map(shortened, expr.args)))
    if not expr.is_Mul:
        return expr
    factors = [_collected(factor) if factor.is_Add else factor for factor in expr.args]
    if any(factor.is_Pow and factor.exp.is_Rational and factor.exp < 0 for factor in factors):
        # In a fraction, the numerator loses its own fractions, and what its terms share may cancel.
        return product([part for factor in factors for part in _factored(factor)])
    return _collected(product(factors))


def _collected(expr: Any) -> Any:
    """Multiplies out, and uses sin² + cos² = 1, where that makes the formula no longer."""
    terms = _multiplied_out(expr)
    if terms is None:
        return expr
    opened = sympy.Add(*terms)
    forms = [opened, expr]
    for square in sorted(opened.atoms(sympy.Pow), key=_size):
        if square.exp == 2 and isinstance(square.base, written("sin")):
            other = written("cos")(*square.base.args) ** 2
            if opened.has(other) and (terms := _multiplied_out(opened.xreplace({square: 1 - other}))):
                forms.append(sympy.Add(*terms))
    return min(forms, key=_size)


def _multiplied_out(expr: Any) -> list[Any] | None:
    """Returns the terms, or None when there would be too many."""
    if expr.is_Pow and expr.base.is_Add and expr.exp.is_Integer and 1 < expr.exp <= _HIGHEST_POWER:
        parts = [expr.base] * int(expr.exp)
    elif expr.is_Add or expr.is_Mul:
        parts = expr.args
    else:
        return [expr]
    opened = [terms for part in parts if (terms := _multiplied_out(part)) is not None]
    if len(opened) < len(parts):
        return None
    if expr.is_Add:
        return [term for terms in opened for term in terms]
    count = prod(map(len, opened))
    if count == 1:
        return [expr]
    return [sympy.Mul(*factors) for factors in combinations(*opened)] if count <= _MOST_TERMS else None


def _factored(expr: Any) -> list[Any]:
    """Splits a sum into what its terms share, denominators included, and the rest."""
    if not expr.is_Add or len(expr.args) > _MOST_TERMS:
        return [expr]
    tables = [dict(map(_base_and_power, sympy.Mul.make_args(term.as_coeff_Mul()[1]))) for term in expr.args]
    bases = dict.fromkeys(base for table in tables for base in table if not base.is_Rational)
    shared = sympy.Mul(*(base ** min(table.get(base, 0) for table in tables) for base in bases))
    rest = expr if shared == 1 else _collected(sympy.Add(*(product([term, 1 / shared]) for term in expr.args)))
    number, rest = rest.primitive()
    if rest.is_Add and all(term.as_coeff_Mul()[0] < 0 for term in rest.args):
        number, rest = -number, -rest
    return [number, shared, rest]


def _base_and_power(factor: Any) -> tuple[Any, Any]:
    return (factor.base, factor.exp) if factor.is_Pow and factor.exp.is_Rational else (factor, 1)


@lru_cache(maxsize=8192)
def _size(expr: Any) -> int:
    return int(expr is not sympy.S.NegativeOne) + sum(map(_size, expr.args))
