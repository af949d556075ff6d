"""Fits a linear model by the normal equation, in exact fractions."""

from __future__ import annotations

from dataclasses import dataclass
from fractions import Fraction
from itertools import chain
from math import lcm
from random import Random

from workbook import limits
from workbook.errors import InputError, count_of
from workbook.exercise import readers
from workbook.exercise.answer_types import LineAnswer, WeightsAnswer, names_of
from workbook.exercise.calculation import as_answer
from workbook.exercise.grids import as_rows
from workbook.exercise.keys import fill, is_drawn, key
from workbook.exercise.kind import Kind
from workbook.exercise.letters import weight_name
from workbook.exercise.lines import Found, Given, Line, Lines
from workbook.exercise.samples import SAMPLE_HEADING, Inputs, flat, nested, read_inputs, read_values, sample_count
from workbook.exercise.settings import Settings
from workbook.exercise.steps import Answer, Blank, phrase
from workbook.exercise.worked_lines import WorkedLines
from workbook.exercise.working import Working
from workbook.frozen import replace
from workbook.maths.expr import IDENTITY, Expr, Name, as_expr, point, total, transpose
from workbook.maths.matrix_arithmetic import diagonal, inverse, multiply
from workbook.maths.rounding import write_each, write_exact
from workbook.maths.values import Array, Value, as_fraction, as_matrix, column, entries_of, matrix, plain, vector
from workbook.topics.matrices.operation_lines import DETERMINANT_FORGOTTEN, inverse_line
from workbook.topics.matrices.products import Scaled, product_sides, show_inverse, show_product, stated_matrix
from workbook.topics.matrices.writing import columns_of, times, write_matrix
from workbook.topics.regression.figures import fitted_line_figure
from workbook.topics.regression.fitted_model import (
    FittedModel,
    fitted_model,
    link_to,
    residual_header,
    state_model,
    tabulate_residuals,
    weight_links,
)
from workbook.topics.regression.least_squares import ONES_FORGOTTEN, Column, normal_system, require_enough_samples
from workbook.topics.regression.least_squares_draw import Wanted, draw_data

_X, _Y, _D, _LAMBDA, _R, _FEATURE, _J = map(Name, ("X", "y", "D", "lambda", "r", "x", "j"))
_PREDICTED = Name("y", accent="hat")
_TURNED, _PENALTY, _WEIGHTS, _MODEL = map(Name, ("transposed", "penalty", "weights", "model"))
_TAKEN = ("X", "x", "y", "r", "j", "D", "I", "T", "lambda")
_SPARE_SAMPLES = 2
_MOST_RESIDUALS_ASKED, _LARGEST_SUM_SHOWN = 8, 3


@dataclass(frozen=True, kw_only=True)
class Keys:
    x: Inputs = key(read_inputs, "The features: a list, or a row for each sample.")
    y: tuple[Fraction, ...] = key(read_values, "Each sample's target.")
    intercept: bool = key(readers.flag, "Whether the model has a constant term.", True)
    ridge: Fraction = key(readers.not_negative, "The ridge penalty λ, which spares the intercept.", Fraction(0))
    ask_model: bool | None = key(readers.flag, "Whether the fitted model has a blank of its own.", None)
    samples: int | None = key(
        readers.whole(1, limits.SAMPLES_BY_HAND), "How many samples, else two more than the weights.", None, steers=True
    )
    features: int | None = key(
        readers.whole(1, limits.FEATURES_BY_HAND), "How many features, else one.", None, steers=True
    )

    @property
    def columns(self) -> tuple[Column, ...]:
        return tuple(zip(*nested(self.x), strict=True))

    @property
    def wanted(self) -> Wanted:
        columns, targets = None if is_drawn(self.x) else self.columns, None if is_drawn(self.y) else self.y
        features = len(columns) if columns else self.features or 1
        samples = sample_count(self, "x", "y", steered="samples") or features + self.intercept + _SPARE_SAMPLES
        return Wanted(samples, features, self.intercept, self.ridge, columns, targets)


def settle(asked: Keys) -> Keys:
    wanted = asked.wanted
    if asked.features not in (None, wanted.features):
        found = count_of(wanted.features, "feature")
        raise InputError(f"`features` is {asked.features}, but `x` has {found}. Leave `features` out.")
    _require_workable(wanted)
    if not asked.ridge:
        require_enough_samples(wanted.samples, wanted.weights)
    if wanted.columns:
        names = ["`x`"] if wanted.features == 1 else [f"column {k + 1} of `x`" for k in range(wanted.features)]
        system = normal_system(wanted.columns, [0] * wanted.samples, intercept=asked.intercept, ridge=asked.ridge)
        system.require_one_solution(names)
    return asked


def _require_workable(wanted: Wanted) -> None:
    """The exact weights take about twice the digits of all the columns together, and the judge multiplies them."""
    bits = 0
    for values in (*(wanted.columns or ()), wanted.targets or [1], *[[wanted.ridge]] * wanted.weights):
        bits += (max(abs(v.numerator) for v in values) * lcm(*(v.denominator for v in values))).bit_length()
    if 20 * bits > limits.JUDGE_BITS:
        raise InputError("`x`, `y` and `ridge` have too many digits to be worked in exact fractions. Round them.")


def draw(asked: Keys, random: Random) -> Keys | None:
    if (data := draw_data(asked.wanted, random)) is None:
        return None
    return fill(asked, x=flat(as_rows(zip(*data.columns, strict=True))), y=tuple(map(Fraction, data.targets)))


def _letters(settings: Settings) -> list[Name]:
    """Returns the letter for the weights, and those for XᵀX, Xᵀy and the inverse in a student's working."""
    theta = weight_name(settings, _TAKEN)
    return [theta, *[Name(letter) for letter in "ABCE" if letter != theta.text][:3]]


def _listed(value: Value) -> Answer:
    return as_answer(vector(entries_of(value)))


def calculate(given: Keys, settings: Settings) -> Lines:
    theta, a, b, c = _letters(settings)
    turned = yield Given(_TURNED, matrix([*[[1] * len(given.y)] * given.intercept, *given.columns]).map(plain))
    yield Given(_X, matrix(columns_of(turned)))
    yield Given(_Y, column(given.y).map(plain))
    square = yield Line(a, _TURNED * _X, about=phrase("find-the-slip.finding", what=transpose(_X) * _X))
    if given.ridge:
        penalty = diagonal(*[0] * given.intercept, *[given.ridge] * len(given.columns))
        yield Given(_PENALTY, penalty if len(penalty.rows) > 1 else given.ridge)
        square = yield Line(a.at(1), a + _PENALTY, about=phrase("normal-equation.about-penalty"))
    yield Line(b, _TURNED * _Y, about=phrase("find-the-slip.finding", what=transpose(_X) * _Y))
    yield inverse_line(c, a.at(1) if given.ridge else a, square, about=phrase("normal-equation.about-inverse"))

    def through_the_origin(mistake: str) -> Expr | None:
        """Without the ones, only the features' block is inverted, and the intercept stays 0."""
        if mistake != ONES_FORGOTTEN or not given.intercept:
            return None
        block = inverse(matrix(row[1:] for row in square.rows[1:]))
        return write_matrix(matrix([[0] * len(square.rows), *([0, *row] for row in block.rows)])) * b

    solved = yield Line(
        theta, c * b, wrong=through_the_origin, as_answer=_listed, about=phrase("normal-equation.about-weights")
    )
    weights = entries_of((yield Found(_WEIGHTS, vector(entries_of(solved)), lead=theta, answer="theta")))
    if given.ask_model:
        model = fitted_model(
            theta, list(map(as_fraction, weights)), [*given.y, *chain(*given.columns)], intercept=given.intercept
        )
        # Formulas are marked exactly, so one with rounded weights is marked by its weights.
        line = LineAnswer(variables=names_of([x for x in model.inputs if x]))
        value = model.written(settings.decimals) if model.is_short else vector(weights)
        form = line if model.is_short else WeightsAnswer(intercept=given.intercept)
        yield Found(_MODEL, value, lead=_PREDICTED, answer="model", type=form, numbered=False)
    yield Given(theta, column(weights))
    yield Line(_PREDICTED, _X * theta, numbered=False)
    residuals = yield Line(
        _R,
        _X * theta - _Y,
        answer="residuals",
        asked=len(given.y) <= _MOST_RESIDUALS_ASKED,
        as_answer=_listed,
        about=phrase("normal-equation.about-residuals"),
        # With no slope, there is nothing left to multiply.
        trivial=not any(weights[given.intercept :]),
    )
    return {"theta": list(map(as_answer, weights)), "residuals": list(map(as_answer, entries_of(residuals)))}


def write(given: Keys, working: Working, lines: WorkedLines) -> None:
    theta, _, b, c = _letters(working.settings)
    design, targets, residuals = lines[_X].value, lines[_Y].value, entries_of(lines[_R].value)
    model = fitted_model(theta, lines[theta].value.entries, design.entries + targets.entries, intercept=given.intercept)
    _ask(working, given, model)

    working.steps.heading("set-up")
    working.steps.say("design-with-ones" if given.intercept else "design", X=_X, y=_Y)
    working.steps.show(stated_matrix(working, _X, design), stated_matrix(working, _Y, targets))
    working.mean(theta, column(model.weights) if len(model.weights) > 1 else model.weights[0])
    left, square = _form_equations(working, given, lines)
    working.steps.heading("invert")
    scaled = show_inverse(working, left, square, as_matrix(lines[c].value))
    _find_weights(working, model, left**-1 * transpose(_X) * _Y, scaled, as_matrix(lines[b].value))
    lines.state("model", state_model(working, model))
    tabulate_residuals(working, model, design.rows, entries_of(lines[_PREDICTED].value), given.y, residuals)
    lines.written_up(*(result for result in lines.results if scaled or result.line.name != c))

    statement = working.claim(theta, *weight_links(working, model, flat=True))
    lines.state("theta", statement, WeightsAnswer(intercept=given.intercept))
    working.mean(_R, _X * theta - _Y)
    lines.state("residuals", working.claim(_R, link_to(working, model, replace(column(residuals), flat=True))))
    if not given.ridge and any(residuals):
        working.remarks.say("check", X=_X, zero=working.claim(transpose(_X) * _R, as_expr(0)))
    if len(given.columns) == 1:
        line = model.weights[0] if given.intercept else 0, model.weights[-1]
        working.figure(working.remarks, lambda: fitted_line_figure((_FEATURE, _Y), given.columns[0], given.y, *line))


def _ask(working: Working, given: Keys, model: FittedModel) -> None:
    question, features = working.question, [x for x in model.inputs if x]
    question.say("question", model=working.notation(_PREDICTED, "=", model.formula), count=len(given.y))
    if given.ridge:
        working.title = working.phrase("title-ridge")
        penalty = _LAMBDA * total([name**2 for name, x in zip(model.names, model.inputs, strict=True) if x])
        question.say("penalty", ridge=working.given(_LAMBDA, given.ridge), penalty=penalty)
    question.numbered([SAMPLE_HEADING, *features, _Y], zip(*given.columns, given.y, strict=True))
    weights = model.theta if len(model.names) == 1 else working.notation(model.theta, "=", point(model.names))
    question.say("find-model" if given.ask_model else "find", weights=weights)
    if len(given.y) <= _MOST_RESIDUALS_ASKED:
        question.say("find-residuals", residual=working.notation(_R.at(_J), "=", _PREDICTED.at(_J) - _Y.at(_J)))
        working.aids.table(
            residual_header(), ([j, None, write_exact(y), Blank("residuals")] for j, y in enumerate(given.y, 1))
        )
    exactly = "exact-decimals" if model.in_decimals else "exactly"
    question.say(exactly if model.is_short else "rounded", count=working.settings.decimals)


def _form_equations(working: Working, given: Keys, lines: WorkedLines) -> tuple[Expr, Array]:
    """Returns the matrix on the left of the normal equation, as a formula and in numbers."""
    theta, a, b, _ = _letters(working.settings)
    steps, design, square = working.steps, lines[_X].value, as_matrix(lines[a].value)
    gram, moments, size = transpose(_X) * _X, transpose(_X) * _Y, len(square.rows)
    unit = _D if given.intercept else IDENTITY
    left = gram + (_LAMBDA * unit if size > 1 else _LAMBDA) if given.ridge else gram
    working.mean(_D, diagonal(0, *[1] * (size - 1)))
    steps.say("equation-ridge" if given.ridge else "equation", equation=working.claim(left * theta, moments))
    if given.ridge and size > 1:
        steps.say("spared" if given.intercept else "all-penalised", matrix=unit)
    steps.heading("products")
    steps.say("row-by-column")
    turned = lines[_TURNED].value
    show_product(working, gram, turned, design, square, symmetric=True)
    if given.ridge:
        steps.say("add-penalty")
        stated = stated_matrix(working, left, square := as_matrix(lines[a.at(1)].value))
        if 1 < size <= _LARGEST_SUM_SHOWN:
            stated = working.claim(left, write_each(lines[a].value) + write_each(lines[_PENALTY].value), *stated.links)
        steps.show(stated)
    steps.say("right-side")
    show_product(working, moments, turned, lines[_Y].value, as_matrix(lines[b].value))
    return left, square


def _find_weights(working: Working, model: FittedModel, formula: Expr, scaled: Scaled | None, moments: Array) -> None:
    working.steps.heading("weights")
    arithmetic: list[Expr] = []
    if scaled:
        product = as_matrix(multiply(scaled.inner, moments))
        arithmetic = [times(scaled.factor, side) for side in product_sides(scaled.inner, moments, product)]
    if scaled and (scaled.factor == 1 or len(model.weights) == 1):
        arithmetic.pop()
    working.steps.show(working.claim(model.theta, formula, *arithmetic, *weight_links(working, model, flat=False)))


KIND = Kind(
    name="normal-equation",
    summary="Fit a linear model by the normal equation, in exact fractions.",
    example="x = [1, 2, 3]\ny = [2, 3, 7]",
    keys=Keys,
    settle=settle,
    draw=draw,
    calculate=calculate,
    write=write,
    mistakes=(DETERMINANT_FORGOTTEN, ONES_FORGOTTEN),
)
