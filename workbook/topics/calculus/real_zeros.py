"""Finds every real zero of a formula exactly, or says that it cannot.

SymPy's general solvers can miss roots or run for minutes, so only steps that lose no root are taken here. They may
add places outside the formula's domain, which the caller drops.
"""

from collections.abc import Sequence
from math import lcm
from operator import mul
from typing import Any

import sympy

from workbook import limits

_MOST_BARS, _MOST_TURNS = 3, 4
_RATIOS = {
    sympy.tan: lambda u: sympy.sin(u) / sympy.cos(u),
    sympy.cot: lambda u: sympy.cos(u) / sympy.sin(u),
    sympy.sec: lambda u: 1 / sympy.cos(u),
    sympy.csc: lambda u: 1 / sympy.sin(u),
}


class Unsolved(Exception):
    """There is no exact and complete list of the zeros."""


def real_zeros(expr: Any, x: Any, ends: Sequence[Any] = ()) -> list[Any]:
    """Those of a trigonometric factor are found only between the `ends`."""
    if bars := sorted((atom for atom in expr.atoms(sympy.Abs) if atom.has(x)), key=str):
        u = bars[0].args[0]
        sides = {sign: expr.xreplace({bars[0]: sign * u}) for sign in (1, -1)}
        if len(bars) > _MOST_BARS or any(sympy.cancel(side) == 0 for side in sides.values()):
            raise Unsolved
        return [z for sign, side in sides.items() for z in real_zeros(side, x, ends) if sign * u.subs(x, z) >= 0]
    for function, ratio in _RATIOS.items():
        expr = expr.replace(function, ratio)
    if any(
        abs(power.args[0].as_coeff_Mul()[0].p) > limits.DEGREE_BY_HAND for power in expr.atoms(sympy.exp) if _sums(expr)
    ):
        raise Unsolved
    factors = sympy.Mul.make_args(sympy.factor(sympy.together(expr).as_numer_denom()[0]))
    return [zero for factor in factors if factor.has(x) for zero in _of_factor(factor, x, ends)]


def _sums(expr: Any) -> bool:
    """Whether unlike exponentials meet, so that factorising treats e¹⁰⁰ˣ as a power of degree 100."""
    return len(expr.atoms(sympy.exp)) > 1 or (expr.is_Add and not all(term.has(sympy.exp) for term in expr.args))


def _of_factor(factor: Any, x: Any, ends: Sequence[Any]) -> list[Any]:
    base, exponent = factor.as_base_exp()
    if exponent.has(x) or exponent.is_negative:
        return []
    if exponent != 1:
        return real_zeros(base, x, ends)
    if waves := [atom for atom in factor.atoms(sympy.sin, sympy.cos) if atom.has(x)]:
        return _of_waves(factor, {wave.args[0] for wave in waves}, x, ends)
    if factor.is_polynomial(x):
        return _of_polynomial(sympy.Poly(factor, x))
    t = sympy.Dummy(real=True)
    # `atoms` gives a set, whose order changes from run to run. Sorted, an outer logarithm comes before one inside it.
    atoms = sorted(factor.atoms(sympy.exp, sympy.log, sympy.Pow), key=lambda atom: (-atom.count_ops(), str(atom)))
    inner = [atom for atom in atoms if _is_transcendental(atom, x)]
    if len(inner) > 1 and all(isinstance(atom, sympy.log) for atom in inner):
        # A sum of logarithms is the logarithm of a product.
        weights = [factor.coeff(atom) for atom in inner]
        rest = sympy.expand(factor - sum(map(mul, weights, inner)))
        if not rest.has(x) and all(k.is_Integer and abs(k) <= limits.DEGREE_BY_HAND for k in weights):
            product = sympy.Mul(*(atom.args[0] ** k for atom, k in zip(inner, weights, strict=True)))
            return real_zeros(product - sympy.exp(-rest), x)
    if inner and all(isinstance(atom, sympy.log) for atom in inner):
        values = _in_terms_of(factor.xreplace({inner[0]: t}), t, x)
        return [zero for value in values for zero in real_zeros(inner[0].args[0] - sympy.exp(value), x)]
    if inner and all(isinstance(atom, sympy.exp) for atom in inner):
        u = sympy.gcd_list([atom.args[0] for atom in inner])
        powers = {atom: sympy.cancel(atom.args[0] / u) for atom in inner}
        if all(power.is_Integer and abs(power) <= limits.DEGREE_BY_HAND for power in powers.values()):
            values = _in_terms_of(factor.xreplace({atom: t**power for atom, power in powers.items()}), t, x)
            return [zero for value in values if value > 0 for zero in real_zeros(u - sympy.log(value), x)]
    if inner and all(atom.is_Pow and atom.exp.is_Rational and atom.base == inner[0].base for atom in inner):
        u, degree = inner[0].base, lcm(*(atom.exp.q for atom in inner))
        replaced = factor.xreplace({atom: t ** (atom.exp * degree) for atom in inner})
        if not (slope := u.diff(x)).has(x):
            replaced = replaced.xreplace({x: (t**degree - u.subs(x, 0)) / slope})
        values = [value for value in _in_terms_of(replaced, t, x) if degree % 2 or value >= 0]
        return [zero for value in values for zero in real_zeros(u - value**degree, x)]
    raise Unsolved


def _of_waves(factor: Any, angles: set[Any], x: Any, ends: Sequence[Any]) -> list[Any]:
    """Solves a polynomial in the sine and cosine of one angle, which is linear in x."""
    (s, c), t = sympy.symbols("s c", cls=sympy.Dummy, real=True), sympy.Dummy(real=True)
    u = next(iter(angles)) if len(angles) == 1 else sympy.gcd_list(sorted(angles, key=str))
    multiples = {angle: sympy.cancel(angle / u) for angle in angles}
    rate = u.diff(x)
    if not (ends and rate and rate.is_number and all(k.is_Integer and abs(k) <= 4 for k in multiples.values())):
        raise Unsolved
    waves = {wave(angle): wave(k * t) for angle, k in multiples.items() for wave in (sympy.sin, sympy.cos)}
    form = sympy.expand_trig(factor.xreplace(waves)).xreplace({sympy.sin(t): s, sympy.cos(t): c})
    if form.has(x) or not form.is_polynomial(s, c) or (alone := sympy.resultant(form, s**2 + c**2 - 1, s)) == 0:
        raise Unsolved
    low, high = sorted(u.subs(x, end) / (2 * sympy.pi) for end in ends)
    if high - low > _MOST_TURNS:
        raise Unsolved
    zeros = []
    for cosine in (value for value in real_zeros(alone, c) if abs(value) <= 1):
        for sign in (1, -1):
            sine = sign * sympy.sqrtdenest(sympy.sqrt(sympy.expand(1 - cosine**2)))
            if abs(form.subs({s: sine, c: cosine}).n(50)) < 1e-40:
                by_sine = sympy.asin(sine) if cosine >= 0 else sympy.pi - sympy.asin(sine)
                angle = min(sign * sympy.acos(cosine), by_sine, key=sympy.count_ops)
                turns = range(sympy.floor(low) - 1, sympy.ceiling(high) + 2)
                zeros += [sympy.expand((angle + 2 * sympy.pi * turn - u.subs(x, 0)) / rate) for turn in turns]
    return zeros


def _is_transcendental(atom: Any, x: Any) -> bool:
    return bool(atom.has(x) and not (atom.is_Pow and atom.exp.is_Integer))


def _in_terms_of(expr: Any, t: Any, x: Any) -> list[Any]:
    if expr.has(x):
        raise Unsolved
    return real_zeros(expr, t)


def _of_polynomial(polynomial: Any) -> list[Any]:
    is_rational = polynomial.domain.is_ZZ or polynomial.domain.is_QQ
    if polynomial.degree() > 2 and is_rational and not polynomial.count_roots():
        return []
    if polynomial.degree() > 2 and polynomial.length() == 2 and polynomial.TC():
        degree, power = polynomial.degree(), -polynomial.TC() / polynomial.LC()
        root = sympy.root(abs(power), degree)
        return [sympy.sign(power) * root] if degree % 2 else [-root, root] if power > 0 else []
    if polynomial.degree() > 4:
        raise Unsolved
    roots = sympy.roots(polynomial, cubics=False, quartics=False)
    if sum(roots.values()) < polynomial.degree() or any(root.is_real is None for root in roots):
        raise Unsolved
    return [root for root in roots if root.is_real]
