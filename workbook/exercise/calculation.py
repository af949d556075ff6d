"""Runs a calculation one line at a time. Every use of a kind's maths goes through this one loop."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from fractions import Fraction
from typing import Any

from workbook.exercise.lines import Answers, Found, Given, Line, Lines, LinesTo, address_of
from workbook.exercise.precision import compute_to, shortened
from workbook.exercise.quantity import Quantity
from workbook.exercise.steps import Answer
from workbook.frozen import Frozen, replace
from workbook.maths.compute import compute
from workbook.maths.expr import Expr, Name
from workbook.maths.failures import Undecidable
from workbook.maths.rounding import significant
from workbook.maths.values import Array, Value, entries_of, is_exact

_ANSWER_DIGITS = 20


class Result(Frozen):
    """What a line came to: `computed` by `formula`, and `value` as the next line uses it."""

    line: Given | Line | Found
    computed: Any
    value: Any
    formula: Expr | None = None
    mistake: str | None = None

    @property
    def lead(self) -> Expr:
        return self.line.lead or self.line.name

    @property
    def answer(self) -> Answer:
        if isinstance(line := self.line, Given):
            return as_answer(self.value)
        is_column = line.listed and isinstance(self.value, Array) and self.value.shape[1] == 1
        value = replace(self.value, flat=True) if is_column else self.value
        answer = line.as_answer(self.value) if line.as_answer and not self.mistake else as_answer(value)
        return [answer] if line.listed and not isinstance(answer, list) else answer


class Run:
    """Iterating gives each line's result. Before asking for the next, a caller may `replace` what it goes on with.

    With `places`, each result is rounded before it is used. With `mistake`, that is made wherever it has a place.
    With `in_full`, a result that has `working` is reached through those lines. A function picks which.
    A formula with no value raises Undecidable at its `yield`, where the calculation may catch it.
    """

    def __init__(
        self,
        lines: LinesTo[Any],
        places: int | None = None,
        mistake: str | None = None,
        *,
        in_full: bool | Callable[[Found], bool] = False,
    ) -> None:
        self._lines = unfolded(lines, in_full if callable(in_full) else lambda _: True) if in_full else lines
        self._places, self._mistake = places, mistake
        self._line: Given | Line | Found | None = None
        self._value: Any = None
        # The value of each name before the line in hand.
        self.known: dict[Name, Any] = {}
        self.returned: Answers | None = None

    def __iter__(self) -> Iterator[Result]:
        return self

    def __next__(self) -> Result:
        if last := self._line:
            self.known[last.name] = self._value
            if last.entries:
                self.known.update(zip(last.entries, entries_of(self._value), strict=True))
        try:
            line = self._lines.send(self._value)
            while True:
                try:
                    result = (self._mistake and self.mistaken(line, self._mistake)) or self._right(line)
                    break
                except Undecidable as error:
                    line = self._lines.throw(error)
        except StopIteration as end:
            self.returned = end.value
            raise
        self._line, self._value = line, result.value
        return result

    def replace(self, value: Any) -> None:
        self._value = value

    def mistaken(self, line: Given | Line | Found, mistake: str) -> Result | None:
        """Returns what the line in hand comes to with a mistake, or None if that has no place in it."""
        if isinstance(line, Given) or not line.wrong:
            return None
        if (wrong := line.wrong(mistake) if callable(line.wrong) else line.wrong.get(mistake)) is None:
            return None
        return (
            self._worked(line, wrong, mistake) if isinstance(line, Line) else Result(line, wrong, wrong, None, mistake)
        )

    def _right(self, line: Given | Line | Found) -> Result:
        if isinstance(line, Line):
            return self._worked(line, line.formula)
        return Result(line, line.value, line.value)

    def _worked(self, line: Line, formula: Expr, mistake: str | None = None) -> Result:
        computed = value = compute_to(line.digits, formula, self.known) if line.digits else compute(formula, self.known)
        if line.accept:
            computed = value = line.accept(computed)
        if self._places is not None and not line.exact:
            value = Quantity(computed, self._places, keeps_small=line.keeps_small).carried_value()
        elif line.digits:
            computed = value = shortened(computed, line.digits)
        return Result(line, computed, value, formula, mistake)


def unfolded(lines: Lines, where: Callable[[Found], bool]) -> Lines:
    """Yields the same lines, with the `working` of each result that `where` picks in its place."""
    try:
        line = next(lines)
        while True:
            try:
                if isinstance(line, Found) and line.working and where(line):
                    value = yield from unfolded(line.working(), where)
                elif isinstance(line, Line) and line.spelled_out:
                    value = yield replace(line, formula=line.spelled_out())
                else:
                    value = yield line
            except Undecidable as error:
                line = lines.throw(error)
            else:
                line = lines.send(value)
    except StopIteration as end:
        returned: Answers | None = end.value
        return returned


def is_numeric(value: object) -> bool:
    """Whether it is a number or an array, and not a formula, a label or a list of those."""
    return (isinstance(value, Array | int | Fraction) and not isinstance(value, bool)) or hasattr(value, "_mpf_")


def as_answer(value: Value) -> Answer:
    """Returns a vector as a list, a matrix as its rows, and a real as a decimal of 20 digits."""
    if isinstance(value, Array):
        return list(map(as_answer, value.entries)) if value.flat else [list(map(as_answer, row)) for row in value.rows]
    answer: Answer = significant(value, _ANSWER_DIGITS) if is_numeric(value) and not is_exact(value) else value
    return answer


def answers_of(results: Iterable[Result], returned: Answers) -> Answers:
    """Gathers each line's answer at its address, under those that were `returned`."""
    placed = [
        (one, address) for one in results if not isinstance(one.line, Given) and (address := address_of(one.line))
    ]
    if all(name in returned for _, (name, *_) in placed):
        return returned
    answers: dict[str, Any] = {name: [] for _, (name, *_) in placed}
    for result, (name, *indices) in sorted(placed, key=lambda one: one[1][1:]):
        if not indices:
            answers[name] = result.answer
            continue
        inner = answers[name]
        for index in indices[:-1]:
            if index == len(inner):
                inner.append([])
            inner = inner[index]
        inner.append(result.answer)
    return {**answers, **returned}
