"""Works an instructor's formulas onward from a student's own earlier results."""

from __future__ import annotations

from collections.abc import Sequence

from workbook.exercise.earlier_answers import their_numbers
from workbook.exercise.kind import Attempt
from workbook.exercise.steps import Answer
from workbook.maths.expr import variables_of
from workbook.maths.failures import Undecidable
from workbook.maths.rounding import write_each, write_exact
from workbook.maths.values import Array, Value, as_fraction, entries_of
from workbook.topics.own.formulas import Plan, Step, Values, value_of, work_formulas
from workbook.topics.own.working import as_answer


def follow(plan: Plan, right: Values, asked: Sequence[Step], attempt: Attempt) -> Answer | None:
    """`right` has the key's values and results. A function is written into later formulas, so only numbers carry."""
    theirs = {}
    for part, step in enumerate(asked[: attempt.part]):
        if not step.parameters and (numbers := their_numbers(attempt, part)):
            if len(numbers) != len(entries_of(right[step.name])):
                return None
            theirs[step.name] = _shaped_like(right[step.name], numbers)
    # A zero of their own making earns nothing in a part that relies on it.
    earned = {name: value for name, value in theirs.items() if any(entries_of(value))}

    def answer(replaced: Values) -> Answer:
        values = {name: right[name] for name in plan.names}
        steps = plan.steps[: plan.steps.index(asked[attempt.part]) + 1]
        known = work_formulas(
            Plan(plan.vocabulary, plan.names, steps), values, attempt.settings.carried_places, replaced
        )
        return _answer_to(steps[-1], known)

    try:
        found = answer(theirs)
        return found if len(earned) == len(theirs) or found == answer(earned) else None
    except Undecidable:
        return None


def _shaped_like(model: Value, numbers: Sequence[Value]) -> Value:
    entries = iter(numbers)
    return model.map(lambda _: next(entries)) if isinstance(model, Array) else numbers[0]


def _answer_to(step: Step, known: Values) -> Answer:
    if not step.parameters:
        return as_answer(known[step.name])
    values = {name: value_of(name, known) for name in variables_of(step.worked) if name not in step.parameters}
    return step.worked.substitute(
        {name: write_each(value, lambda entry: write_exact(as_fraction(entry))) for name, value in values.items()}
    )
