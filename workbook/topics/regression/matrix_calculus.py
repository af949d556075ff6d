"""Has SymPy derive the normal equation and the gradient of the loss, and returns each line as a tree.

Importing this module loads SymPy.
"""

from collections.abc import Mapping
from functools import cache
from typing import Any

import sympy as sp

from workbook.frozen import Frozen
from workbook.maths.expr import Derivative, Expr, Name, Product, Series, Tuple, as_expr, total, transpose
from workbook.topics.regression.loss_forms import Loss

Symbolic = Any
X, Y, D, M, N, J, K, LAMBDA = map(Name, ("X", "y", "D", "m", "n", "j", "k", "lambda"))
SAMPLE, FEATURE, TARGET, RESIDUAL = Name("x", J), Name("x", Tuple((J, K))), Y.at(J), Name("r", J)


class Shape(Frozen):
    of: Expr
    rows: Expr
    columns: Expr


class MatrixDerivation(Frozen):
    """The lines from the loss to its minimum. The normal equation is `coefficients` θ = `moments`."""

    shapes: tuple[Shape, ...]
    loss: Expr
    transposed: Expr
    expanded: Expr
    cross_term: Expr
    cross_term_transposed: Expr
    collected: Expr
    symmetric: tuple[Expr, ...]
    term_gradients: tuple[tuple[Expr, Expr], ...]
    constant_term: Expr
    summed_gradients: Expr
    gradient: Expr
    coefficients: Expr
    moments: Expr
    solution: Shape


class SumDerivation(Frozen):
    """The lines from the loss, as a sum over the samples, to one partial derivative and then the gradient."""

    shapes: tuple[Shape, ...]
    stacked_shapes: tuple[Shape, ...]
    residual: Expr
    loss: Expr
    in_residuals: Expr
    termwise: Expr
    chained: Expr
    residual_partial: Expr
    partial: Expr
    gradient: Expr


@cache
def derive_normal_equation(weights: Name, form: Loss, *, ridge: bool) -> MatrixDerivation:
    m, n, penalty = sp.symbols("m n lambda", positive=True)
    x, y = sp.MatrixSymbol("X", m, n + 1), sp.MatrixSymbol("y", m, 1)
    theta, d = sp.MatrixSymbol("theta", n + 1, 1), sp.MatrixSymbol("D", n + 1, n + 1)
    writer = _Writer({m: M, n: N, penalty: LAMBDA, x: X, theta: weights, y: Y, d: D}, last=(y, d))
    write, residuals, scale = writer.write, x * theta - y, _scale(form, m)
    penalties = [penalty * theta.T * d * theta] * ridge

    def scaled(factor: Symbolic, *terms: Expr) -> Expr:
        return total([*terms]) if factor == 1 else write(factor) * total([*terms])

    expanded = sp.MatAdd((residuals.T * residuals).expand(), *penalties).doit()
    # A term is 1 × 1, so it equals its transpose: each is turned to open with θᵀ where it can.
    turned = {term: term.T for term in expanded.args if term.has(theta) and _factors(term)[0] != theta.T}
    collected = expanded.xreplace(turned).doit()
    terms = [sp.MatMul(*_factors(term)) for term in writer.in_order(collected.args)]
    summed = collected.diff(theta).xreplace({d.T: d}).doit().expand()
    halved = (summed / 2).expand()
    # The gradient is linear in θ: its terms that end in θ go left, and the rest go right.
    coefficients = sp.MatAdd(*(sp.MatMul(*term.args[:-1]) for term in halved.args if term.has(theta))).doit()
    moments = -halved.subs(theta, sp.ZeroMatrix(n + 1, 1)).doit()
    [cross_term] = (sp.MatMul(*_factors(term)) for term in turned)
    return MatrixDerivation(
        shapes=tuple(map(writer.shape, (x, theta, y, *[d] * ridge, residuals, x.T * x, x.T * y))),
        loss=scaled(scale, transpose(write(residuals)) * write(residuals), *map(write, penalties)),
        transposed=scaled(scale, write(residuals.T) * write(residuals), *map(write, penalties)),
        expanded=scaled(scale, write(expanded)),
        cross_term=write(cross_term),
        cross_term_transposed=write(cross_term.T),
        collected=scaled(scale, write(collected)),
        symmetric=tuple(write(sp.MatMul(*term.args[1:-1])) for term in terms if term.args[-1] == theta),
        term_gradients=tuple(
            (write(term), write(term.diff(theta).xreplace({d.T: d}).doit())) for term in terms if term.has(theta)
        ),
        constant_term=total([write(term) for term in terms if not term.has(theta)]),
        summed_gradients=scaled(scale, write(summed)),
        gradient=scaled(2 * scale, write(halved)),
        coefficients=write(coefficients),
        moments=write(moments),
        solution=writer.shape(sp.MatMul(sp.Inverse(coefficients), *_factors(moments))),
    )


@cache
def derive_loss_gradient(weights: Name, form: Loss) -> SumDerivation:
    m, n, i, j, k = sp.symbols("m n i j k", integer=True, positive=True)
    theta, x = sp.MatrixSymbol("theta", n + 1, 1), sp.MatrixSymbol("x", n + 1, 1)
    y, design, weight = sp.MatrixSymbol("y", 1, 1), sp.MatrixSymbol("X", m, n + 1), sp.Symbol("weight")
    r, feature = sp.Function("r")(j, weight), sp.Function("feature")(j)
    names = {m: M, n: N, j: J, r: RESIDUAL, theta: weights, weight: weights.at(K), x: SAMPLE, y: TARGET}
    writer = _Writer(names | {feature: FEATURE, design: X}, last=(y, feature))
    write, residual, samples = writer.write, theta.T * x - y, (j, 1, m)

    squares, scale = sp.Sum(r**2, samples), _scale(form, m)
    loss = scale * squares
    # SymPy answers by cases, and the first is the one in which θ_k is among the weights.
    thetas, xs = sp.IndexedBase("theta"), sp.IndexedBase("x")
    by_cases = sp.Sum(thetas[i] * xs[i], (i, 0, n)).diff(thetas[k]).doit()
    residual_partial = by_cases.args[0].expr.xreplace({xs[k]: feature})
    # `factor_terms` leaves a sum's own constant inside it when there is a fraction in front.
    substituted = squares.diff(weight).xreplace({r.diff(weight): residual_partial})
    partial = write(scale * sp.factor_terms(substituted))
    spelled_out = {RESIDUAL: write(residual)}
    return SumDerivation(
        shapes=tuple(map(writer.shape, (theta, x, theta.T, theta.T * x))),
        stacked_shapes=tuple(map(writer.shape, (design, design * theta))),
        residual=write(residual),
        loss=write(loss).substitute(spelled_out),
        in_residuals=write(loss),
        termwise=write(scale * sp.Sum(sp.Derivative(r**2, weight), samples)),
        chained=write(loss.diff(weight)),
        residual_partial=write(residual_partial),
        partial=partial,
        gradient=partial.substitute(spelled_out | {FEATURE: write(residual.diff(theta))}),
    )


def _scale(form: Loss, samples: Symbolic) -> Symbolic:
    """Returns the factor in front of the sum of squares."""
    return sp.Rational(form.factor, 2) / (samples if form.averaged else 1)


def _factors(term: Symbolic) -> list[Symbolic]:
    """Returns the matrices of a product, without its coefficient."""
    return list(term.as_coeff_matrices()[1])


class _Writer(Frozen):
    """Writes SymPy's matrix algebra in a teacher's order. What holds a symbol of `last` goes later, in that order."""

    names: Mapping[Symbolic, Name]
    last: tuple[Symbolic, ...]

    def write(self, formula: Symbolic) -> Expr:
        if formula in self.names:
            return self.names[formula]
        match formula:
            case sp.Integer():
                return as_expr(int(formula))
            case sp.Transpose():
                return transpose(self.write(formula.arg))
            case sp.MatPow():
                return self.write(formula.base) ** self.write(formula.exp)
            case sp.MatMul():
                return self._product(*formula.as_coeff_matrices())
            case sp.Add():
                return total([self.write(term) for term in self.in_order(formula.args)])
            case sp.Derivative():
                return Derivative(self.write(formula.expr), self.names[formula.variables[0]], partial=True)
            case sp.Sum():
                [(index, first, last)] = formula.limits
                return Series(self.write(formula.function), self.names[index], self.write(first), self.write(last))
            case sp.Pow() if formula.exp > 0:
                return self.write(formula.base) ** self.write(formula.exp)
        top, bottom = sp.fraction(formula)
        if bottom == 1:
            return Product(tuple(map(self.write, sorted(formula.args, key=self._place_in_product))))
        number, rest = top.as_coeff_Mul()
        fraction = self.write(number) / self.write(bottom)
        return fraction if rest == 1 else fraction * self.write(rest)

    def shape(self, formula: Symbolic) -> Shape:
        return Shape(self.write(formula), *(self.write(sp.sympify(size)) for size in formula.shape))

    def in_order(self, terms: tuple[Symbolic, ...]) -> list[Symbolic]:
        def place(term: Symbolic) -> tuple[object, ...]:
            return term.is_number, *(term.count(symbol) for symbol in reversed(self.last)), str(term)

        return sorted(terms, key=place)

    def _place_in_product(self, factor: Symbolic) -> tuple[bool, bool]:
        return not factor.is_number, factor.has(sp.Derivative, *self.last)

    def _product(self, coefficient: Symbolic, matrices: list[Symbolic]) -> Expr:
        if coefficient.could_extract_minus_sign():
            return -self._product(-coefficient, matrices)
        factors = tuple(self.write(factor) for factor in (*sp.Mul.make_args(coefficient), *matrices) if factor != 1)
        return factors[0] if len(factors) == 1 else Product(factors)
