"""Gives a quiz's gaps the wrong values that a kind's known mistakes lead to."""

from collections.abc import Iterable, Iterator, Sequence
from fractions import Fraction
from typing import Any

from workbook.building.entry import Entry
from workbook.building.quiz.gaps import Gaps
from workbook.exercise.kind import Attempt
from workbook.exercise.steps import Answer, Part
from workbook.exercise.tolerance import window
from workbook.frozen import replace
from workbook.render.quiz.view import Gap, Mistake, Numeric


def mistaken_answers(entry: Entry, keys: Any, before: Sequence[Part]) -> Iterator[tuple[str, Answer]]:
    """Yields each mistake with its answer to the next part: when it is first made there, and when made all along."""
    right: list[Answer | None] = [part.answer for part in before]
    for earlier in (right, [None] * len(before)) if before else (right,):
        for mistake in entry.kind.mistakes:
            if (answer := entry.kind.rework(keys, Attempt(len(before), earlier, entry.settings, mistake))) is not None:
                yield mistake, answer


def with_mistakes(gaps: Gaps, mistaken: Iterable[tuple[str, Answer]]) -> tuple[tuple[Gap, ...], ...]:
    """Returns the rows of gaps. `mistaken` has the feedback for each wrong answer, and that answer."""
    typed = [(feedback, numbers) for feedback, answer in mistaken if (numbers := gaps.numbers(answer))]
    return tuple(
        tuple(
            _with_values(gap, [(feedback, numbers[row][column]) for feedback, numbers in typed])
            for column, gap in enumerate(line)
        )
        for row, line in enumerate(gaps.rows)
    )


def _with_values(gap: Gap, values: Iterable[tuple[str, Fraction]]) -> Gap:
    """Leaves out a value that could be taken for the right one, or for a mistake that is already there."""
    if not isinstance(gap, Numeric):
        return gap
    taken, mistakes = list(gap.right), []
    for feedback, value in values:
        wrong = window(value, gap.places)
        if not any(other.admits(wrong.centre, wrong.tolerance) for other in taken):
            taken.append(wrong)
            mistakes.append(Mistake(wrong, feedback))
    return replace(gap, mistakes=tuple(mistakes))
