"""Predicts with a linear model whose weights are known."""

from __future__ import annotations

from dataclasses import dataclass
from fractions import Fraction
from random import Random

from workbook import limits
from workbook.errors import InputError
from workbook.exercise import readers
from workbook.exercise.keys import fill, is_drawn, key
from workbook.exercise.kind import Answers, Attempt, Kind
from workbook.exercise.steps import Answer, listing
from workbook.exercise.weights import weight_name
from workbook.exercise.working import Working
from workbook.maths.expr import Name, total
from workbook.maths.rounding import write_exact
from workbook.topics.matrices.working import sum_of_products
from workbook.topics.regression.measures import BIAS_FORGOTTEN, predict, require_addable

_X, _BIAS, _PREDICTED = Name("x"), Name("b"), Name("y", accent="hat")
_DRAWN_FEATURES, _DRAWN_SAMPLES = 2, 3


@dataclass(frozen=True, kw_only=True)
class Keys:
    weights: tuple[Fraction, ...] = key(
        readers.list_of(readers.number, limits.FEATURES_BY_HAND), "One weight for each feature."
    )
    bias: Fraction = key(readers.number, "The constant term.")
    x: tuple[tuple[Fraction, ...], ...] = key(
        readers.rows(limits.SAMPLES_BY_HAND, limits.FEATURES_BY_HAND), "The features: a row for each sample."
    )


def settle(asked: Keys) -> Keys:
    if not is_drawn(asked.x) and not is_drawn(asked.weights) and len(asked.x[0]) != len(asked.weights):
        raise InputError(
            f"`x` is {len(asked.x)} × {len(asked.x[0])}, but the number of `weights` is {len(asked.weights)}. "
            "Give each sample a row with one entry for each weight, as in x = [[1, 2]] for two weights."
        )
    for row in (*(() if is_drawn(asked.x) else asked.x), () if is_drawn(asked.weights) else asked.weights):
        require_addable(row)
    return asked


def draw(asked: Keys, random: Random) -> Keys | None:
    features = _DRAWN_FEATURES if is_drawn(asked.x) else len(asked.x[0])
    features = features if is_drawn(asked.weights) else len(asked.weights)
    *weights, bias = map(Fraction, random.choices((-5, -4, -3, -2, 2, 3, 4, 5, 6), k=features + 1))
    x = tuple(tuple(Fraction(random.randint(1, 9)) for _ in weights) for _ in range(_DRAWN_SAMPLES))
    keys = fill(asked, weights=tuple(weights), bias=bias, x=x)
    if not is_drawn(asked.x):
        return keys
    # A prediction that is 0, the bias alone or another's could be written down with no working.
    plain = {0, keys.bias}
    is_telling = len({predict(keys.weights, keys.bias, row) for row in x} - plain) == len(x)
    return keys if is_telling or not any(keys.weights) else None


def work(given: Keys, working: Working) -> Answers:
    letter, count = weight_name(working.settings, ("x", "y", "b")), len(given.weights)
    names, features = ([name] if count == 1 else [name.at(k + 1) for k in range(count)] for name in (letter, _X))
    model = total([w * x for w, x in zip(names, features, strict=True)]) + _BIAS
    values = [
        working.given(name, value) for name, value in zip((*names, _BIAS), (*given.weights, given.bias), strict=True)
    ]
    working.question.say("question", model=working.notation(_PREDICTED, "=", model), values=listing(values))
    working.question.table(
        [working.phrase("sample"), *features], ([j, *map(write_exact, row)] for j, row in enumerate(given.x, 1))
    )
    working.steps.say("rule")
    predictions = [predict(given.weights, given.bias, row) for row in given.x]
    for j, (row, value) in enumerate(zip(given.x, predictions, strict=True), 1):
        name, bias = _PREDICTED.at(j), write_exact(given.bias)
        working.mean(name, value)
        products = total([write_exact(w * x) for w, x in zip(given.weights, row, strict=True)])
        sides = [side + bias if given.bias else side for side in (sum_of_products(given.weights, row), products)]
        working.steps.show(working.claim(name, *sides, write_exact(value)))
        working.part(f"predictions_{j}", name, working.claim(name, write_exact(value)), value)
    return {"predictions": predictions}


def rework(given: Keys, attempt: Attempt) -> Answer | None:
    if attempt.mistake and not given.bias:
        return None
    return predict(given.weights, given.bias, given.x[attempt.part], attempt.mistake)


KIND = Kind(
    name="prediction",
    summary="Predict with a linear model, given its weights and bias.",
    example="weights = [2, -1]\nbias = 5\nx = [[1, 3], [2.5, 4]]",
    keys=Keys,
    settle=settle,
    draw=draw,
    work=work,
    rework=rework,
    mistakes=(BIAS_FORGOTTEN,),
)
