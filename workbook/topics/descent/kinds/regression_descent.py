"""Fits a linear model by full, stochastic, mini-batch or stochastic average gradient descent."""

from collections.abc import Iterator, Sequence
from functools import partial
from typing import Any, Literal

from workbook.exercise.answer_types import WeightsAnswer
from workbook.exercise.kind import Convention, Kind
from workbook.exercise.lines import Lines
from workbook.exercise.mistakes import GRADIENT_ADDED
from workbook.exercise.samples import SAMPLE_HEADING
from workbook.exercise.settings import Settings
from workbook.exercise.steps import Answer, Figure, Inline, Link, listing
from workbook.exercise.worked_lines import WorkedLines
from workbook.exercise.working import Working
from workbook.frozen import replace
from workbook.maths.compute import compute
from workbook.maths.expr import Derivative, Emphasis, Expr, Name, Quotient, Tuple, as_expr, point, total, transpose
from workbook.maths.failures import Undecidable
from workbook.maths.rounding import write_each, write_exact
from workbook.maths.values import column, entries_of, is_exact, matrix, vector
from workbook.topics.descent import optimisers
from workbook.topics.descent.calculation import descend, last_steps
from workbook.topics.descent.conventions import answers_of, mistaken_conventions
from workbook.topics.descent.divergence import gradient_grows
from workbook.topics.descent.draws import shows_each_step
from workbook.topics.descent.figures import paths_figure
from workbook.topics.descent.linear_loss import COUNT, SAMPLE, Model, Y
from workbook.topics.descent.regression_keys import Keys, descent_of, draw, settle
from workbook.topics.descent.regression_page import G, J, ask_method, convention_of, notation_of, tabulate_samples
from workbook.topics.descent.remarks import add_remarks
from workbook.topics.descent.step import (
    FACTOR_ADDED,
    FACTOR_LOST,
    IN_TURN,
    MEAN_LOST,
    SAG_SEEN,
    SAG_STALE,
    mean_of,
    sum_of,
)
from workbook.topics.descent.surface import surface
from workbook.topics.descent.write_up import WorkedStep, WriteUp
from workbook.topics.regression.loss_forms import LOSSES

_PREDICTED = Name("y", accent="hat")
_MOST_POINTS_IN_A_SENTENCE = 6
_MOST_STORED_IN_A_CELL, _MOST_STORED_IN_A_ROW = 4, 12
_MOST_WEIGHTS_SOLVED_FOR = 5
_MOST_TERMS_OVER_A_BAR, _MOST_ZEROS_ADDED = 5, 6


def calculate(given: Keys, settings: Settings) -> Lines:
    return descend(descent_of(given), notation_of(given, settings), settings)


def write(given: Keys, working: Working, lines: WorkedLines) -> None:
    page = WriteUp(descent_of(given), notation_of(given, working.settings), working, lines)
    model = given.model(page.notation.symbol)
    working.title = working.phrase(f"title-{given.method}")
    _ask(given, model, page)
    _explain(given, model, page)
    page.write_steps(partial(_write_gradient, given, model, page), WeightsAnswer(intercept=given.intercept))
    page.tables(_header(given, model, working), partial(_cells, given, model, page), 1 if given.method == "full" else 2)
    diverges = partial(gradient_grows, page.descent, page.walk, working.settings.carried_places)
    add_remarks(page, diverges if given.method == "full" else None)
    _remark_on_least_squares(given, working)
    if given.optimizer:
        working.title = working.phrase(
            "optimisers.for-regression", name=working.phrase(f"optimisers.{given.optimizer}")
        )
        working.figure(working.remarks, lambda: _figure(given, model, page))


def _figure(given: Keys, model: Model, page: WriteUp) -> Figure | None:
    if len(model.weights) > 2:
        return None
    squares = total([model.residual(as_expr(sample + 1)) ** 2 for sample in range(len(given.y))])
    loss = squares / ((1 + model.loss.halved) * (len(given.y) if model.loss.averaged else 1))
    data = {name: write_each(value, write_exact) for name, value in page.descent.objective.data.items()}
    return paths_figure(surface(loss.substitute(data), model.weights), J, page.descent, page.walk)


def _ask(given: Keys, model: Model, page: WriteUp) -> None:
    working, question = page.working, page.working.question
    data = [(*row, target) for row, target in zip(given.rows, given.y, strict=True)]
    count = working.given(COUNT, len(data))
    line = working.notation(_PREDICTED, "=", model.prediction(None))
    loss = working.define_function(J, model.weights, model.total_loss())
    if model.features == 1 and len(data) <= _MOST_POINTS_IN_A_SENTENCE:
        points = listing(Tuple(tuple(map(write_exact, values))) for values in data)
        question.say("fit-points", model=line, points=points, size=count, loss=loss, count=len(data))
    else:
        question.say("fit-table", model=line, size=count, loss=loss)
        tabulate_samples(given, model, working)
    page.start()
    if given.method != "full" or working.settings.rounding == "carried":
        question.say("ask-sample-loss", loss=model.sample_loss(), gradient=G.at(SAMPLE))
    ask_method(given, working)
    page.state_optimiser(page.notation.combined(model.loss.averaged) if page.descent.combines else G.at(SAMPLE))
    page.ask()


def _explain(given: Keys, model: Model, page: WriteUp) -> None:
    working, name = page.working, G.at(SAMPLE)
    partials: list[Expr] = [Derivative(model.sample_loss(), weight, partial=True) for weight in model.weights]
    formula = model.sample_gradient(SAMPLE)
    if len(partials) == 1:
        working.mean(name, partials[0])
        working.steps.say("sample-gradient", gradient=working.claim(name, partials[0], formula))
    else:
        loss = Name("ell", SAMPLE) if model.symbol.text == "L" else Name("L", SAMPLE)
        working.steps.say("sample-loss", loss=working.define(loss, model.sample_loss()))
        named = point([Derivative(loss, weight, partial=True) for weight in model.weights])
        working.mean(name, point(partials))
        working.steps.show(working.claim(name, named, formula))
    moved_by = name if given.method == "sgd" else page.notation.combined(model.loss.averaged)
    page.explain_rule(f"rule-{convention_of(given)}", moved_by)
    if given.method == "sag" and len(given.y) > _MOST_ZEROS_ADDED:
        working.steps.say("unvisited")


def _write_predictions(model: Model, page: WriteUp, step: WorkedStep) -> None:
    working, names = page.working, list(map(_PREDICTED.at, step.visited))
    formulas = [page.lines.before(step.stored[one], model.prediction(as_expr(one + 1))) for one in step.batch]
    for name, formula in zip(names, formulas, strict=True):
        working.hold(name, compute(formula, working.scope.meanings))
    working.steps.show(working.evaluation(point(names), point(formulas)))


def _write_gradient(given: Keys, model: Model, page: WriteUp, step: WorkedStep) -> None:
    """Shows each visited sample's gradient, and what they combine to."""
    steps, lines, visited = page.working.steps, page.lines, step.visited
    is_again = step.batch[0] in page.walk.steps[step.number - 1].before.seen
    heading = "descent.step" if given.method == "full" else "step-again" if is_again else "step"
    steps.heading(heading, step=step.number, samples=listing(visited), count=len(visited))
    formulas: list[Expr | None] = [None] * len(visited)
    if all(map(is_exact, page.walk.steps[step.number - 1].before.point)):
        formulas = [model.sample_gradient(as_expr(sample), _PREDICTED.at(sample)) for sample in visited]
        _write_predictions(given.model(Name("w")), page, step)
    for sample, written in zip(step.batch, formulas, strict=True):
        steps.show(lines.chain(step.stored[sample], named=step.number == 1, written=written))
    if not page.descent.combines:
        return
    terms, count = step.stored, len(step.stored)
    if page.descent.stores and count > _MOST_ZEROS_ADDED:
        terms = {sample: one for sample, one in terms.items() if sample in step.batch or any(entries_of(one.value))}
    formula = sum_of(tuple(terms))
    if page.descent.averaged and count > 1:
        # A fraction's top cannot break across lines, and reads badly with fractions or vectors in it.
        nodes = (node for one in terms.values() for node in lines.quantity(one).operand().walk())
        is_nested = any(isinstance(node, Quotient | Tuple) for node in nodes)
        formula = mean_of(formula, count, len(terms) <= _MOST_TERMS_OVER_A_BAR and not is_nested)
    steps.show(lines.chain(step.gradient, named=step.number == 1, written=formula))


def _cache_layout(given: Keys, model: Model) -> Literal["tuple", "columns", "newest"]:
    """A few stored numbers share a cell. Others take a column each, unless there are too many to print at each step."""
    samples, weights = len(given.y), len(model.weights)
    if weights == 1 and samples <= _MOST_STORED_IN_A_CELL:
        return "tuple"
    return "columns" if samples * weights <= _MOST_STORED_IN_A_ROW else "newest"


def _cells(given: Keys, model: Model, page: WriteUp, step: WorkedStep) -> Sequence[Inline]:
    if given.method == "full":
        return []
    visited = listing(step.visited, conjoined=False)
    return [visited, *_cache_cells(given, model, page, step)] if given.method == "sag" else [visited]


def _cache_cells(given: Keys, model: Model, page: WriteUp, step: WorkedStep) -> Sequence[Inline]:
    """Returns the stored gradients, with the new one in bold."""
    [fresh], layout = step.batch, _cache_layout(given, model)
    if layout == "newest":
        return [page.stated(step.stored[fresh], bare=True)]
    cells = [page.stated(result, bare=True) for result in step.stored.values()]
    [link] = cells[fresh].links
    cells[fresh] = replace(cells[fresh], links=(replace(link, side=Emphasis(link.side)),))
    if layout == "columns":
        return cells
    values = Link("≈", point([cell.sides[-1] for cell in cells]))
    return [replace(page.working.claim(point([cell.lead for cell in cells]), values), bare=True)]


def _header(given: Keys, model: Model, working: Working) -> Sequence[Inline]:
    visited = working.phrase("batch-column") if given.method == "minibatch" else SAMPLE_HEADING
    if given.method != "sag":
        gradient = working.phrase("descent.gradient-column")
        return [gradient] if given.method == "full" else [visited, gradient]
    stored = {
        "tuple": [working.phrase("cache-column")],
        "columns": [working.phrase("stored-column", gradient=G.at(sample + 1)) for sample in range(len(given.y))],
        "newest": [working.phrase("new-gradient-column")],
    }[_cache_layout(given, model)]
    return [visited, *stored, working.phrase("mean-column" if model.loss.averaged else "sum-column")]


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


def conventions(given: Keys, settings: Settings) -> Iterator[Convention]:
    places, ours = settings.carried_places, LOSSES[given.loss]
    # Two losses can give the same run, so the one that changes less comes first.
    losses = sorted(
        LOSSES, key=lambda name: (LOSSES[name].halved != ours.halved) + (LOSSES[name].averaged != ours.averaged)
    )
    changes = [("loss", name, replace(given, loss=name)) for name in losses]
    if given.method in ("sgd", "sag"):
        changes += [("method", name, replace(given, method=name)) for name in ("sgd", "sag", "full")]
    for name, setting, other in changes:
        if other != given:
            how = f'for {name} = "{setting}", not "{getattr(given, name)}"'
            yield Convention(how, answers_of(descent_of(other), places), setting)
    if given.intercept:
        answers = {name: _first_last(rows) for name, rows in answers_of(descent_of(given), places).items()}
        yield Convention("if the intercept is written last, not first", answers)
    yield from mistaken_conventions(descent_of(given), places)


def _first_last(answer: Any) -> Answer:
    """Moves the first entry of each vector to its end."""
    is_nested = not answer or isinstance(answer[0], list)
    return list(map(_first_last, answer)) if is_nested else [*answer[1:], answer[0]]


KIND = Kind(
    name="regression-descent",
    summary="Fit a linear model by full, stochastic, mini-batch or stochastic average gradient descent.",
    example='method = "sag"\nx = [1, 2, 3]\ny = [2, 4, 6]\nrate = 0.1\norder = [1, 2, 1]',
    keys=Keys,
    settle=settle,
    draw=draw,
    prefers=lambda _, given, decimals: decimals >= Settings().decimals or shows_each_step(descent_of(given), decimals),
    calculate=calculate,
    write=write,
    shortcut=lambda given, settings, part: last_steps(descent_of(given), notation_of(given, settings), settings, part),
    mistakes=(GRADIENT_ADDED, MEAN_LOST, FACTOR_LOST, FACTOR_ADDED, IN_TURN, SAG_SEEN, SAG_STALE, *optimisers.MISTAKES),
    caution=optimisers.unused_constant,
    conventions=conventions,
    start_rows=lambda given: {"path": descent_of(given).start},
    carries=True,
)
