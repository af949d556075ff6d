"""Fits a linear model by full, stochastic, mini-batch or stochastic average gradient descent."""

from collections.abc import Sequence
from functools import lru_cache, partial
from typing import Literal

from workbook.exercise.answer_types import WeightsAnswer
from workbook.exercise.kind import Answers, Kind
from workbook.exercise.settings import Settings
from workbook.exercise.steps import Answer, Inline, Link, listing
from workbook.exercise.weights import weight_name
from workbook.exercise.working import Working
from workbook.frozen import replace
from workbook.maths.compute import compute
from workbook.maths.expr import Derivative, Emphasis, Expr, Name, Quotient, Tuple, as_expr, point, total, transpose
from workbook.maths.failures import Undecidable
from workbook.maths.rounding import write_exact
from workbook.maths.values import column, entries_of, matrix, vector
from workbook.topics.descent import report
from workbook.topics.descent.divergence import gradient_grows
from workbook.topics.descent.iteration import Iteration, rate_name, shown_steps
from workbook.topics.descent.linear_loss import COUNT, SAMPLE, Model, X, Y
from workbook.topics.descent.mistakes import MISTAKES
from workbook.topics.descent.regression_keys import Keys, draw, settle
from workbook.topics.descent.run import Run
from workbook.topics.descent.step import Step
from workbook.topics.regression.loss_forms import LOSSES

_G, _J = Name("g"), Name("J")
_MEAN = Name("g", accent="bar")
_RESERVED = (X, Y, SAMPLE, COUNT, _G, _J, Name("I"))
_MOST_POINTS_IN_A_SENTENCE = 6
_MOST_STORED_IN_A_CELL, _MOST_STORED_IN_A_ROW = 4, 12
_MOST_WEIGHTS_SOLVED_FOR = 5
_MOST_TERMS_OVER_A_BAR, _MOST_ZEROS_ADDED = 5, 6
_course = lru_cache(maxsize=16)(Keys.course)


def work(given: Keys, working: Working) -> Answers:
    settings, working.keeps_small = working.settings, False
    descent = given.descent(report.carried_places(settings))
    run = report.usable_run(descent, given.first_state, given.batches, settings.decimals)

    symbol = weight_name(settings, [name.text for name in _RESERVED]) if settings.weight_symbol else Name("w")
    model = Model(symbol, len(given.rows[0]), given.intercept, LOSSES[given.loss])
    iteration = Iteration(working, symbol, model.weights, rate_name(working, [*_RESERVED, symbol]), len(run.steps))
    working.title = working.phrase(f"title-{given.method}")
    _ask(given, model, iteration)
    _explain(given, model, iteration)
    _write_steps(given, model, iteration, run)

    diverges = partial(gradient_grows, descent, run) if given.method == "full" else None
    report.remark_on_ending(iteration, run, _J, diverges)
    report.remark_on_rounding(iteration, descent, run)
    _remark_on_least_squares(given, working)
    return _answers(run)


def _ask(given: Keys, model: Model, iteration: Iteration) -> None:
    working, question = iteration.working, iteration.working.question
    data = [(*row, target) for row, target in zip(given.rows, given.y, strict=True)]
    for number, values in enumerate(data, 1):
        for name, value in zip([*model.inputs(as_expr(number)), Y.at(number)], values, strict=True):
            working.given(name, value)
    count = working.given(COUNT, len(data))
    line = working.notation(Name("y", accent="hat"), "=", model.prediction(model.weights, None))
    loss = working.define_function(_J, model.weights, model.total_loss())
    if model.features == 1 and len(data) <= _MOST_POINTS_IN_A_SENTENCE:
        points = listing(Tuple(tuple(map(write_exact, values))) for values in data)
        question.say("fit-points", model=line, points=points, size=count, loss=loss, count=len(data))
    else:
        question.say("fit-table", model=line, size=count, loss=loss)
        header = [SAMPLE, *model.inputs(SAMPLE), Y.at(SAMPLE)]
        question.table(header, ([number, *map(write_exact, values)] for number, values in enumerate(data, 1)))
    if len(model.weights) > 1:
        question.say("descent.layout", layout=iteration.layout())
    start, rate = iteration.start(given.first_state.point), working.given(iteration.rate, given.rate)
    question.say("descent.start", start=start, rate=rate)
    if given.method != "full" or working.settings.rounding == "carried":
        question.say("ask-sample-loss", loss=model.sample_loss(), gradient=_G.at(SAMPLE))
    question.say(f"ask-{_convention(given)}", count=given.steps)
    if given.method != "full":
        _ask_order(given, working)
    iteration.ask(given.steps, combines=given.method != "sgd")


def _convention(given: Keys) -> str:
    return "sgd" if given.method == "sgd" else f"{given.method}-{'mean' if LOSSES[given.loss].averaged else 'sum'}"


def _ask_order(given: Keys, working: Working) -> None:
    visits = given.visits
    period = len(visits)
    if len(shown_steps(period)) < period:
        lengths = range(1, min(period // 2, len(given.y) ** 2) + 1)
        period = next((length for length in lengths if visits[length:] == visits[:-length]), period)
    if given.method == "minibatch":
        batches = (working.phrase("batch", samples=listing(visit, conjoined=False)) for visit in visits[:period])
        working.question.say("order-batches", order=listing(batches, conjoined=False), count=period)
    else:
        order = listing((number for [number] in visits[:period]), conjoined=False)
        working.question.say("order-samples", order=order, count=period)
    if period < len(visits):
        working.question.say("order-repeats", steps=len(visits))


def _explain(given: Keys, model: Model, iteration: Iteration) -> None:
    working, name = iteration.working, _G.at(SAMPLE)
    partials: list[Expr] = [Derivative(model.sample_loss(), weight, partial=True) for weight in model.weights]
    formula = model.sample_gradient(model.weights, SAMPLE)
    if len(partials) == 1:
        working.mean(name, partials[0])
        working.steps.say("sample-gradient", gradient=working.claim(name, partials[0], formula))
    else:
        loss = Name("ell", SAMPLE) if model.symbol.text == "L" else Name("L", SAMPLE)
        working.steps.say("sample-loss", loss=working.define(loss, model.sample_loss()))
        named = point([Derivative(loss, weight, partial=True) for weight in model.weights])
        working.mean(name, point(partials))
        working.steps.show(working.claim(name, named, formula))
    moved_by = name if given.method == "sgd" else _combined(model)
    working.steps.say(f"rule-{_convention(given)}", gradient=moved_by, rule=iteration.rule(moved_by))
    if given.method == "sag" and len(given.y) > _MOST_ZEROS_ADDED:
        working.steps.say("unvisited")


def _combined(model: Model) -> Name:
    return _MEAN if model.loss.averaged else _G


def _write_steps(given: Keys, model: Model, iteration: Iteration, run: Run) -> None:
    working = iteration.working
    rows: list[list[Inline]] = []
    for number in iteration.asked:
        step = run.steps[number - 1]
        visited = [sample + 1 for sample in step.batch]
        gradient = _G.at(visited[0]) if given.method == "sgd" else _combined(model)
        if number in iteration.shown:
            _open_step(given, iteration, run, number)
            _write_gradient(model, iteration, number, step, combined=given.method != "sgd")
            iteration.update(number, gradient, step.point.computed)
        else:
            for sample, result in zip(visited, step.sample_gradients, strict=True):
                working.hold(_G.at(sample), vector(result.computed), carry=True)
            iteration.pass_over(number, gradient, step)
        iteration.part(number, run, WeightsAnswer(intercept=given.intercept))
        known: list[Inline] = [number] if given.method == "full" else [number, listing(visited, conjoined=False)]
        cache = _cache_cells(given, model, iteration, step) if step.before.cache else []
        rows.append([*known, *cache, iteration.cell(gradient), iteration.cell(iteration.point(number))])
    iteration.tables(_header(given, model, working), rows, known=1 if given.method == "full" else 2)


def _open_step(given: Keys, iteration: Iteration, run: Run, number: int) -> None:
    step, working = run.steps[number - 1], iteration.working
    iteration.resume(number, run)
    if number - 1 not in iteration.asked:
        for sample, stored in enumerate(step.before.cache, 1):
            working.hold(_G.at(sample), vector(stored))
    visited = [sample + 1 for sample in step.batch]
    again = bool(step.before.cache) and any(earlier.batch == step.batch for earlier in run.steps[: number - 1])
    heading = "descent.step" if given.method == "full" else "step-again" if again else "step"
    working.steps.heading(heading, step=number, samples=listing(visited), count=len(visited))


def _write_gradient(model: Model, iteration: Iteration, number: int, step: Step, *, combined: bool) -> None:
    """Shows each visited sample's gradient, and what they combine to."""
    working = iteration.working
    for sample, result in zip(step.batch, step.sample_gradients, strict=True):
        formula = model.sample_gradient(iteration.entries(number - 1), as_expr(sample + 1))
        line = working.let(_G.at(sample + 1), formula, vector(result.computed), carry=True, named=number == 1)
        working.steps.show(line)
    if not combined:
        return
    samples: Sequence[int] = range(len(step.before.cache)) or step.batch
    count = len(samples)
    if len(step.before.cache) > _MOST_ZEROS_ADDED:
        samples = [sample for sample in samples if sample in step.batch or any(step.before.cache[sample])]
    formula = total([_G.at(sample + 1) for sample in samples])
    if model.loss.averaged and count > 1:
        # A fraction's top cannot break across lines, and reads badly with fractions or vectors in it.
        nested = any(isinstance(node, Quotient | Tuple) for node in working.substituted(formula).walk())
        stacked = len(samples) <= _MOST_TERMS_OVER_A_BAR and not nested
        formula = formula / count if stacked else as_expr(1) / count * formula
    # A lone gradient has been rounded already, on its own line.
    value = step.gradient.computed if count > 1 else step.gradient.kept
    working.steps.show(working.let(_combined(model), formula, vector(value), carry=True, named=number == 1))


def _cache_layout(given: Keys, model: Model) -> Literal["tuple", "columns", "newest"]:
    """A few stored numbers share a cell. Others take a column each, unless there are too many to print at each step."""
    samples, weights = len(given.y), len(model.weights)
    if weights == 1 and samples <= _MOST_STORED_IN_A_CELL:
        return "tuple"
    return "columns" if samples * weights <= _MOST_STORED_IN_A_ROW else "newest"


def _cache_cells(given: Keys, model: Model, iteration: Iteration, step: Step) -> Sequence[Inline]:
    """Returns the stored gradients, with the new one in bold."""
    [fresh], layout = step.batch, _cache_layout(given, model)
    if layout == "newest":
        return [iteration.cell(_G.at(fresh + 1))]
    cells = [iteration.cell(_G.at(sample + 1)) for sample in range(len(given.y))]
    [link] = cells[fresh].links
    cells[fresh] = replace(cells[fresh], links=(replace(link, side=Emphasis(link.side)),))
    if layout == "columns":
        return cells
    values = Link("≈", point([cell.sides[-1] for cell in cells]))
    return [replace(iteration.working.claim(point([cell.lead for cell in cells]), values), bare=True)]


def _header(given: Keys, model: Model, working: Working) -> Sequence[Inline]:
    step, last = working.phrase("descent.step-column"), working.phrase("descent.point-column", point=model.symbol)
    visited = working.phrase("batch-column" if given.method == "minibatch" else "sample-column")
    if given.method != "sag":
        return [step, *[visited] * (given.method != "full"), working.phrase("descent.gradient-column"), last]
    stored = {
        "tuple": [working.phrase("cache-column")],
        "columns": [working.phrase("stored-column", gradient=_G.at(sample + 1)) for sample in range(len(given.y))],
        "newest": [working.phrase("new-gradient-column")],
    }[_cache_layout(given, model)]
    return [step, visited, *stored, working.phrase("mean-column" if model.loss.averaged else "sum-column"), last]


def _remark_on_least_squares(given: Keys, working: Working) -> None:
    if (count := len(given.design[0])) > _MOST_WEIGHTS_SOLVED_FOR:
        return
    design, best = Name("X"), Name("w", accent="hat")
    working.mean(design, matrix(given.design))
    working.mean(Y, column(given.y))
    formula = (transpose(design) * design) ** -1 * (transpose(design) * Y)
    try:
        weights = entries_of(compute(formula, working.scope.meanings))
    except Undecidable:
        # Dependent columns leave many best fits, and none to name.
        return
    working.hold(best, vector(weights))
    statement = replace(working.stated(best, bare=True), lead=formula)
    rounded = statement.links[-1].relation == "≈"
    working.remarks.say("least-squares-about" if rounded else "least-squares", weights=statement, count=count)


def _answers(run: Run) -> Answers:
    samples = [[run.answer(result.kept) for result in step.sample_gradients] for step in run.steps]
    answers: dict[str, Answer] = {"sample_gradients": samples, **report.path_answers(run)}
    if first := run.steps[0].before.cache:
        stored, caches = list(map(run.answer, first)), []
        for step, [fresh] in zip(run.steps, samples, strict=True):
            stored[step.batch[0]] = fresh
            caches.append(list(stored))
        answers["cache"] = caches
    return answers


KIND = Kind(
    name="regression-descent",
    summary="Fit a linear model by full, stochastic, mini-batch or stochastic average gradient descent.",
    example='method = "sag"\nx = [1, 2, 3]\ny = [2, 4, 6]\nrate = 0.1\norder = [1, 2, 1]',
    keys=Keys,
    settle=settle,
    draw=draw,
    prefers=lambda _, given, decimals: decimals >= Settings().decimals or _course(given).shows_each_step(decimals),
    work=work,
    rework=lambda given, tried: _course(given).rework(tried),
    mistakes=MISTAKES,
    carries=True,
)
