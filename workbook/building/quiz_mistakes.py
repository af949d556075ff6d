"""Gives a quiz's gaps the wrong values that a kind's known mistakes lead to."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from fractions import Fraction
from typing import Any

from workbook.building.quiz_gaps import Gaps
from workbook.inputs.entry import Entry
from workbook.render.quiz_view import Gap, Mistake, Numeric
from workbook.steps import Answer, Part
from workbook.working.accepted import windows
from workbook.working.kind import Attempt


def mistaken_answers(entry: Entry, keys: Any, before: Sequence[Part]) -> Iterator[tuple[str, Answer]]:
    """Yields each mistake with its answer to the next part: when it is first made there, and when made all along."""
    right: list[Answer | None] = [part.answer for part in before]
    for earlier in (right, [None] * len(before)) if before else (right,):
        for mistake in entry.kind.mistakes:
            if (answer := entry.kind.rework(keys, Attempt(len(before), earlier, entry.settings, mistake))) is not None:
                yield mistake, answer


def with_mistakes(gaps: Gaps, answer: Answer, feedback: str, decimals: int) -> Gaps:
    if (typed := gaps.numbers(answer)) is None:
        return gaps
    places = gaps.at.places if gaps.at else decimals
    rows = tuple(
        tuple(_with_value(gap, value, feedback, places) for gap, value in zip(*pair, strict=True))
        for pair in zip(gaps.rows, typed, strict=True)
    )
    return replace(gaps, rows=rows)


def _with_value(gap: Gap, value: Fraction, feedback: str, places: int) -> Gap:
    """Leaves out a value that could be taken for the right one, or for a mistake that is already there."""
    if not isinstance(gap, Numeric):
        return gap
    [window], taken = windows([value], places), (*gap.right, *(mistake.window for mistake in gap.mistakes))
    if any(abs(window.centre - other.centre) <= window.tolerance + other.tolerance for other in taken):
        return gap
    return replace(gap, mistakes=(*gap.mistakes, Mistake(window, feedback)))
