"""Writes the question and the key of a logistic regression."""

from workbook.exercise.answer_types import WeightsAnswer
from workbook.exercise.steps import Inline, listing
from workbook.exercise.worked_lines import WorkedLines
from workbook.exercise.working import Working
from workbook.maths.expr import Series, as_expr, call
from workbook.topics.classification.figures import boundary_figure
from workbook.topics.classification.logistic import LETTERS, L, P, Z, logistic_descent, sample_gradient, sigmoid
from workbook.topics.descent.linear_loss import COUNT, SAMPLE, Model, Y
from workbook.topics.descent.regression_keys import Keys
from workbook.topics.descent.regression_page import G, J, ask_method, convention_of, notation_of, tabulate_samples
from workbook.topics.descent.remarks import add_remarks
from workbook.topics.descent.step import mean_of, sum_of
from workbook.topics.descent.write_up import WorkedStep, WriteUp


def write(given: Keys, working: Working, lines: WorkedLines) -> None:
    notation, losses = notation_of(given, working.settings, LETTERS), lines.named(J)
    page = WriteUp(logistic_descent(given), notation, working, lines, losses)
    model, steps, is_full = given.model(notation.symbol), working.steps, given.method == "full"
    moved_by = notation.combined(model.loss.averaged) if page.descent.combines else G.at(SAMPLE)
    _ask(given, model, page)
    page.state_optimiser(moved_by)
    working.question.say("ask", probabilities=P.numbered(0), first=losses[0].lead, last=J.numbered(given.steps))
    page.ask()
    if working.settings.rounding == "carried":
        working.question.say("round-carried")

    def write_point(number: int) -> None:
        lines.show(lines.named(Z)[number], lines.named(P)[number])
        steps.say("loss-start" if number == 0 else "loss-after", step=number)
        steps.show(lines.chain(losses[number], named=number == 0))

    def write_gradient(step: WorkedStep) -> None:
        heading = "descent.step" if is_full else "regression-descent.step"
        steps.heading(heading, step=step.number, samples=listing(step.visited), count=len(step.batch))
        write_point(step.number - 1)
        steps.say("gradients", count=len(step.batch))
        steps.show(*(lines.chain(result, named=step.number == 1) for result in step.stored.values()))
        if page.descent.combines:
            added, count = sum_of(step.batch), len(step.batch)
            formula = mean_of(added, count, False) if page.descent.averaged and count > 1 else added
            steps.show(lines.chain(step.gradient, named=step.number == 1, written=formula))

    steps.say("sample-gradient", gradient=working.notation(G.at(SAMPLE), "=", sample_gradient(model, SAMPLE)))
    page.explain_rule(f"regression-descent.rule-{convention_of(given)}", moved_by)
    page.write_steps(write_gradient, WeightsAnswer(intercept=given.intercept, classifies=True))
    steps.heading("end")
    write_point(page.count)

    def visits(step: WorkedStep) -> list[Inline]:
        return [] if is_full else [listing(step.visited, conjoined=False)]

    header = [working.phrase("regression-descent.batch-column"), working.phrase("descent.gradient-column")]
    page.tables(header[is_full:], visits, 2 - is_full)
    add_remarks(page, (lambda: False) if is_full else None)
    working.remarks.say("meaning" if len(set(given.y)) > 1 else "one-class")
    weights = (*[0] * (not given.intercept), *page.walk.steps[-1].after.point)
    working.figure(working.remarks, lambda: boundary_figure(given.rows, given.y, weights))


def _ask(given: Keys, model: Model, page: WriteUp) -> None:
    working, y, p, z = page.working, Y.at(SAMPLE), P.at(SAMPLE), Z.at(SAMPLE)
    added = Series(L.at(SAMPLE), SAMPLE, as_expr(1), COUNT)
    working.question.say(
        "question",
        probability=working.notation(p, "=", sigmoid(z)),
        score=working.notation(z, "=", model.prediction(SAMPLE)),
        sample_loss=working.notation(L.at(SAMPLE), "=", -(y * call("ln", p)) - (1 - y) * call("ln", 1 - p)),
        loss=working.notation(J, "=", 1 / COUNT * added if model.loss.averaged else added),
        size=working.given(COUNT, len(given.y)),
    )
    tabulate_samples(given, model, working)
    page.start()
    ask_method(given, working)
    if any(loss.formula and any(name.text == Z.text for name in loss.formula.names()) for loss in page.lines.named(J)):
        working.question.say("from-scores")
