"""Writes SymPy's formulas in a teacher's order and form: 3x² − 2x + 1, 7ˣ ln 7, 1/(2√x)."""

import re
from fractions import Fraction
from functools import lru_cache
from typing import Any

import sympy

from workbook.errors import InputError
from workbook.frozen import Frozen
from workbook.maths.domain import natural_order
from workbook.maths.expr import ONE, PI, Call, E, Expr, Name, Neg, Power, Quotient, Sum, call, product_of
from workbook.maths.notation.formula import read_formula
from workbook.maths.notation.vocabulary import GREEK, LOGARITHMS
from workbook.maths.rounding import write_exact, write_fraction
from workbook.maths.symbolic.sympy_input import SYMPY_FUNCTIONS, Held, Written

_SPELLINGS = {function: name for name, function in SYMPY_FUNCTIONS.items()}
_FUNCTION_ORDER = ("sin", "cos", "sec", "csc", "tan", "cot", "sinh", "cosh", "sech", "csch")


class Writer(Frozen):
    decimals: bool

    def write(self, expr: Any) -> Expr:
        if expr.is_Rational:
            return (write_exact if self.decimals else write_fraction)(Fraction(expr.p, expr.q))
        if expr.is_Symbol:
            return _name(expr.name)
        if expr is sympy.E or expr is sympy.pi:
            return E if expr is sympy.E else PI
        if expr.is_Add:
            return self._sum(expr)
        if expr.is_Mul or expr.is_Pow or isinstance(expr, sympy.exp):
            return self._term(expr)
        if isinstance(expr, Held):
            return self.write(expr.args[0])
        if spelling := _spelling(expr):
            return Call(spelling, tuple(map(self.write, expr.args)))
        if expr in (sympy.zoo, sympy.nan):
            raise InputError(
                "the working divides by 0. Check the formula's denominators and the bases of its logarithms."
            )
        raise InputError(f"the working leads to {str(expr)[:80]}, which is not a real elementary formula.")

    def _sum(self, expr: Any) -> Expr:
        terms = [self.write(term) for term in sorted(expr.args, key=_term_order)]
        if len(terms) == 2 and isinstance(terms[0], Neg) and not isinstance(terms[1], Neg):
            terms.reverse()
        return Sum(tuple(terms))

    def _term(self, expr: Any) -> Expr:
        number, powers = _powers(expr)
        above: list[Expr] = []
        below: list[Expr] = []
        for base, exponent in sorted(powers.items(), key=lambda pair: _factor_order(*pair)):
            if exponent.is_Rational and exponent < 0:
                below.append(self._power(base, -exponent))
            elif exponent != 0:
                above.append(self._power(base, exponent))
        size = self.write(abs(number))
        top, bottom = size.children if isinstance(size, Quotient) else (size, ONE)
        term = _product(top, above)
        if below or bottom != ONE:
            term = Quotient(term, _product(bottom, below))
        return Neg(term) if number < 0 else term

    def _power(self, base: Any, exponent: Any) -> Expr:
        if exponent == 1:
            return self.write(base)
        if exponent == sympy.S.Half:
            return call("sqrt", self.write(base))
        return Power(self.write(base), self.write(exponent))


def _product(number: Expr, factors: list[Expr]) -> Expr:
    return product_of(factors if number == ONE else [number, *factors])


def _powers(term: Any) -> tuple[Any, dict[Any, Any]]:
    """Returns the coefficient, and each base with its whole exponent: SymPy leaves xⁿ/x as two factors."""
    number, powers = sympy.S.One, dict[Any, Any]()
    for factor in sympy.Mul.make_args(term):
        if factor.is_Rational:
            number *= factor
        else:
            base, exponent = factor.args if factor.is_Pow else factor.as_base_exp()
            powers[base] = powers.get(base, 0) + exponent
    return number, powers


@lru_cache(maxsize=1024)
def _name(text: str) -> Name:
    words = frozenset(word for word in re.findall(r"(?<![\\A-Za-z])[A-Za-z]{2,}", text)[:1] if word not in GREEK)
    tree = read_formula(text, words)
    return tree if isinstance(tree, Name) else Name(text)


def _spelling(expr: Any) -> str:
    return expr.spelling if isinstance(expr, Written) else _SPELLINGS.get(type(expr), "")


def _factor_order(base: Any, exponent: Any) -> tuple[Any, ...]:
    """Roots of numbers and π come first, then letters, brackets, roots, exponentials, functions and logarithms."""
    if (spelling := _spelling(base)) == "abs":
        return 3, 1, _tie_break(base)
    if spelling:
        place = _FUNCTION_ORDER.index(spelling) if spelling in _FUNCTION_ORDER else len(_FUNCTION_ORDER)
        return 6 + (spelling in LOGARITHMS), place, _tie_break(base)
    if base.is_Symbol:
        # n(n − 1)xⁿ⁻², but xˣ(ln x + 1).
        return 2 if exponent.is_Rational or exponent.has(base) else 5, 0, natural_order(base.name)
    if not exponent.is_Rational:
        return 5, 1, _tie_break(base)
    if base.is_Atom:
        return int(not base.is_Rational), 0, _tie_break(base)
    return 3 if exponent.is_Integer else 4, 0, _tie_break(base)


def _term_order(term: Any) -> tuple[Any, ...]:
    """Higher powers come first, then earlier letters, and a constant after its equals."""
    powers = _powers(term)[1]
    letters = sorted(
        (natural_order(base.name), -exponent) for base, exponent in powers.items() if _is_monomial(base, exponent)
    )
    degree = sum(exponent * _degree(base) for base, exponent in powers.items() if exponent.is_Rational)
    return -degree, term.is_Rational, not letters, letters, term.as_coeff_Mul()[0].is_negative, _tie_break(term)


def _is_monomial(base: Any, exponent: Any) -> bool:
    return bool(base.is_Symbol and exponent.is_Rational)


def _degree(expr: Any) -> Any:
    if expr.is_Add or isinstance(expr, Held):
        return max(map(_degree, expr.args))
    if expr.is_Mul:
        return sum(map(_degree, expr.args))
    return _degree(expr.base) * expr.exp if expr.is_Pow and expr.exp.is_Rational else int(expr.is_Symbol)


@lru_cache(maxsize=8192)
def _tie_break(expr: Any) -> tuple[int, str]:
    """Puts the shorter first, in an order that is the same in every run."""
    text = f"{type(expr).__name__}({','.join(_tie_break(arg)[1] for arg in expr.args)})" if expr.args else str(expr)
    return text.count("("), text
