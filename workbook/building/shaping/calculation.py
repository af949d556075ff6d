"""Wraps a kind's calculation, so that marking, quizzes and replay see the chosen parts and the follow-on ones."""

from collections.abc import Callable, Hashable
from contextlib import suppress
from typing import Any

from workbook.building.shaping.outline import Outline
from workbook.building.shaping.quantities import Sent, line_key
from workbook.exercise.lines import Found, Given, Line, Lines, part_name
from workbook.exercise.open_parts import open_line
from workbook.frozen import replace
from workbook.maths.compute import compute
from workbook.maths.expr import Call
from workbook.maths.failures import Undecidable
from workbook.maths.names import free_names
from workbook.maths.values import Array
from workbook.topics.own.calculation import Use, lines_of
from workbook.topics.own.formulas import Step
from workbook.topics.own.written_out import entry_names

AnyLine = Given | Line | Found


def shaped_lines(start: Callable[[], Lines], outline: Outline) -> Lines:
    """Parts come in the order of `ask`. Where that goes back, the calculation is gone through again."""
    waiting, sent, is_repeat = list(outline.asked), dict[Hashable, Any](), False

    def shaped(line: AnyLine) -> AnyLine:
        if isinstance(line, Given):
            return line
        if (name := part_name(line)) in outline.asked and name not in waiting:
            return Given(line.name, sent[line_key(line)], entries=line.entries)
        is_due = name is not None and waiting[:1] == [name]
        del waiting[:is_due]
        return replace(line, asked=name if name and is_due else False, answer=None if is_repeat else line.answer)

    answers = yield from _relayed(start(), sent, shaped)
    while count := len(waiting):
        is_repeat = True
        yield from _relayed(start(), sent, shaped)
        if len(waiting) == count:
            raise Undecidable("the earlier answers do not lead to this part")
    yield from follow_on_lines(outline, sent)
    return answers


def follow_on_lines(outline: Outline, sent: Sent) -> Lines:
    """Yields the quantities that the formulas use, as they came out in `sent`, and then each follow-on part."""
    steps, known = outline.plan.steps, {}
    # Only plain arithmetic takes the key's own names. Any other formula is printed as it was typed.
    is_plain = all(map(_is_arithmetic, steps)) and not any(
        isinstance(one.value, Array) for one in outline.used.values()
    )
    for name, source in outline.used.items():
        value, lead = source.after(sent), source.lead if is_plain else None
        if lead in {step.name for step in steps}:
            lead = None
        line = Given if source.line is None else Found
        known[name] = yield line(name, value, lead=lead, entries=entry_names(name, value))
        # The kind may have used the name of an entry for something else.
        for entry in dict.fromkeys(one for step in steps for one in free_names(step.worked)):
            if entry.sub and replace(entry, sub=None) == name and entry not in outline.plan.vocabulary.names:
                with suppress(Undecidable):
                    yield Found(entry, compute(entry, {name: value}))
    for label, (_, step) in outline.follow_ons.items():
        if step is None:
            yield open_line(label)
            continue
        lines, results = lines_of(known, [(step, Use({"answer": label}))]), dict[Hashable, Any]()
        # It opens with the values, which have been given already.
        for _ in known:
            next(lines)
        yield from _relayed(lines, results)
        if not step.parameters:
            known = {**known, step.name: [*results.values()][-1]}
    return None


def _is_arithmetic(step: Step) -> bool:
    has_calls = any(isinstance(node, Call) for node in step.written.walk())
    return step.written == step.worked and not (step.parameters or step.cases or has_calls)


def _relayed(
    lines: Lines, sent: dict[Hashable, Any], change: Callable[[AnyLine], AnyLine] = lambda line: line
) -> Lines:
    """Yields the same lines, each changed, and notes what they come to."""
    try:
        line = next(lines)
        while True:
            try:
                sent[line_key(line)] = value = yield change(line)
            except Undecidable as error:
                line = lines.throw(error)
            else:
                line = lines.send(value)
    except StopIteration as end:
        answers: Any = end.value
        return answers  # type: ignore[no-any-return]
