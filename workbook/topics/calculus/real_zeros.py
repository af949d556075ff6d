"""Finds every real zero of a formula exactly, or says that it cannot.

SymPy's general solvers can miss roots or run for minutes, so only steps that lose no root are taken here. They may
add places outside the formula's domain, which the caller drops.
"""

from math import lcm
from typing import Any

import sympy

from workbook import limits


class Unsolved(Exception):
    """There is no exact and complete list of the zeros."""


def real_zeros(expr: Any, x: Any) -> list[Any]:
    if any(
        abs(power.args[0].as_coeff_Mul()[0].p) > limits.DEGREE_BY_HAND for power in expr.atoms(sympy.exp) if _sums(expr)
    ):
        raise Unsolved
    factors = sympy.Mul.make_args(sympy.factor(sympy.together(expr).as_numer_denom()[0]))
    return [zero for factor in factors if factor.has(x) for zero in _of_factor(factor, x)]


def _sums(expr: Any) -> bool:
    """Whether unlike exponentials meet, so that factorising treats e¹⁰⁰ˣ as a power of degree 100."""
    return len(expr.atoms(sympy.exp)) > 1 or (expr.is_Add and not all(term.has(sympy.exp) for term in expr.args))


def _of_factor(factor: Any, x: Any) -> list[Any]:
    base, exponent = factor.as_base_exp()
    if exponent.has(x) or exponent.is_negative:
        return []
    if exponent != 1:
        return real_zeros(base, x)
    if factor.is_polynomial(x):
        return _of_polynomial(sympy.Poly(factor, x))
    t = sympy.Dummy(real=True)
    # `atoms` gives a set, whose order changes from run to run. Sorted, an outer logarithm comes before one inside it.
    atoms = sorted(factor.atoms(sympy.exp, sympy.log, sympy.Pow), key=lambda atom: (-atom.count_ops(), str(atom)))
    inner = [atom for atom in atoms if _is_transcendental(atom, x)]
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
