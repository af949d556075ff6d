"""Fits a linear model to a table of data, and measures its error."""

from __future__ import annotations

from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache
from random import Random

from workbook import limits
from workbook.errors import InputError
from workbook.exercise.answer_types import WeightsAnswer
from workbook.exercise.keys import fill
from workbook.exercise.kind import Kind
from workbook.exercise.lines import Found, Given, Line, Lines
from workbook.exercise.mistakes import ROOT_FORGOTTEN
from workbook.exercise.settings import Settings
from workbook.exercise.steps import Answer, Inline, Paragraph
from workbook.exercise.worked_lines import WorkedLines
from workbook.exercise.working import Working
from workbook.frozen import replace
from workbook.maths.expr import Name, call, transpose
from workbook.maths.values import Value, as_fraction, entries_of, vector
from workbook.topics.regression.data_figures import descent_figure, fit_figure
from workbook.topics.regression.data_keys import Model, Source, draw_curve, require_consistent
from workbook.topics.regression.data_models import describe, state_conventions, term_names, weight_letter
from workbook.topics.regression.data_report import (
    COUNT,
    cut_short,
    fit_answer,
    hedged,
    introduce,
    mean_line,
    note_finer_weights,
    show_code,
    stated,
    stated_weights,
)
from workbook.topics.regression.data_study import Fitted, Study, file_version, fit, load
from workbook.topics.regression.least_squares import ONES_FORGOTTEN

_X, _Y, _D, _LAMBDA, _DISTANCE, _FIT, _WEIGHTS = map(Name, ("X", "y", "D", "lambda", "d", "fit", "weights"))
_SSE, _SAE, _MSE, _RMSE, _MAE = map(Name, ("SSE", "SAE", "MSE", "RMSE", "MAE"))
_HIGHEST_DRAWN_POWER = 3


@dataclass(frozen=True, kw_only=True)
class Keys(Model, Source):
    pass


def settle(asked: Keys) -> Keys:
    require_consistent(asked)
    return asked


def draw(asked: Keys, random: Random) -> Keys:
    return fill(asked, data=draw_curve(min(asked.degree, _HIGHEST_DRAWN_POWER), random))


# Every part of every paper starts from the same fit, until the data file has another `version`.
@lru_cache(maxsize=limits.EXERCISES)
def _solved(given: Keys, places: int, version: object) -> tuple[Study, Fitted]:
    study = load(given, [given])
    return study, fit(study, given, study.features, places)


def calculate(given: Keys, settings: Settings) -> Lines:
    version = file_version(given)
    _, fitted = yield Found(_FIT, _solved(given, settings.decimals, version))
    exact = not fitted.run

    def through_the_origin(mistake: str) -> Value | None:
        if mistake == ONES_FORGOTTEN and given.intercept:
            with suppress(InputError):
                return vector([0, *_solved(replace(given, intercept=False), settings.decimals, version)[1].weights])
        return None

    def listed(weights: Value) -> list[Answer]:
        return [fit_answer(as_fraction(weight), exact=fitted.is_exact) for weight in entries_of(weights)]

    theta = yield Found(
        _WEIGHTS,
        vector(fitted.weights),
        lead=weight_letter(settings),
        wrong=through_the_origin,
        answer="theta",
        as_answer=listed if len(fitted.weights) > 1 else lambda weight: listed(weight)[0],
        type=WeightsAnswer(intercept=given.intercept, degree=0 if given.standardize else given.degree),
        keeps_small=fitted.has_sound_weights,
    )
    if fitted.run:
        yield Found(_DISTANCE, fitted.distance, answer="distance", asked=False, as_answer=_in_decimals)

    weights = tuple(map(as_fraction, entries_of(theta)))
    squared, absolute = fitted.sums_with(weights)
    # With no slope, there is nothing left to multiply.
    is_flat, small = not any(weights[given.intercept :]), fitted.has_sound_errors
    yield Given(COUNT, len(fitted.measured_rows))
    yield Found(_SSE, cut_short(squared, exact=exact), keeps_small=small)
    yield Found(_SAE, cut_short(absolute, exact=exact), keeps_small=small)
    mse = yield mean_line(_MSE, _SSE, squared, fitted, answer="mse", trivial=is_flat, keeps_small=small)
    yield Line(
        _RMSE,
        call("sqrt", _MSE),
        wrong={ROOT_FORGOTTEN: _MSE},
        answer="rmse",
        as_answer=_in_decimals,
        trivial=mse in (0, 1),
        keeps_small=small,
    )
    yield mean_line(_MAE, _SAE, absolute, fitted, answer="mae", trivial=is_flat, keeps_small=small)
    return {"theta": listed(theta)}


def _in_decimals(value: Value) -> Answer:
    return fit_answer(as_fraction(value), exact=False)


def write(given: Keys, working: Working, lines: WorkedLines) -> None:
    (study, fitted), theta = lines[_FIT].value, weight_letter(working.settings)
    introduce(working, given, study)
    working.question.add(Paragraph(tuple(describe(working, study, fitted))))
    state_conventions(working, [fitted])
    working.question.say("question" if given.intercept else "question-no-intercept", theta=theta)
    working.question.say("data.rounding", count=working.settings.decimals)

    working.keeps_small = fitted.has_sound_weights
    _explain_method(working, fitted, theta, tested=bool(given.test_size))
    working.hold(theta, vector(_tabulate_weights(working, study, fitted, theta)))
    lines.state("theta", hedged(working.stated(theta), exact=not fitted.run))
    if run := fitted.run:
        distance = stated(working, _DISTANCE, lines[_DISTANCE].value, bare=False, exact=False)
        working.steps.say("distance", distance=distance)
        working.figure(working.steps, lambda: descent_figure(run))
    working.keeps_small = fitted.has_sound_errors
    _show_errors(working, lines, exact=not run, tested=bool(given.test_size))
    working.figure(working.steps, lambda: fit_figure(study, fitted))
    show_code(working, given, study, [fitted])


def _explain_method(working: Working, fitted: Fitted, theta: Name, *, tested: bool) -> None:
    model, steps = fitted.model, working.steps
    steps.heading("weights")
    steps.say("design", X=_X, y=_Y, rows=len(fitted.problem.rows), count=len(fitted.weights))
    if model.intercept:
        steps.say("ones")
    if model.standardize:
        steps.say("scaled")
        if tested:
            steps.say("scaled-test")
    if model.lasso:
        steps.say("lasso", count=fitted.zeros)
        return
    if model.ridge:
        steps.say("penalty" if model.intercept else "penalty-on-all", penalty=_LAMBDA, D=_D)
    steps.say("optimum" if fitted.run else "normal")
    gram = transpose(_X) * _X + _LAMBDA * _D if model.ridge else transpose(_X) * _X
    steps.show(working.notation(gram * theta, "=", transpose(_X) * _Y))


def _tabulate_weights(working: Working, study: Study, fitted: Fitted, theta: Name) -> list[Value]:
    """Returns the weights as the table has them."""
    intercept, scaling = fitted.model.intercept, fitted.scaling
    names = [theta.at(k + (not intercept)) for k in range(len(fitted.weights))]
    columns: dict[str, list[Inline]] = {"data.weight": list(names), "data.column": term_names(study, fitted)}
    if fitted.model.standardize:
        for heading, letter, values in (("mean", "mu", scaling.centres), ("deviation", "sigma", scaling.spreads)):
            cells = (stated(working, Name(letter).at(k), value) for k, value in enumerate(values, 1))
            columns[heading] = [*["–"] * intercept, *cells]
    if fitted.run:
        columns["best"] = [stated(working, name, value) for name, value in zip(names, fitted.optimum, strict=True)]
    weights = stated_weights(working, names, fitted)
    columns["value"] = list(weights)
    working.steps.table(map(working.phrase, columns), zip(*columns.values(), strict=True))
    note_finer_weights(working, weights)
    if fitted.model.standardize:
        working.steps.say("data.scaled-weights")
    return [working.quantity(name).value for name in names]


def _show_errors(working: Working, lines: WorkedLines, *, exact: bool, tested: bool) -> None:
    squared, absolute = (stated(working, name, lines[name].value, bare=False, exact=exact) for name in (_SSE, _SAE))
    count = working.given(COUNT, lines[COUNT].value)
    working.steps.heading("errors")
    working.steps.say("sums-test" if tested else "sums-all", n=count, squared=squared, absolute=absolute)
    for name in (_MSE, _RMSE, _MAE):
        working.steps.show(hedged(lines.chain(lines[name]), exact=exact))
        lines.state(name.text.lower(), hedged(working.stated(name), exact=exact))


KIND = Kind(
    name="fit",
    summary="Fit a linear model to a data file or to generated points, and measure its error.",
    example="""
        data = { curve = "0.5x^2 + x + 2", range = [-3, 3], samples = 100, noise = 1, seed = 666 }
        degree = 2
        test_size = 0.2
    """,
    keys=Keys,
    settle=settle,
    draw=draw,
    calculate=calculate,
    write=write,
    mistakes=(ROOT_FORGOTTEN, ONES_FORGOTTEN),
    by_computer=True,
)
