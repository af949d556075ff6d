"""Fits a linear model to a table of data, and measures its error."""

from __future__ import annotations

from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache
from pathlib import Path
from random import Random

from workbook import limits
from workbook.errors import InputError
from workbook.exercise.answer_types import WeightsAnswer
from workbook.exercise.earlier_answers import their_numbers
from workbook.exercise.keys import fill
from workbook.exercise.kind import Answers, Attempt, Kind
from workbook.exercise.steps import Answer, Inline, Paragraph
from workbook.exercise.working import Working
from workbook.frozen import replace
from workbook.maths.expr import Name, call, transpose
from workbook.maths.values import Value, vector
from workbook.topics.regression.data_figures import descent_figure, fit_figure
from workbook.topics.regression.data_keys import Model, Source, draw_curve, require_consistent
from workbook.topics.regression.data_report import (
    as_answer,
    describe,
    hedged,
    introduce,
    note_finer_weights,
    show_code,
    stated,
    stated_weights,
    term_names,
    weight_letter,
)
from workbook.topics.regression.data_study import Fitted, Study, fit, load, shortened
from workbook.topics.regression.exact_fit import residuals, root
from workbook.topics.regression.least_squares import ONES_FORGOTTEN
from workbook.topics.regression.measures import ROOT_FORGOTTEN, rmse_from

_X, _Y, _D, _LAMBDA, _N, _DISTANCE = map(Name, ("X", "y", "D", "lambda", "n", "d"))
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


def work(given: Keys, working: Working) -> Answers:
    study, theta = load(given, [given]), weight_letter(working)
    fitted = fit(study, given, study.features, working.settings.decimals)
    introduce(working, given, study)
    working.question.add(Paragraph(tuple(describe(fitted))))
    working.question.say("question" if given.intercept else "question-no-intercept", theta=theta)
    working.question.say("data.rounding", count=working.settings.decimals)

    working.keeps_small = fitted.has_sound_weights
    _explain_method(working, fitted, theta, tested=bool(given.test_size))
    held = _tabulate_weights(working, fitted, theta)
    weights = [as_answer(weight, exact=fitted.is_exact) for weight in fitted.weights]
    working.hold(theta, vector(held))
    statement = hedged(working.stated(theta), exact=not fitted.run)
    model = WeightsAnswer(intercept=given.intercept, degree=0 if given.standardize else given.degree)
    working.part("theta", theta, statement, weights if len(weights) > 1 else weights[0], model)
    answers: dict[str, Answer] = {"theta": weights}
    if run := fitted.run:
        working.steps.say("distance", distance=stated(working, _DISTANCE, fitted.distance, bare=False, exact=False))
        working.figure(working.steps, lambda: descent_figure(run))
        answers["distance"] = as_answer(fitted.distance, exact=False)
    working.keeps_small = fitted.has_sound_errors
    answers |= _measure(working, fitted, tested=bool(given.test_size))
    working.figure(working.steps, lambda: fit_figure(study, fitted))
    show_code(working, given, study, [fitted])
    return answers


def rework(given: Keys, attempt: Attempt) -> Answer | None:
    name, saved = (None, _MSE, _RMSE, _MAE)[attempt.part], isinstance(given.data, Path) and given.data.stat().st_mtime
    study, fitted = _fitted(given, attempt.settings.decimals, saved)
    their_weights = their_numbers(attempt, 0) if name else None
    their_mse = their_numbers(attempt, 1) if name == _RMSE else None
    weights, errors = their_weights or list(fitted.weights), fitted.errors
    if attempt.mistake == ROOT_FORGOTTEN and name != _RMSE:
        return None
    if attempt.mistake == ONES_FORGOTTEN:
        if their_weights or their_mse or not given.intercept:
            return None
        try:
            weights = [
                Fraction(0),
                *_fitted(replace(given, intercept=False), attempt.settings.decimals, saved)[1].weights,
            ]
        except InputError:
            return None
    if name is None:
        answers = [as_answer(weight, exact=fitted.is_exact) for weight in weights]
        return answers if len(answers) > 1 else answers[0]
    if tuple(weights) != fitted.weights and not their_mse:
        if len(weights) != len(fitted.weights) or not any(weights[given.intercept :]):
            return None
        errors = residuals(fitted.problem, fitted.scaling.line(weights), study.split.test or study.split.train)
    if name == _RMSE:
        mse = their_mse[0] if their_mse else shortened(errors.mean_square)
        return rmse_from(mse, fitted.errors.mean_square, attempt)
    return as_answer(errors.mean_square if name == _MSE else errors.mean_absolute, exact=fitted.run is None)


@lru_cache(maxsize=limits.EXERCISES)
def _fitted(given: Keys, places: int, saved: float) -> tuple[Study, Fitted]:
    """Every part of every paper starts from the same fit, until the data file is `saved` again."""
    study = load(given, [given])
    return study, fit(study, given, study.features, places)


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
        steps.say("lasso", count=fitted.weights[model.intercept :].count(Fraction(0)))
        return
    if model.ridge:
        steps.say("penalty" if model.intercept else "penalty-on-all", penalty=_LAMBDA, D=_D)
    steps.say("optimum" if fitted.run else "normal")
    gram = transpose(_X) * _X + _LAMBDA * _D if model.ridge else transpose(_X) * _X
    steps.show(working.notation(gram * theta, "=", transpose(_X) * _Y))


def _tabulate_weights(working: Working, fitted: Fitted, theta: Name) -> list[Value]:
    """Returns the weights as the table has them."""
    intercept, scaling = fitted.model.intercept, fitted.scaling
    names = [theta.at(k + (not intercept)) for k in range(len(fitted.weights))]
    columns: dict[str, list[Inline]] = {"data.weight": list(names), "data.column": term_names(fitted)}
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
    return [working.quantity(name).value for name in names]


def _measure(working: Working, fitted: Fitted, *, tested: bool) -> dict[str, Answer]:
    errors, exact = fitted.errors, not fitted.run
    working.steps.heading("errors")
    working.steps.say(
        "sums-test" if tested else "sums-all",
        n=working.given(_N, len(errors.units)),
        squared=stated(working, _SSE, errors.squared, bare=False, exact=exact),
        absolute=stated(working, _SAE, errors.absolute, bare=False, exact=exact),
    )
    answers: dict[str, Answer] = {}
    for name, formula, answer in (
        (_MSE, _SSE / _N, as_answer(errors.mean_square, exact=exact)),
        (_RMSE, call("sqrt", _MSE), as_answer(root(shortened(errors.mean_square)), exact=False)),
        (_MAE, _SAE / _N, as_answer(errors.mean_absolute, exact=exact)),
    ):
        working.steps.show(hedged(working.let(name, formula), exact=exact))
        working.part(name.text.lower(), name, hedged(working.stated(name), exact=exact), answer)
        answers[name.text.lower()] = answer
    return answers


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
    work=work,
    rework=rework,
    mistakes=(ROOT_FORGOTTEN, ONES_FORGOTTEN),
    by_computer=True,
)
