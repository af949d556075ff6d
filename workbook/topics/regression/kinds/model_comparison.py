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
from workbook.exercise.keys import fill, is_drawn, key, read_keys
from workbook.exercise.kind import Kind
from workbook.exercise.lines import Found, Given, Lines
from workbook.exercise.settings import Settings
from workbook.exercise.steps import Chain, Inline, Paragraph, listing, phrase
from workbook.exercise.worked_lines import WorkedLines
from workbook.exercise.working import Working
from workbook.maths.expr import Expr, Name
from workbook.maths.rounding import write_exact
from workbook.maths.values import as_fraction, entries_of, vector
from workbook.topics.regression.data_figures import comparison_figure, complexity_figure, rows_of_panels
from workbook.topics.regression.data_keys import Model, Source, draw_curve, read_test_size, require_consistent
from workbook.topics.regression.data_models import describe, short_names, state_conventions, term_names, weight_letter
from workbook.topics.regression.data_report import (
    COUNT,
    cut_short,
    introduce,
    mean_line,
    note_finer_weights,
    show_code,
    stated,
    stated_weights,
)
from workbook.topics.regression.data_study import Fitted, Study, file_version, fit, load

_MSE, _SSE, _FITS, _WEIGHTS, _ZEROS = map(Name, ("MSE", "SSE", "fits", "weights", "zeros"))
_OVERFITS, _TRAINING_ROWS = Name("overfits"), "training-rows"
_MOST_DRAWS = 12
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
    test_size: Fraction = key(
        read_test_size,
        "The share or number of rows held out. Default: some, unless `data` and `models` are both given.",
    )
    ask_overfit: bool = key(
        readers.flag,
        "Whether to ask which model overfits most. Default: yes, unless `data` and `models` are both given.",
    )


def settle(asked: Keys) -> Keys:
    is_ours, is_file = is_drawn(asked.data) or is_drawn(asked.models), isinstance(asked.data, Path)
    # A curve keeps few training rows, so that degree 10 has room to overfit.
    held_out = Fraction(1, 5 if is_file else 2) * is_ours
    asked = fill(asked, models=_FOR_A_FILE if is_file else _FOR_A_CURVE, test_size=held_out)
    asked = fill(asked, ask_overfit=is_ours and bool(asked.test_size) and len(asked.models) > 1)
    if asked.ask_overfit and not asked.test_size:
        raise InputError("`ask_overfit` needs rows that are held out. Add `test_size`, such as 0.3.")
    return asked


def draw(asked: Keys, random: Random) -> Keys:
    """With the default models, looks for points on which degree 10 overfits and each penalty is seen to help."""
    for _ in range(_MOST_DRAWS):
        keys = fill(asked, data=draw_curve(2, random))
        if asked.models != _FOR_A_CURVE or not asked.test_size:
            break
        _, fits = _solved(keys, Settings().decimals, file_version(keys))
        _, square, flexible, *penalised = (fitted.errors.mean_square for fitted in fits)
        if flexible > _MUCH_LARGER * max(square, *penalised) and _most_overfitted(fits) == 3:
            break
    return keys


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
    if given.ask_overfit:
        yield Found(_OVERFITS, _most_overfitted(fits), answer="overfits", prompt=phrase("model-comparison.overfitted"))


def _most_overfitted(fits: Sequence[Fitted]) -> int:
    """Returns the number of the worst on the test rows, of the models that beat the best in training, or else 0."""
    tested = [fitted.errors.mean_square for fitted in fits]
    training = [fitted.training_errors.mean_square for fitted in fits]
    best = tested.index(min(tested))
    closer = [k for k in range(len(fits)) if training[k] < training[best] and tested[k] > tested[best]]
    return max(closer, key=tested.__getitem__, default=-1) + 1


def _on_the_training_rows(fitted: Fitted, mistake: str) -> Expr | None:
    error = fitted.training_errors.mean_square
    return write_exact(cut_short(error, exact=False)) if mistake == _TRAINING_ROWS else None


def write(given: Keys, working: Working, lines: WorkedLines) -> None:
    study, fits = lines[_FITS].value
    labels = [working.phrase("model", number=number) for number in range(1, len(fits) + 1)]
    introduce(working, given, study)
    names = short_names(fits)
    for label, name, fitted in zip(labels, names, fits, strict=True):
        opening = working.phrase("opening", model=label, name=name)
        working.question.add(Paragraph((opening, *describe(working, study, fitted))))
    working.question.close()
    state_conventions(working, fits)
    working.question.say("question")
    if has_lasso := any(fitted.model.lasso for fitted in fits):
        working.question.say("count-zeros")
    if given.ask_overfit:
        working.question.say("which-overfits")
    working.question.say("data.rounding", count=working.settings.decimals)

    working.keeps_small = all(fitted.has_sound_weights for fitted in fits)
    _tabulate_weights(working, study, fits, labels)
    working.keeps_small = all(fitted.has_sound_errors for fitted in fits)
    errors = [Fraction(lines[_MSE.at(k + 1)].value) for k in range(len(fits))]
    zeros = [lines[_ZEROS.at(k + 1)].value for k in range(len(fits))]
    titles = [working.phrase("named", number=number, name=name) for number, name in enumerate(names, 1)]
    columns: dict[str, Sequence[Inline]] = {"heading": titles}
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
    if given.ask_overfit:
        number = lines[_OVERFITS].value
        lines.state("overfits", working.phrase("overfits-most" if number else "none-overfits", number=number))
    for numbers in rows_of_panels(len(fits)):
        working.figure(working.steps, partial(comparison_figure, study, fits, titles, numbers))
    working.figure(working.steps, partial(complexity_figure, study, fits))

    for k, (label, fitted, error, count) in enumerate(zip(labels, fits, errors, zeros, strict=True), 1):
        lines.state(f"mse_{k}", _stated(working, _MSE.at(k), fitted, error, bare=False))
        lines.state(f"zeros_{k}", working.phrase("has", model=label, count=count))
    show_code(working, given, study, fits)


def _stated(working: Working, name: Name, fitted: Fitted, value: Fraction, *, bare: bool = True) -> Chain:
    return stated(working, name, value, bare=bare, exact=not fitted.run)


def _tabulate_weights(working: Working, study: Study, fits: Sequence[Fitted], labels: Sequence[Inline]) -> None:
    theta, columns = weight_letter(working.settings), []
    names: dict[object, Inline] = {}
    for fitted in fits:
        terms: list[object] = [*[None] * fitted.model.intercept, *fitted.terms]
        names.update(zip(terms, term_names(study, fitted), strict=True))
        columns.append(dict(zip(terms, stated_weights(working, [theta] * len(terms), fitted), strict=True)))
    rows: list[list[Inline]] = [[name, *(column.get(term, "–") for column in columns)] for term, name in names.items()]
    working.steps.heading("weights")
    working.steps.say("fit-each")
    if any(len(column) < len(names) for column in columns):
        working.steps.say("dashes")
    working.steps.table([working.phrase("data.column"), *labels], rows)
    if scaled := [k for k, fitted in enumerate(fits, 1) if fitted.model.standardize]:
        working.steps.say("scaled", number=listing(scaled), count=len(scaled))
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
    if tested:
        _say_what_penalties_did(working, fits, errors)


def _say_what_penalties_did(working: Working, fits: Sequence[Fitted], errors: Sequence[Fraction]) -> None:
    """Sets each penalised model beside the one with the same columns and no penalty."""
    for k, plain in enumerate(fits):
        if plain.model.ridge or plain.model.lasso or plain.run:
            continue
        shape = plain.terms, plain.model.intercept
        alike = [j for j, other in enumerate(fits) if (other.terms, other.model.intercept) == shape]
        if helped := [j + 1 for j in alike if (fits[j].model.ridge or fits[j].model.lasso) and errors[j] < errors[k]]:
            working.steps.say("helps", number=listing(helped), count=len(helped), plain=k + 1)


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
