"""Fits several models to the same data, to show underfitting, overfitting and what a penalty does."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache, partial
from pathlib import Path
from random import Random

from workbook import limits
from workbook.errors import InputError, errors_in
from workbook.exercise import readers
from workbook.exercise.keys import fill, key, read_keys
from workbook.exercise.kind import Kind
from workbook.exercise.lines import Found, Given, Lines
from workbook.exercise.settings import Settings
from workbook.exercise.steps import Chain, Inline, Paragraph, listing, phrase
from workbook.exercise.worked_lines import WorkedLines
from workbook.exercise.working import Working
from workbook.maths.expr import Expr, Name
from workbook.maths.rounding import write_exact
from workbook.maths.values import as_fraction, entries_of, vector
from workbook.topics.regression.data_figures import comparison_figure, rows_of_panels
from workbook.topics.regression.data_keys import Model, Source, draw_curve, require_consistent
from workbook.topics.regression.data_report import (
    COUNT,
    cut_short,
    describe,
    introduce,
    mean_line,
    note_finer_weights,
    show_code,
    stated,
    stated_weights,
    term_names,
    weight_letter,
)
from workbook.topics.regression.data_study import Fitted, Study, file_version, fit, load

_MSE, _SSE, _FITS, _WEIGHTS, _ZEROS = map(Name, ("MSE", "SSE", "fits", "weights", "zeros"))
_TRAINING_ROWS = "training-rows"
_PENALTY, _CLEARLY_LARGER, _MUCH_LARGER = Fraction(1, 10), Fraction(11, 10), Fraction(3, 2)
_FOR_A_CURVE = (
    *(Model(degree=degree) for degree in (1, 2, 10)),
    Model(degree=10, standardize=True, ridge=_PENALTY),
    Model(degree=10, standardize=True, lasso=_PENALTY),
)
_FOR_A_FILE = (
    Model(standardize=True),
    Model(standardize=True, ridge=Fraction(10)),
    Model(standardize=True, lasso=_PENALTY),
)


@readers.reads("a table")
def _model(raw: object) -> Model:
    if not isinstance(raw, Mapping):
        raise InputError("each model is a table, as in [{ degree = 1 }, { degree = 10, ridge = 0.1 }].")
    require_consistent(model := read_keys(Model, raw))
    return model


@dataclass(frozen=True, kw_only=True)
class Keys(Source):
    models: tuple[Model, ...] = key(
        readers.list_of(_model, limits.MODELS), "A table for each model, with the keys of `fit` that describe one."
    )


def settle(asked: Keys) -> Keys:
    return fill(asked, models=_FOR_A_FILE if isinstance(asked.data, Path) else _FOR_A_CURVE)


def draw(asked: Keys, random: Random) -> Keys:
    return fill(asked, data=draw_curve(2, random))


# Every part of every paper starts from the same fit, until the data file has another `version`.
@lru_cache(maxsize=limits.EXERCISES)
def _solved(given: Keys, places: int, version: object) -> tuple[Study, list[Fitted]]:
    study, fits = load(given, given.models), []
    for number, (model, features) in enumerate(zip(given.models, study.choices, strict=True), 1):
        with errors_in(f"model {number}"):
            fits.append(fit(study, model, features, places))
    return study, fits


def calculate(given: Keys, settings: Settings) -> Lines:
    _, fits = yield Found(_FITS, _solved(given, settings.decimals, file_version(given)))
    small = all(fitted.has_sound_errors for fitted in fits)
    yield Given(COUNT, len(fits[0].measured_rows))
    for k, fitted in enumerate(fits):
        weights = yield Found(_WEIGHTS, vector(fitted.weights))
        squared, _ = fitted.sums_with(tuple(entries_of(weights)))
        yield Found(_SSE, cut_short(squared, exact=not fitted.run))
        wrong = partial(_on_the_training_rows, fitted) if given.test_size else None
        yield mean_line(_MSE.at(k + 1), _SSE, squared, fitted, wrong=wrong, answer=("mse", k), keeps_small=small)
    for k, fitted in enumerate(fits):
        prompt = phrase("model-comparison.zeros-of", model=phrase("model-comparison.model", number=k + 1))
        yield Found(_ZEROS.at(k + 1), fitted.zeros, answer=("zeros", k), asked=bool(fitted.model.lasso), prompt=prompt)
    return None


def _on_the_training_rows(fitted: Fitted, mistake: str) -> Expr | None:
    error = fitted.training_errors.mean_square
    return write_exact(cut_short(error, exact=False)) if mistake == _TRAINING_ROWS else None


def write(given: Keys, working: Working, lines: WorkedLines) -> None:
    study, fits = lines[_FITS].value
    labels = [working.phrase("model", number=number) for number in range(1, len(fits) + 1)]
    introduce(working, given, study)
    for label, fitted in zip(labels, fits, strict=True):
        opening = [working.phrase("opening", model=label)]
        if fitted.features != study.features:
            opening.append(working.phrase("uses", features=listing(feature.name for feature in fitted.features)))
        working.question.add(Paragraph((*opening, *describe(fitted))))
    working.question.close()
    working.question.say("question")
    if has_lasso := any(fitted.model.lasso for fitted in fits):
        working.question.say("count-zeros")
    working.question.say("data.rounding", count=working.settings.decimals)

    working.keeps_small = all(fitted.has_sound_weights for fitted in fits)
    _tabulate_weights(working, fits, labels)
    working.keeps_small = all(fitted.has_sound_errors for fitted in fits)
    errors = [Fraction(lines[_MSE.at(k + 1)].value) for k in range(len(fits))]
    zeros = [lines[_ZEROS.at(k + 1)].value for k in range(len(fits))]
    columns: dict[str, Sequence[Inline]] = {"heading": labels}
    if given.test_size:
        columns["training-error"] = [
            _stated(working, _MSE, fitted, fitted.training_errors.mean_square) for fitted in fits
        ]
    columns["test-error" if given.test_size else "error"] = [
        _stated(working, _MSE, *pair) for pair in zip(fits, errors, strict=True)
    ]
    if has_lasso:
        columns["zeros"] = zeros
    working.steps.heading("errors")
    working.steps.say("mean-square")
    working.steps.table(map(working.phrase, columns), zip(*columns.values(), strict=True))
    _conclude(working, fits, errors, tested=bool(given.test_size))
    for numbers in rows_of_panels(len(fits)):
        working.figure(working.steps, partial(comparison_figure, study, fits, numbers))

    for k, (label, fitted, error, count) in enumerate(zip(labels, fits, errors, zeros, strict=True), 1):
        lines.state(f"mse_{k}", _stated(working, _MSE.at(k), fitted, error, bare=False))
        lines.state(f"zeros_{k}", working.phrase("has", model=label, count=count))
    show_code(working, given, study, fits)


def _stated(working: Working, name: Name, fitted: Fitted, value: Fraction, *, bare: bool = True) -> Chain:
    return stated(working, name, value, bare=bare, exact=not fitted.run)


def _tabulate_weights(working: Working, fits: Sequence[Fitted], labels: Sequence[Inline]) -> None:
    theta, columns = weight_letter(working.settings), []
    names: dict[object, Inline] = {}
    for fitted in fits:
        terms: list[object] = [*[None] * fitted.model.intercept, *fitted.terms]
        names.update(zip(terms, term_names(fitted), strict=True))
        columns.append(dict(zip(terms, stated_weights(working, [theta] * len(terms), fitted), strict=True)))
    rows: list[list[Inline]] = [[name, *(column.get(term, "–") for column in columns)] for term, name in names.items()]
    working.steps.heading("weights")
    working.steps.say("fit-each")
    if any(len(column) < len(names) for column in columns):
        working.steps.say("dashes")
    working.steps.table([working.phrase("data.column"), *labels], rows)
    note_finer_weights(working, (cell for column in columns for cell in column.values()))


def _shown(working: Working, error: Fraction) -> Fraction:
    return as_fraction(working.as_result(error).carried().value)


def _conclude(working: Working, fits: Sequence[Fitted], errors: Sequence[Fraction], *, tested: bool) -> None:
    best = errors.index(min(errors))
    working.steps.say("best-tested" if tested else "best-untested", number=best + 1)
    # A difference that the table does not show is no sign of anything.
    errors = [_shown(working, error) for error in errors]
    training = [_shown(working, fitted.training_errors.mean_square) for fitted in fits]
    simpler = [k for k, fitted in enumerate(fits) if len(fitted.weights) < len(fits[best].weights)]
    worse_when_tested = [k for k in range(len(fits)) if errors[k] > max(training[k], errors[best]) * _CLEARLY_LARGER]
    signs = {
        "underfits": [k + 1 for k in simpler if training[k] > training[best] * _MUCH_LARGER],
        "overfits": [k + 1 for k in worse_when_tested if k not in simpler and training[k] < training[best]],
    }
    for sign, numbers in signs.items():
        if numbers:
            working.steps.say(sign, number=listing(numbers), count=len(numbers), best=best + 1)
    penalties = [name for name in ("ridge", "lasso") if any(getattr(fitted.model, name) for fitted in fits)]
    for wording in ["penalties", *penalties] if penalties else ():
        working.steps.say(wording)


KIND = Kind(
    name="model-comparison",
    summary="Compare models on the same data: underfitting, overfitting, ridge and Lasso.",
    example="""
        data = { curve = "0.5x^2 + x + 2", range = [-3, 3], samples = 40, noise = 1, seed = 666 }
        models = [{ degree = 1 }, { degree = 2 }, { degree = 10 }, { degree = 10, standardize = true, lasso = 0.1 }]
        test_size = 0.3
    """,
    keys=Keys,
    settle=settle,
    draw=draw,
    calculate=calculate,
    write=write,
    mistakes=(_TRAINING_ROWS,),
    by_computer=True,
)
