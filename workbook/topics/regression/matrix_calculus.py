"""Has SymPy do the algebra of a linear model's loss. Formulas go in and come out as trees.

Importing this module loads SymPy.
"""

from collections.abc import Iterable
from functools import cache, lru_cache, reduce
from operator import add, mul
from typing import Any

import sympy as sp

from workbook.maths.expr import (
    TRANSPOSE,
    Expr,
    Group,
    Name,
    Neg,
    Number,
    Power,
    Product,
    Quotient,
    Sum,
    as_expr,
    product_of,
    total,
    transpose,
)
from workbook.maths.failures import Undecidable
from workbook.topics.regression.derivation_letters import FEATURE, LAMBDA, SAMPLE, TARGET, D, M, N, R, X, Y
from workbook.topics.regression.loss_forms import Loss

Symbolic = Any
# A student's formula is multiplied out, and that takes too long for a larger one.
_MOST_NODES = 60
# SymPy is slow, and every variant takes the same steps.
_remembered = lru_cache(maxsize=256)

_m, _n, _penalty = sp.symbols("m n lambda", positive=True)
_theta, _x = (sp.MatrixSymbol(letter, _n + 1, 1) for letter in ("theta", "x"))
_y, _target, _d = sp.MatrixSymbol("y", _m, 1), sp.MatrixSymbol("target", 1, 1), sp.MatrixSymbol("D", _n + 1, _n + 1)
_design = sp.MatrixSymbol("X", _m, _n + 1)
_r, _feature = sp.symbols("r feature")
_NAMES = {
    _m: M,
    _n: N,
    _penalty: LAMBDA,
    _design: X,
    _y: Y,
    _d: D,
    _x: SAMPLE,
    _target: TARGET,
    _r: R,
    _feature: FEATURE,
}
# As a teacher writes a sum, a term that has one of these goes later, in this order.
_LAST = (_y, _d)


class Algebra:
    """The steps of a derivation, for one letter for the weights and one form of the loss.

    Each step works on any formula, and raises Undecidable for one to which it does not apply.
    """

    def __init__(self, weights: Name, form: Loss) -> None:
        self.form = form
        self._names = _NAMES | {_theta: weights}
        self._symbols = {name: symbol for symbol, name in self._names.items()}
        self._scale = sp.Rational(form.factor, 2) / (_m if form.averaged else 1)

    def scaled(self, tree: Expr, times: Symbolic = 1) -> Expr:
        """Puts the loss's factor, such as 1/(2m), in front."""
        return tree if (factor := times * self._scale) == 1 else self._write(factor) * tree

    @_remembered
    def shape(self, tree: Expr) -> tuple[Expr, ...]:
        return tuple(self._write(sp.sympify(size)) for size in self._read(tree).shape)

    @_remembered
    def expanded(self, loss: Expr) -> Expr:
        return self.scaled(self._write(self._unscaled(loss)))

    @_remembered
    def collected(self, loss: Expr) -> Expr:
        """A term is 1 × 1, so it equals its transpose: each is turned to open with θᵀ where it can."""
        terms = self._unscaled(loss).args
        turned = (term.T if term.has(_theta) and _factors(term)[0] != _theta.T else term for term in terms)
        return self.scaled(self._write(sp.MatAdd(*turned).doit()))

    @_remembered
    def term_gradients(self, loss: Expr) -> list[tuple[Expr, Expr]]:
        """Returns each term that has θ, without its coefficient, and its gradient."""
        terms = (sp.MatMul(*_factors(term)) for term in _in_order(self._unscaled(loss).args) if term.has(_theta))
        return [(self._write(term), self._write(_gradient(term))) for term in terms]

    @_remembered
    def gradient(self, loss: Expr) -> tuple[Expr, Expr]:
        """Returns the gradient term by term, and then with any common 2 taken out."""
        summed = _gradient(self._unscaled(loss))
        common = sp.gcd([term.as_coeff_matrices()[0] for term in summed.args])
        return self.scaled(self._write(summed)), self.scaled(self._write((summed / common).expand()), common)

    @_remembered
    def equation(self, gradient: Expr) -> tuple[Expr, Expr]:
        """Returns A and b, where the gradient is 0 when Aθ = b."""
        formula = self._unscaled(gradient)
        terms = _in_order(formula.args) if isinstance(formula, sp.MatAdd) else []
        left, right = ([term for term in terms if term.has(_theta) == side] for side in (True, False))
        factors = [_factors(term) for term in left]
        if not (left and right) or any(
            len(one) < 2 or one[-1] != _theta or sp.MatMul(*one[:-1]).has(_theta) for one in factors
        ):
            raise Undecidable("it is not a matrix times the weights, plus a column")
        first, _ = left[0].as_coeff_matrices()
        square = sp.MatAdd(
            *(
                term.as_coeff_matrices()[0] / first * sp.MatMul(*one[:-1])
                for term, one in zip(left, factors, strict=True)
            )
        )
        return self._write(square.doit()), self._write((-sp.MatAdd(*right) / first).doit().expand())

    @_remembered
    def solution(self, square: Expr, column: Expr) -> Expr:
        return self._write(
            sp.MatMul(sp.Inverse(self._read(square)), self._read(column)).doit(deep=False, inv_expand=False)
        )

    @_remembered
    def slope(self, tree: Expr) -> Expr:
        """Differentiates a formula in r."""
        return self._write(self._read(tree).diff(_r))

    @_remembered
    def residual_partial(self) -> Expr:
        """Differentiates θ₀x₀ + … + θₙxₙ by one weight."""
        i, k, n = sp.symbols("i k n", integer=True, positive=True)
        thetas, xs = sp.IndexedBase("theta"), sp.IndexedBase("x")
        # SymPy answers by cases, and the first is the one in which θ_k is among the weights.
        by_cases = sp.Sum(thetas[i] * xs[i], (i, 0, n)).diff(thetas[k]).doit()
        return self._write(by_cases.args[0].expr.xreplace({xs[k]: _feature}))

    def _unscaled(self, tree: Expr) -> Symbolic:
        nodes = list(tree.walk())
        if len(nodes) > _MOST_NODES or any(isinstance(node, Power) and node.exponent != TRANSPOSE for node in nodes):
            raise Undecidable("it is too long to multiply out")
        try:
            return sp.MatMul(1 / self._scale, self._read(tree)).doit().expand()
        except (TypeError, ValueError, NotImplementedError):
            raise Undecidable("its shapes do not fit") from None

    def _read(self, tree: Expr) -> Symbolic:
        match tree:
            case Name() if tree in self._symbols:
                return self._symbols[tree]
            case Number():
                return sp.Rational(tree.value)
            case Group():
                return self._read(tree.inner)
            case Neg():
                return -self._read(tree.inner)
            case Sum() | Product():
                return reduce(add if isinstance(tree, Sum) else mul, map(self._read, tree.children))
            case Quotient() if (bottom := self._read(tree.bottom)).is_positive:
                return self._read(tree.top) / bottom
            case Power(base, exponent) if exponent == TRANSPOSE:
                return sp.transpose(self._read(base))
            case Power(base, exponent) if exponent in (as_expr(2), as_expr(-1)):
                return self._read(base) ** self._read(exponent)
        raise Undecidable("it is not matrix algebra in the question's letters")

    def _write(self, formula: Symbolic) -> Expr:
        if formula in self._names:
            return self._names[formula]
        match formula:
            case sp.Integer():
                return as_expr(int(formula))
            case sp.Transpose():
                return transpose(self._write(formula.arg))
            case sp.MatPow():
                return self._write(formula.base) ** self._write(formula.exp)
            case sp.MatMul():
                return self._product(*formula.as_coeff_matrices())
            case sp.Add():
                return total([self._write(term) for term in _in_order(formula.args)])
            case sp.Pow() if formula.exp > 0:
                return self._write(formula.base) ** self._write(formula.exp)
        top, bottom = sp.fraction(formula)
        if bottom == 1:
            return Product(tuple(map(self._write, formula.args)))
        number, rest = top.as_coeff_Mul()
        fraction = self._write(number) / self._write(bottom)
        return fraction if rest == 1 else fraction * self._write(rest)

    def _product(self, coefficient: Symbolic, matrices: list[Symbolic]) -> Expr:
        if coefficient.could_extract_minus_sign():
            return -self._product(-coefficient, matrices)
        return product_of([self._write(one) for one in (*sp.Mul.make_args(coefficient), *matrices) if one != 1])


@cache
def algebra_for(weights: Name, form: Loss) -> Algebra:
    return Algebra(weights, form)


def _gradient(formula: Symbolic) -> Symbolic:
    return formula.diff(_theta).xreplace({_d.T: _d}).doit().expand()


def _factors(term: Symbolic) -> list[Symbolic]:
    """Returns the matrices of a product, without its coefficient."""
    return list(term.as_coeff_matrices()[1])


def _in_order(terms: Iterable[Symbolic]) -> list[Symbolic]:
    return sorted(terms, key=lambda term: (term.is_number, *map(term.count, reversed(_LAST)), str(term)))
