"""Derives the gradient of the loss as a sum over the samples."""

from __future__ import annotations

from typing import TYPE_CHECKING

from workbook.exercise.letters import free_name
from workbook.exercise.lines import Found, Lines
from workbook.exercise.steps import Inline, Link, phrase
from workbook.exercise.worked_lines import WorkedLines
from workbook.exercise.working import Working
from workbook.frozen import Frozen
from workbook.maths.compute import compute
from workbook.maths.expr import ONE, ZERO, Derivative, Dots, Expr, Gradient, Name, Series, transpose
from workbook.maths.scope import Function, Scope, Shaped, Whole
from workbook.topics.regression.derivation_letters import (
    FEATURE,
    LOSS,
    RESIDUAL,
    SAMPLE,
    SAMPLES,
    SIZES,
    TARGET,
    J,
    K,
    M,
    N,
    R,
    X,
)

if TYPE_CHECKING:
    from workbook.topics.regression.matrix_calculus import Algebra

_OUTER, _INNER, _PARTIAL, _RESULT, _G = map(Name, ("outer", "inner", "partial", "result", "g"))


# The entries that the judge's trial columns must have. None is any number.
def _one_on_top(row: int, column: int) -> int | None:
    return None if row else 1


def _second_only(row: int, column: int) -> int:
    return int(row == 1)


def _all_but_second(row: int, column: int) -> int | None:
    return 0 if row == 1 else None


def _summed(term: Expr) -> Expr:
    return Series(term, J, ONE, M)


class SumDerivation(Frozen):
    theta: Name
    algebra: Algebra

    def shapes(self, *, in_numbers: bool) -> list[Expr]:
        row = transpose(self.theta)
        return [self.theta, SAMPLE, row, row * SAMPLE, *[X, self.asked_product] * in_numbers]

    @property
    def asked_product(self) -> Expr:
        """The product whose shape follows from that of X."""
        return X * self.theta

    @property
    def _residual(self) -> Expr:
        return transpose(self.theta) * SAMPLE - TARGET

    @property
    def _loss(self) -> Expr:
        return self.algebra.scaled(_summed(self._residual**2))

    def _partial(self, of: Expr) -> Expr:
        return Derivative(of, self.theta.at(K), partial=True)

    @property
    def _scope(self) -> Scope:
        samples = {SAMPLE.at(j): Shaped(N + 1, ONE, _one_on_top) for j in range(1, SAMPLES.most + 1)}
        # The judge tries θ_k as one entry of θ, which `unit` picks out. Neither helper is printed.
        unit, others = Name("unit"), Name("others")
        return Scope(
            {
                **SIZES,
                J: Whole(1, SAMPLES.least),
                **samples,
                unit: Shaped(N + 1, ONE, _second_only),
                others: Shaped(N + 1, ONE, _all_but_second),
                self.theta: others + self.theta.at(K) * unit,
                FEATURE: transpose(unit) * SAMPLE,
                LOSS: Function((self.theta,), self._loss),
                RESIDUAL: self._residual,
            }
        )

    def calculate(self) -> Lines:
        algebra, scope, weight = self.algebra, self._scope, self.theta.at(K)
        yield Found(RESIDUAL, self._residual, about=phrase("derivation.about-residual"), scope=scope)
        outer = yield Found(
            _OUTER,
            algebra.slope(R**2),
            lead=Derivative(R**2, R),
            wrong={"factor-lost": R},
            about=phrase("derivation.about-square"),
            scope=scope,
        )
        inner = yield Found(
            _INNER,
            algebra.residual_partial(),
            lead=self._partial(RESIDUAL),
            wrong={"by-the-feature": weight},
            about=phrase("derivation.about-inner"),
            scope=scope,
        )
        # The derivative of the square is a multiple of r.
        count = compute(outer, {R: 1})
        partial = yield Found(
            _PARTIAL,
            algebra.scaled(_summed(self._residual * inner), count),
            lead=algebra.scaled(_summed(outer.substitute({R: RESIDUAL}) * inner)),
            asked="partial",
            prompt=self._partial(LOSS),
            about=phrase("derivation.about-partial", partial=self._partial(LOSS)),
            scope=scope,
        )
        # What depends on k stacks up to a column. Where nothing does, there is nothing to stack.
        result = partial.substitute({FEATURE: SAMPLE, weight: self.theta})
        g = free_name(_G, "h", [self.theta])
        yield Found(
            _RESULT,
            result,
            lead=g,
            answer="result",
            prompt=Gradient(LOSS(self.theta)),
            trivial=result == partial or not {RESIDUAL, TARGET} & set(partial.names()),
            about=phrase("derivation.about-stacked", g=g),
            scope=scope.extended({g: result}),
        )

    def ask(self, working: Working, sizes: dict[str, Inline], *, in_numbers: bool) -> None:
        theta, question, working.scope = self.theta, working.question, self._scope
        first, second, last = (SAMPLE.at(J, index) for index in (ZERO, ONE, N))
        terms = theta.at(0) * first + theta.at(1) * second + Dots() + theta.at(N) * last
        one, prediction = working.notation(first, "=", ONE), working.notation(transpose(theta) * SAMPLE, "=", terms)
        question.say("samples", j=J, x=SAMPLE, y=TARGET, one=one, theta=theta, prediction=prediction, **sizes)
        question.show(working.claim(LOSS(theta), self._loss))
        if in_numbers:
            question.say("stacked-samples", X=X, row=transpose(SAMPLE), j=J)
        question.say("question-sum", partial=self._partial(LOSS), gradient=Gradient(LOSS(theta)))

    def explain(self, working: Working, lines: WorkedLines) -> None:
        steps, claim, scaled, weight = working.steps, working.claim, self.algebra.scaled, self.theta.at(K)
        inner, partial = lines[_INNER].value, lines[_PARTIAL].value
        steps.heading("one-residual")
        steps.say("residual", j=J, residual=claim(RESIDUAL, lines[RESIDUAL].value))
        steps.say("in-residuals", loss=claim(LOSS(self.theta), scaled(_summed(RESIDUAL**2))))
        steps.say("one-term", weight=weight, term=weight * FEATURE, r=RESIDUAL)
        steps.show(claim(self._partial(RESIDUAL), inner))
        steps.heading("one-partial")
        steps.say("sum-and-chain")
        reasons = {
            "by-sum-rule": scaled(_summed(self._partial(RESIDUAL**2))),
            "by-chain-rule": scaled(_summed(lines[_OUTER].value.substitute({R: RESIDUAL}) * self._partial(RESIDUAL))),
            "by-cancelling" if self.algebra.form.halved else "by-substituting": scaled(_summed(RESIDUAL * inner), 2),
        }
        steps.show(claim(self._partial(LOSS), *(Link("=", side, working.phrase(why)) for why, side in reasons.items())))
        steps.heading("stack")
        steps.say("stacked", k=K, n=N, feature=FEATURE, x=SAMPLE, r=RESIDUAL)
        steps.show(result := claim(Gradient(LOSS(self.theta)), lines[_RESULT].value))
        lines.state("partial", claim(self._partial(LOSS), partial))
        lines.state("result", result)
