"""Derives the normal equation, its ridge form, or the gradient of the loss as a sum over the samples."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from random import Random
from typing import TYPE_CHECKING

from workbook.expr import Derivative, Dots, Expr, Gradient, Group, Name, Product, Tuple, as_expr, call, total, transpose
from workbook.scope import Near, Shaped, Whole
from workbook.steps import Chain, Link
from workbook.working import readers
from workbook.working.keys import fill, key
from workbook.working.kind import Answers, Kind
from workbook.working.record import Working
from workbook.writeups.weights import weight_name

if TYPE_CHECKING:
    from workbook.methods.matrix_calculus import MatrixDerivation, Shape

_TOPICS = ("normal-equation", "ridge", "loss-gradient")
_TAKEN = ("X", "x", "y", "m", "n", "j", "k", "r", "J", "A", "B", "D", "T", "lambda")
_LOSS, _A, _B = Name("J"), Name("A"), Name("B")
_ZERO, _ONE = as_expr(0), as_expr(1)
# The judge's trial sizes. There are always more samples than weights, so that XᵀX has an inverse.
_SAMPLES, _FEATURES = Whole(4, 5), Whole(1, 2)


@dataclass(frozen=True, kw_only=True)
class Keys:
    of: str = key(readers.one_of(*_TOPICS), "What to derive: `normal-equation`, `ridge` or `loss-gradient`.")


def draw(asked: Keys, random: Random) -> Keys:
    return fill(asked, of=random.choice(_TOPICS))


def work(given: Keys, working: Working) -> Answers:
    theta = weight_name(working.settings, _TAKEN)
    working.title = working.phrase(f"title-{given.of}")
    if given.of == "loss-gradient":
        return {"result": _loss_gradient(working, theta)}
    return {"result": _normal_equation(working, theta, ridge=given.of == "ridge")}


def _normal_equation(working: Working, theta: Name, *, ridge: bool) -> Expr:
    from workbook.methods.matrix_calculus import LAMBDA, D, M, N, X, Y, derive_normal_equation

    lines = derive_normal_equation(theta, ridge=ridge)
    vector = Name("u" if theta.text == "v" else "v")
    working.mean(M, _SAMPLES)
    working.mean(N, _FEATURES)
    working.mean(LAMBDA, Near(2, 1))
    working.mean(X, Shaped(M, N + 1, lambda _, column: None if column else 1))
    working.mean(D, Shaped(N + 1, N + 1, lambda row, column: int(row == column > 0)))
    for name, rows in ((Y, M), (theta, N + 1), (vector, N + 1)):
        working.mean(name, Shaped(rows, _ONE))
    for name in (_A, _B):
        working.mean(name, Shaped(N + 1, N + 1))

    question, steps = working.question, working.steps
    question.say("data", m=M, n=N, X=X, y=Y, theta=theta)
    question.show(working.define_function(_LOSS, [theta], lines.loss))
    if ridge:
        penalised = working.notation(D, "=", call("diag", 0, 1, Dots(), 1))
        question.say("penalty", positive=working.notation(LAMBDA, ">", _ZERO), penalised=penalised)
    else:
        question.say("independent", X=X)
    question.say("question", J=_LOSS, theta=theta, gradient=Gradient(_LOSS(theta)))

    _shapes(working, lines.shapes)
    _expand(working, theta, lines)
    gradient = _differentiate(working, theta, vector, lines)
    solution = _solve(working, theta, lines, ridge=ridge)
    squares = total([transpose(X * vector) * Group(X * vector), *[LAMBDA * transpose(vector) * D * vector] * ridge])
    curvature = working.claim(transpose(vector) * lines.coefficients * vector, squares, Link(">", _ZERO))
    steps.close()
    steps.say("minimum", J=_LOSS, v=vector, curvature=curvature)
    steps.say("shape-check", theta=theta, shape=_written(lines.solution))
    working.part(gradient.lead, gradient, lines.gradient)
    working.part(theta, solution, lines.solution.of)
    return lines.solution.of


def _shapes(working: Working, shapes: Sequence[Shape]) -> None:
    header = working.phrase("quantity"), working.phrase("shape")
    working.aids.table(header, ((shape.of, None) for shape in shapes))
    working.steps.heading("shapes")
    working.steps.say("shapes-rule")
    working.steps.table(header, ((shape.of, _written(shape)) for shape in shapes))


def _written(shape: Shape) -> Expr:
    return Product((shape.rows, shape.columns), "×")


def _because(working: Working, reason: str, side: Expr) -> Link:
    return Link("=", side, working.phrase(reason))


def _expand(working: Working, theta: Name, lines: MatrixDerivation) -> None:
    steps, claim = working.steps, working.claim
    steps.heading("expand")
    steps.say(
        "transpose-rules",
        difference=claim(transpose(_A - _B), transpose(_A) - transpose(_B)),
        product=claim(transpose(_A * _B), transpose(_B) * transpose(_A)),
    )
    transposed = _because(working, "by-transposing", lines.transposed)
    steps.show(claim(_LOSS(theta), transposed, _because(working, "by-multiplying", lines.expanded)))
    cross_term = claim(lines.cross_term, transpose(lines.cross_term), lines.cross_term_transposed)
    steps.say("cross-term", term=lines.cross_term, equal=cross_term)
    steps.show(claim(_LOSS(theta), lines.collected))


def _differentiate(working: Working, theta: Name, vector: Name, lines: MatrixDerivation) -> Chain:
    steps, claim = working.steps, working.claim

    def gradient_of(term: Expr) -> Expr:
        return Gradient(Group(term), theta)

    steps.heading("differentiate")
    steps.say("gradient-rules", v=vector, A=_A)
    steps.show(
        claim(gradient_of(transpose(theta) * vector), vector),
        claim(gradient_of(transpose(theta) * _A * theta), (_A + transpose(_A)) * theta),
    )
    for square in lines.symmetric:
        steps.say("symmetric", matrix=square, equal=claim(transpose(square), square))
    steps.say("term-by-term", doubled=2 * _A * theta, A=_A, constant=lines.constant_term, theta=theta)
    steps.show(*(claim(gradient_of(term), gradient) for term, gradient in lines.term_gradients))
    steps.say("put-together")
    steps.show(claim(Gradient(_LOSS(theta)), lines.summed_gradients, lines.gradient))
    return claim(Gradient(_LOSS(theta)), lines.gradient)


def _solve(working: Working, theta: Name, lines: MatrixDerivation, *, ridge: bool) -> Chain:
    steps, claim = working.steps, working.claim
    # From here θ is the minimum, so the equations are claims, and the first ties the formula to the loss.
    solution = working.define(theta, lines.solution.of)
    steps.heading("solve")
    steps.say("stationary", zero=claim(Gradient(_LOSS(theta)), _ZERO))
    steps.show(claim(lines.gradient, _ZERO))
    steps.say("rearrange-ridge" if ridge else "rearrange", theta=theta)
    steps.show(claim(lines.coefficients * theta, lines.moments))
    steps.say("invert-ridge" if ridge else "invert", matrix=lines.coefficients)
    steps.show(solution)
    return solution


def _loss_gradient(working: Working, theta: Name) -> Expr:
    from workbook.methods.matrix_calculus import FEATURE, RESIDUAL, SAMPLE, TARGET, J, K, M, N, Y, derive_loss_gradient

    lines, weight = derive_loss_gradient(theta), theta.at(K)
    working.mean(M, _SAMPLES)
    working.mean(N, _FEATURES)
    working.mean(J, Whole(1, _SAMPLES.least))
    working.mean(Y, Shaped(M, _ONE))
    for sample in range(1, _SAMPLES.most + 1):
        working.mean(SAMPLE.at(sample), Shaped(N + 1, _ONE, lambda row, _: None if row else 1))
    # The judge tries θ_k as one entry of θ, which `unit` picks out. Neither helper is printed.
    unit, others = Name("unit"), Name("others")
    working.mean(unit, Shaped(N + 1, _ONE, lambda row, _: int(row == 1)))
    working.mean(others, Shaped(N + 1, _ONE, lambda row, _: 0 if row == 1 else None))
    working.mean(theta, others + weight * unit)
    working.mean(FEATURE, transpose(unit) * SAMPLE)

    question, steps, claim = working.question, working.steps, working.claim
    partial, gradient = Derivative(_LOSS, weight, partial=True), Gradient(_LOSS(theta))
    first, second, last = (SAMPLE.at(Tuple((J, index))) for index in (_ZERO, _ONE, N))
    prediction = theta.at(0) * first + theta.at(1) * second + Dots() + theta.at(N) * last
    question.say(
        "samples",
        m=M,
        n=N,
        j=J,
        x=SAMPLE,
        y=TARGET,
        one=working.notation(first, "=", _ONE),
        theta=theta,
        prediction=working.notation(transpose(theta) * SAMPLE, "=", prediction),
    )
    question.show(working.define_function(_LOSS, [theta], lines.loss))
    question.say("question-sum", partial=partial, gradient=gradient)

    _shapes(working, lines.shapes)
    steps.heading("one-residual")
    steps.say("residual", j=J, residual=working.define(RESIDUAL, lines.residual))
    steps.say("in-residuals", loss=claim(_LOSS(theta), lines.in_residuals))
    steps.say("one-term", weight=weight, term=weight * FEATURE, r=RESIDUAL)
    steps.show(claim(Derivative(RESIDUAL, weight, partial=True), lines.residual_partial))
    steps.heading("one-partial")
    steps.say("sum-and-chain")
    by_rules = _because(working, "by-sum-rule", lines.termwise), _because(working, "by-chain-rule", lines.chained)
    steps.show(claim(partial, *by_rules, _because(working, "by-cancelling", lines.partial)))
    steps.heading("stack")
    steps.say("stacked", k=K, n=N, feature=FEATURE, x=SAMPLE, r=RESIDUAL)
    result = claim(gradient, lines.gradient)
    steps.show(result)

    spelled_out = lines.partial.substitute({RESIDUAL: lines.residual})
    working.part(partial, claim(partial, spelled_out), spelled_out)
    working.part(gradient, result, lines.gradient)
    return lines.gradient


KIND = Kind(
    name="derivation",
    summary="Derive the normal equation, its ridge form, or the gradient of the loss.",
    example='of = "normal-equation"',
    keys=Keys,
    draw=draw,
    work=work,
)
