"""Derives the normal equation, or its ridge form, from the loss in matrices."""

from __future__ import annotations

from typing import TYPE_CHECKING

from workbook.exercise.letters import free_name
from workbook.exercise.lines import Found, Lines
from workbook.exercise.steps import Chain, Inline, Link, phrase
from workbook.exercise.worked_lines import WorkedLines
from workbook.exercise.working import Working
from workbook.frozen import Frozen
from workbook.maths.expr import ONE, ZERO, Dots, Expr, Gradient, Group, Name, Product, call, total, transpose
from workbook.maths.scope import Function, Near, Scope, Shaped
from workbook.topics.regression.derivation_letters import LAMBDA, LOSS, SIZES, D, M, N, X, Y

if TYPE_CHECKING:
    from workbook.topics.regression.matrix_calculus import Algebra

_A, _B = Name("A"), Name("B")
_EXPANDED, _COLLECTED, _GRADIENT, _EQUATION, _RESULT = map(
    Name, ("expanded", "collected", "gradient", "equation", "result")
)
_GRAM = transpose(X) * X


# The entries that the judge's trial matrices must have. None is any number.
def _ones_on_the_left(row: int, column: int) -> int | None:
    return None if column else 1


def _penalised_diagonal(row: int, column: int) -> int:
    return int(row == column > 0)


class MatrixDerivation(Frozen):
    theta: Name
    algebra: Algebra
    ridge: bool
    # Whether the question hands over what the derivation of the normal equation found.
    cites: bool = False

    def shapes(self, *, in_numbers: bool) -> list[Expr]:
        return [X, self.theta, Y, *[D] * self.ridge, X * self.theta - Y, _GRAM, transpose(X) * Y]

    @property
    def asked_product(self) -> Expr:
        """The product whose shape follows from that of X."""
        return _GRAM

    def _loss(self, transposed: Expr | None = None) -> Expr:
        residuals = X * self.theta - Y
        terms = [(transposed or transpose(residuals)) * residuals]
        if self.ridge:
            terms.append(LAMBDA * transpose(self.theta) * D * self.theta)
        return self.algebra.scaled(total(terms))

    @property
    def _vector(self) -> Name:
        return Name("u" if self.theta.text == "v" else "v")

    @property
    def _step(self) -> Name:
        return free_name(Name("h"), "d", [self.theta])

    @property
    def _scope(self) -> Scope:
        matrices = {X: Shaped(M, N + 1, _ones_on_the_left), D: Shaped(N + 1, N + 1, _penalised_diagonal)}
        matrices |= dict.fromkeys((self.theta, self._vector, self._step), Shaped(N + 1, ONE))
        matrices |= dict.fromkeys((_A, _B), Shaped(N + 1, N + 1))
        return Scope({**SIZES, **matrices, LAMBDA: Near(2, 1), LOSS: Function((self.theta,), self._loss())})

    def calculate(self) -> Lines:
        theta, algebra, scope = self.theta, self.algebra, self._scope
        expanded = yield Found(
            _EXPANDED,
            algebra.expanded(self._loss()),
            lead=LOSS(theta),
            about=phrase("derivation.about-expanded"),
            scope=scope,
        )
        cross_term = algebra.scaled(transpose(Y) * X * theta)
        collected = yield Found(
            _COLLECTED,
            algebra.collected(expanded),
            lead=LOSS(theta),
            wrong=lambda mistake: algebra.collected(expanded + cross_term) if mistake == "cross-term-lost" else None,
            about=phrase("derivation.about-collected"),
            scope=scope,
        )
        # Losing the 2 is the same as differentiating with half of the square taken away.
        halved = collected - algebra.scaled(transpose(theta) * _GRAM * theta / 2)
        gradient = yield Found(
            _GRADIENT,
            algebra.gradient(collected)[-1],
            lead=Gradient(Group(collected), theta),
            wrong=lambda mistake: algebra.gradient(halved)[-1] if mistake == "factor-lost" else None,
            asked="gradient",
            prompt=Gradient(LOSS(theta)),
            about=phrase("derivation.about-gradient"),
            scope=scope,
        )
        square, column = algebra.equation(gradient)
        column = yield Found(
            _EQUATION,
            column,
            lead=square * theta,
            wrong={"sign-unchanged": -column},
            about=phrase("derivation.about-equation"),
            scope=scope.extended({theta: algebra.solution(square, column)}),
        )
        result = algebra.solution(square, column)
        yield Found(
            _RESULT,
            result,
            lead=theta,
            answer="result",
            about=phrase("derivation.about-result"),
            scope=scope.extended({theta: result}),
        )

    def ask(self, working: Working, sizes: dict[str, Inline], *, in_numbers: bool) -> None:
        theta, question, working.scope = self.theta, working.question, self._scope
        question.say("data", X=X, y=Y, theta=theta, **sizes)
        question.show(working.claim(LOSS(theta), self._loss()))
        if self.ridge:
            penalised = working.notation(D, "=", call("diag", 0, 1, Dots(), 1))
            question.say("penalty", positive=working.notation(LAMBDA, ">", ZERO), penalised=penalised)
        else:
            question.say("independent", X=X)
        if self.cites:
            question.say("cited", squares=self._squares_rule(working), rule=self._rules(working)[1])
        question.say(
            "question-cited" if self.cites else "question", J=LOSS, theta=theta, gradient=Gradient(LOSS(theta))
        )

    def explain(self, working: Working, lines: WorkedLines) -> None:
        if not self.cites:
            self._expand(working, lines)
            self._derive_rules(working)
        self._differentiate(working, lines)
        self._solve(working, lines)

    def _gradient_of(self, term: Expr) -> Expr:
        return Gradient(Group(term), self.theta)

    def _squares_rule(self, working: Working) -> Chain:
        residuals = X * self.theta - Y
        gradient = 2 * transpose(X) * X * self.theta - 2 * transpose(X) * Y
        return working.claim(self._gradient_of(transpose(residuals) * residuals), gradient)

    def _rules(self, working: Working) -> tuple[Chain, Chain]:
        theta, v = self.theta, self._vector
        return (
            working.claim(self._gradient_of(transpose(theta) * v), v),
            working.claim(self._gradient_of(transpose(theta) * _A * theta), (_A + transpose(_A)) * theta),
        )

    def _derive_rules(self, working: Working) -> None:
        theta, v, h, steps, claim = self.theta, self._vector, self._step, working.steps, working.claim
        steps.heading("two-rules")
        steps.say("small-step", v=v, A=_A, h=h, theta=theta, row=transpose(h))
        square, cross = transpose(theta) * _A * theta, transpose(theta) * _A * h
        second_order = transpose(h) * _A * h
        steps.show(
            claim(transpose(theta + h) * v - transpose(theta) * v, transpose(h) * v),
            claim(
                transpose(theta + h) * _A * (theta + h) - square,
                transpose(h) * _A * theta + cross + second_order,
                transpose(h) * (_A + transpose(_A)) * theta + second_order,
            ),
        )
        turned = claim(cross, transpose(h) * transpose(_A) * theta)
        linear, quadratic = self._rules(working)
        steps.say("read-off", turned=turned, small=second_order, row=transpose(h), linear=linear, quadratic=quadratic)

    def _expand(self, working: Working, lines: WorkedLines) -> None:
        theta, steps, claim = self.theta, working.steps, working.claim
        steps.heading("expand")
        steps.say(
            "transpose-rules",
            difference=claim(transpose(_A - _B), transpose(_A) - transpose(_B)),
            product=claim(transpose(_A * _B), transpose(_B) * transpose(_A)),
        )
        transposed = Link(
            "=", self._loss(transpose(theta) * transpose(X) - transpose(Y)), working.phrase("by-transposing")
        )
        steps.show(claim(LOSS(theta), transposed, Link("=", lines[_EXPANDED].value, working.phrase("by-multiplying"))))
        term = transpose(Y) * X * theta
        steps.say("cross-term", term=term, equal=claim(term, transpose(term), transpose(theta) * transpose(X) * Y))
        steps.show(claim(LOSS(theta), lines[_COLLECTED].value))

    def _differentiate(self, working: Working, lines: WorkedLines) -> None:
        theta, steps, claim = self.theta, working.steps, working.claim
        collected, gradient = lines[_COLLECTED].value, lines[_GRADIENT].value
        steps.heading("differentiate")
        for square in [*[_GRAM] * (not self.cites), *[D] * self.ridge]:
            steps.say("symmetric", matrix=square, equal=claim(transpose(square), square))
        terms = [claim(self._gradient_of(term), found) for term, found in self.algebra.term_gradients(collected)]
        if self.cites:
            steps.say("penalty-term", gradient=terms[-1])
        else:
            steps.say("term-by-term", doubled=2 * _A * theta, A=_A, constant=transpose(Y) * Y, theta=theta)
            steps.show(*terms)
            steps.say("put-together")
        steps.show(claim(Gradient(LOSS(theta)), self.algebra.gradient(collected)[0], gradient))
        lines.state("gradient", claim(Gradient(LOSS(theta)), gradient))

    def _solve(self, working: Working, lines: WorkedLines) -> None:
        theta, v, steps, claim = self.theta, self._vector, working.steps, working.claim
        gradient, result = lines[_GRADIENT].value, lines[_RESULT].value
        square, _ = self.algebra.equation(gradient)
        # From here θ is the minimum, so the equations are claims, and the first ties the formula to the loss.
        solution = working.define(theta, result)
        steps.heading("solve")
        steps.say("stationary", zero=claim(Gradient(LOSS(theta)), ZERO))
        steps.show(claim(gradient, ZERO))
        if isinstance(gradient, Product):
            steps.say("divide")
        steps.say("rearrange-ridge" if self.ridge else "rearrange", theta=theta)
        steps.show(claim(square * theta, lines[_EQUATION].value))
        steps.say("invert-ridge" if self.ridge else "invert", matrix=square)
        steps.show(solution)
        steps.close()
        squares = total([transpose(X * v) * Group(X * v), *[LAMBDA * transpose(v) * D * v] * self.ridge])
        steps.say("minimum", J=LOSS, v=v, curvature=claim(transpose(v) * square * v, squares, Link(">", ZERO)))
        steps.say("shape-check", theta=theta, shape=Product(self.algebra.shape(result), "×"))
        lines.state("result", solution)
