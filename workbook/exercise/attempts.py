"""Finds what a part comes to for a student: from their own earlier answers, and perhaps with a known mistake."""

from __future__ import annotations

import atexit
import threading
from collections import deque
from collections.abc import Callable, Sequence
from decimal import Decimal
from fractions import Fraction
from typing import Any

from workbook.exercise.answer_types import LabelAnswer
from workbook.exercise.calculation import Result, Run, is_numeric
from workbook.exercise.lines import Given, part_name
from workbook.exercise.quantity import Quantity
from workbook.exercise.settings import Settings
from workbook.exercise.steps import Answer
from workbook.frozen import Frozen, replace
from workbook.maths.compute import compute
from workbook.maths.expr import Expr
from workbook.maths.failures import Undecidable
from workbook.maths.values import Array, Scalar, Value, entries_of

_PAUSED_RUNS = 64


class Attempt(Frozen):
    """How a student may have come to the part at index `part`.

    `earlier` has their own answer to each part before it, shaped like the key's, or None where they gave none.
    Without an earlier answer the method goes on from its own result, with the same `mistake` if there is one.
    """

    part: int
    earlier: Sequence[Answer | None]
    settings: Settings
    mistake: str | None = None


class _Paused:
    """A run that has got as far as a part, from these answers to the parts before it."""

    def __init__(self, given: object, attempt: Attempt, run: Run) -> None:
        self.given, self.settings, self.mistake, self._run = given, attempt.settings, attempt.mistake, run
        self.taken: list[Answer | None] = []
        self.has_slipped = self.has_strayed = False
        # The parts to which the student's answer is 0, and the method's is not.
        self.zeros: list[int] = []
        self.result = self._next_part()

    def leads_to(self, given: object, attempt: Attempt) -> bool:
        is_same = given is self.given and attempt.mistake == self.mistake and attempt.settings == self.settings
        return is_same and list(attempt.earlier[: len(self.taken)]) == self.taken

    def go_on(self, answer: Answer | None) -> None:
        if self.result and answer is not None:
            own = self.result.value
            theirs = _shaped_like(own, answer) if is_numeric(own) else answer
            if not self._print_alike(own, theirs):
                self.has_strayed = True
                if is_numeric(own) and not any(entries_of(theirs)):
                    self.zeros.append(len(self.taken))
            self._run.replace(theirs)
        self.taken.append(answer)
        self.result = self.result and self._next_part()

    def _next_part(self) -> Result | None:
        for result in self._run:
            self.has_slipped |= bool(result.mistake)
            if part_name(result.line):
                return result
        return None

    def _print_alike(self, own: Any, theirs: Any) -> bool:
        if own == theirs or not is_numeric(own):
            return bool(own == theirs)
        assert self.result and not isinstance(self.result.line, Given)
        places, small = self.settings.decimals, self.result.line.keeps_small
        a, b = (Quantity(value, places, keeps_small=small).carried_value() for value in (own, theirs))
        return entries_of(a) == entries_of(b)


# Parts are marked in order, so a run that stopped at one part is taken up again for the next.
_paused = deque[_Paused](maxlen=_PAUSED_RUNS)
_lock = threading.RLock()
# Closing a calculation runs its `except` clauses, whose names are gone once Python is shutting down.
atexit.register(_paused.clear)


def rework(start: Callable[[str | None], Run], given: object, attempt: Attempt) -> Answer | None:
    """Returns None where the mistake has no place, or an earlier answer makes the part impossible or trivial."""
    with _lock:
        return _reworked(start, given, attempt)


def _reworked(start: Callable[[str | None], Run], given: object, attempt: Attempt) -> Answer | None:
    try:
        paused = _advanced(start, given, attempt)
        if not (result := paused.result) or (attempt.mistake and not paused.has_slipped):
            return None
        assert not isinstance(result.line, Given)
        # A guess at a label is no evidence of a mistake in an earlier line.
        if attempt.mistake and isinstance(result.line.type, LabelAnswer) and not result.mistake:
            return None
        if attempt.mistake and result.line.is_telling:
            sound = _advanced(start, given, replace(attempt, mistake=None)).result
            if not (sound and result.line.is_telling(result.value, sound.value)):
                return None
        if result.line.trivial is None and paused.zeros:
            earlier = [None if part in paused.zeros else answer for part, answer in enumerate(attempt.earlier)]
            without = _advanced(start, given, replace(attempt, earlier=earlier)).result
            return result.answer if without and without.value == result.value else None
        if callable(trivial := result.line.trivial):
            return None if paused.has_strayed and trivial(result.value) else result.answer
    except Undecidable:
        return None
    return None if trivial and (paused.has_strayed or result.mistake) else result.answer


def rework_briefly(run: Run, first: int, attempt: Attempt) -> Answer | None:
    """As `rework`, for a run that starts at the part `first`. Raises Undecidable if only the whole run can tell."""
    if any(answer is None for answer in attempt.earlier[first : attempt.part]):
        raise Undecidable("an answer is missing")
    paused = _Paused(None, attempt, run)
    for answer in attempt.earlier[first : attempt.part]:
        paused.go_on(answer)
    if not (result := paused.result) or (attempt.mistake and not paused.has_slipped):
        return None
    assert not isinstance(result.line, Given)
    if not callable(trivial := result.line.trivial) or trivial(result.value):
        raise Undecidable("the part may be trivial")
    return result.answer


def _advanced(start: Callable[[str | None], Run], given: object, attempt: Attempt) -> _Paused:
    usable = [paused for paused in _paused if len(paused.taken) <= attempt.part and paused.leads_to(given, attempt)]
    if paused := max(usable, key=lambda one: len(one.taken), default=None):
        _paused.remove(paused)
    else:
        paused = _Paused(given, attempt, start(attempt.mistake))
    for answer in attempt.earlier[len(paused.taken) : attempt.part]:
        paused.go_on(answer)
    _paused.appendleft(paused)
    return paused


def numbers_in(answer: Answer) -> list[Scalar]:
    """Returns the values of an answer's entries, row by row. Raises Undecidable for a word or a formula in letters."""
    if isinstance(answer, Expr):
        return entries_of(compute(answer))
    if isinstance(answer, str):
        raise Undecidable("a word is not a number")
    if isinstance(answer, int | Fraction | Decimal):
        return [Fraction(answer)]
    return [number for item in answer for number in numbers_in(item)]


def _shaped_like(model: Value, answer: Answer) -> Value:
    if len(numbers := numbers_in(answer)) != len(entries_of(model)):
        raise Undecidable("it has another number of entries")
    entries = iter(numbers)
    return model.map(lambda _: next(entries)) if isinstance(model, Array) else numbers[0]
