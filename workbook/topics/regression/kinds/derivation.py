"""Derives the normal equation, its ridge form, or the gradient of the loss as a sum over the samples."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from random import Random
from typing import TYPE_CHECKING

from workbook import limits
from workbook.errors import InputError
from workbook.exercise import readers
from workbook.exercise.answer_types import ShapeAnswer
from workbook.exercise.keys import DRAWN, fill, is_drawn, key
from workbook.exercise.kind import Answers, Kind
from workbook.exercise.steps import Chain, Inline, Link
from workbook.exercise.weights import weight_name
from workbook.exercise.working import Working
from workbook.frozen import replace
from workbook.maths.compute import compute
from workbook.maths.expr import (
    Derivative,
    Dots,
    Expr,
    Gradient,
    Group,
    Name,
    Product,
    Tuple,
    as_expr,
    call,
    total,
    transpose,
)
from workbook.maths.scope import Near, Scope, Shaped, Whole
from workbook.topics.regression.loss_forms import LOSSES, Loss

if TYPE_CHECKING:
    from workbook.topics.regression.matrix_calculus import MatrixDerivation, Shape

_TOPICS = ("normal-equation", "ridge", "loss-gradient")
_TAKEN = ("X", "x", "y", "m", "n", "j", "k", "r", "J", "A", "B", "D", "T", "lambda")
_LOSS, _A, _B, _M, _N = map(Name, "JABmn")
_ZERO, _ONE = as_expr(0), as_expr(1)
# The judge's trial sizes. There are always more samples than weights, so that XᵀX has an inverse.
_SAMPLES, _FEATURES = Whole(4, 5), Whole(1, 2)
_read_size = readers.OrDrawn(readers.whole(1, limits.SHAPE_SIDE))


@dataclass(frozen=True, kw_only=True)
class Keys:
    of: str = key(
        readers.one_of(*_TOPICS),
        "What to derive. Without it, the keys below are drawn too.",
    )
    loss: str | None = key(readers.OrDrawn(readers.one_of(*LOSSES)), "The form of the loss. Default: half-mean.", None)
    samples: int | None = key(_read_size, "A number for m. The shapes are then asked for as numbers.", None)
    features: int | None = key(_read_size, "A number for n. With either size, the other is drawn.", None)

    @property
    def form(self) -> Loss:
        return LOSSES[self.loss or "half-mean"]

    @property
    def sizes(self) -> dict[Name, int]:
        return {_M: self.samples, _N: self.features} if self.samples and self.features else {}

    @property
    def has_too_few_samples(self) -> bool:
        return self.of == "normal-equation" and bool(self.sizes) and self.sizes[_M] <= self.sizes[_N]


def settle(asked: Keys) -> Keys:
    if is_drawn(asked.of):
        asked = replace(asked, loss=asked.loss or DRAWN)
    if is_drawn(asked.of) or asked.samples or asked.features:
        asked = replace(asked, samples=asked.samples or DRAWN, features=asked.features or DRAWN)
    if not is_drawn(asked.samples) and not is_drawn(asked.features) and asked.has_too_few_samples:
        raise InputError("the columns of X cannot be independent unless `samples` is more than `features`. Raise it.")
    return asked


def draw(asked: Keys, random: Random) -> Keys | None:
    keys = fill(asked, of=random.choice(_TOPICS), loss=random.choice(list(LOSSES)), features=random.randint(2, 12))
    # Far more samples than weights, so that no two sizes in the table are equal by chance.
    keys = fill(keys, samples=min((keys.features or 0) + random.randint(10, 400), limits.SHAPE_SIDE))
    return None if keys.has_too_few_samples else keys


def work(given: Keys, working: Working) -> Answers:
    theta = weight_name(working.settings, _TAKEN)
    working.title = working.phrase(f"title-{given.of}")
    working.mean(_M, _SAMPLES)
    working.mean(_N, _FEATURES)
    derive = _loss_gradient if given.of == "loss-gradient" else _normal_equation
    return {"result": derive(working, given, theta)}


# The entries that the judge's trial matrices must have. None is any number.
def _ones_on_the_left(row: int, column: int) -> int | None:
    return None if column else 1


def _one_on_top(row: int, column: int) -> int | None:
    return None if row else 1


def _penalised_diagonal(row: int, column: int) -> int:
    return int(row == column > 0)


def _second_only(row: int, column: int) -> int:
    return int(row == 1)


def _all_but_second(row: int, column: int) -> int | None:
    return 0 if row == 1 else None


def _normal_equation(working: Working, given: Keys, theta: Name) -> Expr:
    from workbook.topics.regression.matrix_calculus import LAMBDA, D, M, N, X, Y, derive_normal_equation

    ridge = given.of == "ridge"
    lines = derive_normal_equation(theta, given.form, ridge=ridge)
    vector = Name("u" if theta.text == "v" else "v")
    working.mean(LAMBDA, Near(2, 1))
    working.mean(X, Shaped(M, N + 1, _ones_on_the_left))
    working.mean(D, Shaped(N + 1, N + 1, _penalised_diagonal))
    for name, rows in ((Y, M), (theta, N + 1), (vector, N + 1)):
        working.mean(name, Shaped(rows, _ONE))
    for name in (_A, _B):
        working.mean(name, Shaped(N + 1, N + 1))

    question, steps = working.question, working.steps
    question.say("data", X=X, y=Y, theta=theta, **_sizes(working, given))
    question.show(working.define_function(_LOSS, [theta], lines.loss))
    if ridge:
        penalised = working.notation(D, "=", call("diag", 0, 1, Dots(), 1))
        question.say("penalty", positive=working.notation(LAMBDA, ">", _ZERO), penalised=penalised)
    else:
        question.say("independent", X=X)
    question.say("question", J=_LOSS, theta=theta, gradient=Gradient(_LOSS(theta)))

    _shapes(working, given, lines.shapes, asked=[X, transpose(X) * X])
    _expand(working, theta, lines)
    gradient = _differentiate(working, theta, vector, lines)
    solution = _solve(working, given, theta, lines)
    squares = total([transpose(X * vector) * Group(X * vector), *[LAMBDA * transpose(vector) * D * vector] * ridge])
    curvature = working.claim(transpose(vector) * lines.coefficients * vector, squares, Link(">", _ZERO))
    steps.close()
    steps.say("minimum", J=_LOSS, v=vector, curvature=curvature)
    steps.say("shape-check", theta=theta, shape=_written(lines.solution))
    working.part("gradient", gradient.lead, gradient, lines.gradient)
    working.part("result", theta, solution, lines.solution.of)
    return lines.solution.of


def _sizes(working: Working, given: Keys) -> dict[str, Inline]:
    """Returns `m` and `n` as the question first names them: with their numbers, if they have any."""
    numbered = {name.text: working.notation(name, "=", as_expr(size)) for name, size in given.sizes.items()}
    return {"m": _M, "n": _N, **numbered}


def _shapes(working: Working, given: Keys, shapes: Sequence[Shape], asked: Sequence[Expr]) -> None:
    """Where the sizes are numbers, the shapes of `asked` are parts too."""
    header, scope = (working.phrase("quantity"), working.phrase("shape")), Scope(given.sizes)
    cells: list[Inline] = []
    for shape in shapes:
        general = _written(shape)
        if not given.sizes or not general.names():
            cells.append(general)
            continue
        rows, columns = compute(Tuple((shape.rows, shape.columns)), scope.meanings).entries
        cells.append(Chain(general, (Link("=", Product((as_expr(rows), as_expr(columns)), "×")),), scope))
        if shape.of in asked:
            statement = working.phrase("shape-is", matrix=shape.of, rows=rows, columns=columns)
            prompt = working.phrase("shape-prompt", matrix=shape.of)
            working.part(f"shape_{asked.index(shape.of) + 1}", prompt, statement, (rows, columns), ShapeAnswer())
    working.aids.table(header, ((shape.of, None) for shape in shapes))
    working.steps.heading("shapes")
    working.steps.say("shapes-rule")
    working.steps.table(header, zip((shape.of for shape in shapes), cells, strict=True))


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


def _solve(working: Working, given: Keys, theta: Name, lines: MatrixDerivation) -> Chain:
    steps, claim, ridge = working.steps, working.claim, given.of == "ridge"
    # From here θ is the minimum, so the equations are claims, and the first ties the formula to the loss.
    solution = working.define(theta, lines.solution.of)
    steps.heading("solve")
    steps.say("stationary", zero=claim(Gradient(_LOSS(theta)), _ZERO))
    steps.show(claim(lines.gradient, _ZERO))
    if given.form.averaged or not given.form.halved:
        steps.say("divide")
    steps.say("rearrange-ridge" if ridge else "rearrange", theta=theta)
    steps.show(claim(lines.coefficients * theta, lines.moments))
    steps.say("invert-ridge" if ridge else "invert", matrix=lines.coefficients)
    steps.show(solution)
    return solution


def _loss_gradient(working: Working, given: Keys, theta: Name) -> Expr:
    from workbook.topics.regression.matrix_calculus import (
        FEATURE,
        RESIDUAL,
        SAMPLE,
        TARGET,
        J,
        K,
        M,
        N,
        X,
        Y,
        derive_loss_gradient,
    )

    lines, weight = derive_loss_gradient(theta, given.form), theta.at(K)
    working.mean(J, Whole(1, _SAMPLES.least))
    working.mean(Y, Shaped(M, _ONE))
    for sample in range(1, _SAMPLES.most + 1):
        working.mean(SAMPLE.at(sample), Shaped(N + 1, _ONE, _one_on_top))
    # The judge tries θ_k as one entry of θ, which `unit` picks out. Neither helper is printed.
    unit, others = Name("unit"), Name("others")
    working.mean(unit, Shaped(N + 1, _ONE, _second_only))
    working.mean(others, Shaped(N + 1, _ONE, _all_but_second))
    working.mean(theta, others + weight * unit)
    working.mean(FEATURE, transpose(unit) * SAMPLE)

    question, steps, claim = working.question, working.steps, working.claim
    partial, gradient = Derivative(_LOSS, weight, partial=True), Gradient(_LOSS(theta))
    first, second, last = (SAMPLE.at(Tuple((J, index))) for index in (_ZERO, _ONE, N))
    prediction = theta.at(0) * first + theta.at(1) * second + Dots() + theta.at(N) * last
    question.say(
        "samples",
        j=J,
        x=SAMPLE,
        y=TARGET,
        one=working.notation(first, "=", _ONE),
        theta=theta,
        prediction=working.notation(transpose(theta) * SAMPLE, "=", prediction),
        **_sizes(working, given),
    )
    question.show(working.define_function(_LOSS, [theta], lines.loss))
    if given.sizes:
        question.say("stacked-samples", X=X, row=transpose(SAMPLE), j=J)
    question.say("question-sum", partial=partial, gradient=gradient)

    _shapes(working, given, lines.shapes + lines.stacked_shapes * bool(given.sizes), asked=[X, X * theta])
    steps.heading("one-residual")
    steps.say("residual", j=J, residual=working.define(RESIDUAL, lines.residual))
    steps.say("in-residuals", loss=claim(_LOSS(theta), lines.in_residuals))
    steps.say("one-term", weight=weight, term=weight * FEATURE, r=RESIDUAL)
    steps.show(claim(Derivative(RESIDUAL, weight, partial=True), lines.residual_partial))
    steps.heading("one-partial")
    steps.say("sum-and-chain")
    by_rules = _because(working, "by-sum-rule", lines.termwise), _because(working, "by-chain-rule", lines.chained)
    last_reason = "by-cancelling" if given.form.halved else "by-substituting"
    steps.show(claim(partial, *by_rules, _because(working, last_reason, lines.partial)))
    steps.heading("stack")
    steps.say("stacked", k=K, n=N, feature=FEATURE, x=SAMPLE, r=RESIDUAL)
    result = claim(gradient, lines.gradient)
    steps.show(result)

    spelled_out = lines.partial.substitute({RESIDUAL: lines.residual})
    working.part("partial", partial, claim(partial, spelled_out), spelled_out)
    working.part("result", gradient, result, lines.gradient)
    return lines.gradient


KIND = Kind(
    name="derivation",
    summary="Derive the normal equation, its ridge form, or the gradient of the loss.",
    example='of = "normal-equation"',
    keys=Keys,
    settle=settle,
    draw=draw,
    work=work,
)
