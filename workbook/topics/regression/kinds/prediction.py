"""Predicts with a linear model whose weights are known."""

from __future__ import annotations

from dataclasses import dataclass
from fractions import Fraction
from random import Random

from workbook import limits
from workbook.errors import InputError
from workbook.exercise import readers
from workbook.exercise.grids import Rows
from workbook.exercise.keys import fill, is_drawn, key
from workbook.exercise.kind import Kind
from workbook.exercise.letters import weight_name
from workbook.exercise.lines import Given, Line, Lines
from workbook.exercise.samples import SAMPLE_HEADING, read_rows, require_addable
from workbook.exercise.settings import Settings
from workbook.exercise.steps import listing, phrase
from workbook.exercise.worked_lines import WorkedLines
from workbook.exercise.working import Working
from workbook.maths.expr import Expr, Name, total
from workbook.maths.rounding import write_exact

_X, _PREDICTED = Name("x"), Name("y", accent="hat")
_DRAWN_FEATURES, _DRAWN_SAMPLES = 2, 3


@dataclass(frozen=True, kw_only=True)
class Keys:
    weights: tuple[Fraction, ...] = key(
        readers.list_of(readers.number, limits.FEATURES_BY_HAND), "One weight for each feature."
    )
    bias: Fraction = key(readers.number, "The intercept.")
    x: Rows = key(read_rows, "The features: a row for each sample.")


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
    predictions = {result.value for result in KIND.run(keys, Settings()) if isinstance(result.line, Line)}
    return keys if len(predictions - {0, keys.bias}) == len(x) or not any(keys.weights) else None


def _model(given: Keys, settings: Settings) -> tuple[Name, list[Name], list[Name], list[Expr]]:
    """Returns the names of the intercept, the other weights and the features, and each weight times its feature."""
    letter, numbers = weight_name(settings, ("x", "y")), range(1, len(given.weights) + 1)
    weights, features = [letter.at(k) for k in numbers], [_X.at(k) for k in numbers] if numbers[1:] else [_X]
    return letter.at(0), weights, features, [w * x for w, x in zip(weights, features, strict=True)]


def calculate(given: Keys, settings: Settings) -> Lines:
    intercept, weights, features, products = _model(given, settings)
    for name, value in zip((intercept, *weights), (given.bias, *given.weights), strict=True):
        yield Given(name, value)
    for j, row in enumerate(given.x, 1):
        for name, value in zip(features, row, strict=True):
            yield Given(name, value)
        yield Line(
            _PREDICTED.at(j),
            total([intercept, *products] if given.bias else products),
            wrong={"bias-forgotten": total(products)} if given.bias else None,
            answer=("predictions", j - 1),
            about=phrase("prediction.about", sample=j),
            spell=write_exact,
        )


def write(given: Keys, working: Working, lines: WorkedLines) -> None:
    intercept, weights, features, products = _model(given, working.settings)
    values = listing(working.given(name, lines[name].value) for name in (intercept, *weights))
    model = working.notation(_PREDICTED, "=", total([intercept, *products]))
    working.question.say("question", model=model, values=values)
    working.question.numbered([SAMPLE_HEADING, *features], given.x)
    working.steps.say("rule")
    for j in range(1, len(given.x) + 1):
        working.steps.show(lines.chain(lines[_PREDICTED.at(j)], named=False, in_stages=True))


KIND = Kind(
    name="prediction",
    summary="Predict with a linear model, given its weights and intercept.",
    example="weights = [2, -1]\nbias = 5\nx = [[1, 3], [2.5, 4]]",
    keys=Keys,
    settle=settle,
    draw=draw,
    calculate=calculate,
    write=write,
    mistakes=("bias-forgotten",),
)
