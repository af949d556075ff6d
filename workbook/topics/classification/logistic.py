"""Logistic regression as a descent: the scores, probabilities and loss at each point, and each sample's gradient."""

from fractions import Fraction
from functools import lru_cache, partial
from typing import Any

from workbook.exercise.lines import Line, LinesTo, for_each
from workbook.exercise.mistakes import GRADIENT_ADDED
from workbook.exercise.steps import phrase
from workbook.frozen import replace
from workbook.maths.expr import E, Expr, Name, Product, as_expr, call, point, total
from workbook.maths.values import as_fraction, entries_of
from workbook.topics.descent.linear_loss import SAMPLE, Model, Y
from workbook.topics.descent.optimisers import optimised
from workbook.topics.descent.regression_keys import Keys
from workbook.topics.descent.regression_page import J
from workbook.topics.descent.step import MEAN_LOST, Descent

Z, P, L = Name("z"), Name("p"), Name("L")
LETTERS = (Z, P, L)
_SIGN, _SCORE_USED, _BASE_TEN = "logistic-exponent-sign", "logistic-score-for-probability", "logistic-base-ten"
MISTAKES = (GRADIENT_ADDED, MEAN_LOST, _SIGN, _SCORE_USED, _BASE_TEN)
# Below this, the probability of a sample's label has too few digits left to take its logarithm.
_VANISHING = Fraction(1, 10**6)


def sigmoid(score: Expr) -> Expr:
    return 1 / (1 + E**-score)


def sample_gradient(model: Model, sample: Expr, predicted: Name = P) -> Expr:
    inputs = point([*[as_expr(1)] * model.intercept, *model.inputs(sample)])
    return Product((predicted.at(sample) - Y.at(sample), inputs))


@lru_cache(maxsize=32)
def logistic_descent(given: Keys) -> Descent:
    model, samples = given.model(Name("w")), [as_expr(sample + 1) for sample in range(len(given.y))]
    objective = replace(
        model.objective(given.rows, given.y),
        gradients=[sample_gradient(model, sample) for sample in samples],
        wrong=[{_SCORE_USED: sample_gradient(model, sample, Z)} for sample in samples],
        observe=partial(_observe, given),
    )
    start, combines = given.start or (0,) * len(model.weights), given.method != "sgd"
    return optimised(
        Descent(objective, given.rate, start, given.batches, MISTAKES, combines, model.loss.averaged), given
    )


@lru_cache(maxsize=32)
def _columns(model: Model, count: int) -> tuple[Line, Line]:
    z = Z.at(SAMPLE)
    return (
        for_each(Z, model.prediction(SAMPLE), SAMPLE, count, exact=True, keeps_small=False),
        for_each(P, sigmoid(z), SAMPLE, count, wrong={_SIGN: 1 / (1 + E**z)}, keeps_small=False),
    )


def _observe(given: Keys, number: int | None, digits: int) -> LinesTo[None]:
    def labels(name: Name, about: str) -> dict[str, Any]:
        if number is None:
            return {"digits": digits}
        about = f"logistic-regression.about-{about}{'' if number else '-start'}"
        return {"digits": digits, "lead": name.numbered(number), "about": phrase(about, step=number)}

    scores, chances = _columns(given.model(Name("w")), len(given.y))
    yield replace(scores, **labels(Z, "scores"))
    probabilities = yield replace(
        chances, answer="probabilities" if number == 0 else None, **labels(P, "probabilities")
    )
    if number is None:
        return

    def loss(log: str, averaged: bool) -> Expr:
        terms: list[Expr] = []
        for j, (p, y) in enumerate(zip(entries_of(probabilities), given.y, strict=True), 1):
            if abs(as_fraction(p) - 1 + y) < _VANISHING:
                terms.append(-call(log, 1 + E ** (-Z.at(j) if y else Z.at(j))))
            else:
                terms.append(call(log, P.at(j) if y else 1 - P.at(j)))
        return -(as_expr(1) / len(terms) * total(terms)) if averaged and len(terms) > 1 else -total(terms)

    averaged = given.loss == "mean"
    wrong = {_BASE_TEN: loss("lg", averaged), **({MEAN_LOST: loss("ln", False)} if averaged else {})}
    asked = number in (0, given.steps)
    yield Line(J, loss("ln", averaged), wrong=wrong, answer=("losses", number), asked=asked, **labels(J, "loss"))
