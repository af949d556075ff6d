"""One exercise of one paper, as the marker sees it. It is reworked or solved only when that is needed."""

import json
import re
from collections.abc import Hashable, Mapping, Sequence
from contextlib import suppress
from fractions import Fraction
from functools import cached_property, lru_cache, partial
from pathlib import Path
from string import ascii_uppercase
from typing import Any

from workbook import limits
from workbook.answers import handler_of
from workbook.answers.grid import Grid, grid_of
from workbook.answers.handler import Asked, Handler
from workbook.building.plan import Task
from workbook.building.stored.answers_file import asked_parts
from workbook.building.stored.load import task_of
from workbook.building.stored.part_types import stored_type
from workbook.errors import InputError
from workbook.exercise import readers
from workbook.exercise.answer_types import part_marks
from workbook.exercise.attempts import Attempt
from workbook.exercise.settings import Settings
from workbook.exercise.steps import Answer, Chain, Phrase, Solution
from workbook.exercise.tolerance import in_both_modes, other_mode
from workbook.frozen import replace
from workbook.marking.marks import Outcome
from workbook.maths.failures import Undecidable
from workbook.maths.rounding import Mode
from workbook.maths.scope import EMPTY, Scope

Earlier = Sequence[Answer | None]


class Question:
    """`stored` is its record in the answers.json in `folder`, and `place` starts each message about it."""

    def __init__(self, stored: Mapping[str, Any], folder: Path, place: str) -> None:
        self._stored, self._folder, self._place = stored, folder, place
        self._handlers: dict[int, Handler[Any]] = {}
        self._models: dict[tuple[int, Mode], Answer] = {}
        self._reworked: dict[Hashable, Grid | None] = {}
        # How each run of answers was marked. Students who share a question mostly give the same ones.
        self.outcomes: dict[Hashable, Outcome] = {}
        self.labels = labels_of(stored, place)
        try:
            self.given, self._parts = dict(stored["given"]), (parts := asked_parts(stored))
            self.answers = [str(part["answer"]) for part in parts]
            self.keeps_small = ["significant_digits" in part for part in parts]
            # A part's own share is a float, in which a third is not exact.
            total = stored.get("points", sum(part["points"] for part in parts))
            self.worth = (
                [_share(points, 1) for points, _ in zip(total, parts, strict=True)]
                if isinstance(total, list)
                else [_share(total, len(parts))] * len(parts)
            )
            self.places = readers.whole(0, limits.DECIMALS)(self.given.get("decimals", Settings().decimals))
        except (InputError, LookupError, TypeError, ValueError, ZeroDivisionError):
            raise _damaged(place) from None

    def is_of(self, stored: Mapping[str, Any]) -> bool:
        return stored is self._stored or stored == self._stored

    @cached_property
    def _task(self) -> Task:
        """The exercise's keys. They are read late, since that costs more than marking a right answer does."""
        return task_of({**self._stored, "written": {}}, self._folder, self._place)

    @cached_property
    def mistakes(self) -> dict[str, Phrase]:
        return self._task.entry.kind.mistakes_of(self._task.keys)

    @property
    def carries(self) -> bool:
        """Whether the answers depend on the rounding mode."""
        return self._task.entry.kind.carries

    @property
    def modes(self) -> tuple[Mode, Mode]:
        """The rounding mode that was asked for, and the other."""
        own = self._task.entry.settings.rounding
        return own, other_mode(own)

    @cached_property
    def words(self) -> frozenset[str]:
        """The names of several letters in the answers, which are not to be read as products."""
        return frozenset(re.findall(r"[A-Za-z]{2,}", " ".join(self.answers)))

    @cached_property
    def names(self) -> frozenset[str]:
        """Whatever a response may name without being mere prose."""
        return frozenset(["I", *re.findall("[A-Za-z]+", json.dumps([self.given, self.answers]))])

    def handler(self, part: int) -> Handler[Any]:
        if part not in self._handlers:
            try:
                self._handlers[part] = handler_of(stored_type(self._stored, self._parts, part))
            except (AttributeError, LookupError, TypeError, ValueError):
                raise _damaged(self._place) from None
        return self._handlers[part]

    def is_open(self, part: int) -> bool:
        return bool(self._parts[part].get("type") == "open")

    def depends_on_others(self, part: int) -> bool:
        """Whether a right response must also differ from those to earlier parts."""
        return "space" in self._parts[part]

    def guidance(self, part: int, language: str) -> tuple[str, ...]:
        """Returns an open part's model answer, and then the lines of its rubric."""
        lines = (self.handler(part).type.model, *self.handler(part).type.rubric) if self.is_open(part) else ()
        return tuple(line[-1 if language == "zh" else 0] for line in lines)

    def options(self, part: int, language: str) -> tuple[str, ...]:
        """Returns a choice's options with their letters, which differ from paper to paper."""
        options = zip(ascii_uppercase, getattr(self.handler(part).type, "options", ()), strict=False)
        return tuple(f"{letter}: {texts[-1 if language == 'zh' else 0]}" for letter, texts in options)

    def gives_part_marks(self, part: int) -> bool:
        # Release 0.1.0 stored no types, and its papers were set to be marked all or nothing.
        return "type" in self._parts[part] and bool(part_marks(self.handler(part).type))

    def key(self, part: int) -> Grid:
        return self.handler(part).read_key(self.answers[part], self.words)

    def asked(self, part: int) -> Asked:
        scope = partial(self.scope, part)
        return Asked(self.key(part), self.words, lambda: self.names, self.places, self.keeps_small[part], scope)

    def scope(self, part: int) -> Scope:
        """What the names in a part's formula stand for: matrices, counts, or numbers in a narrow domain."""
        statement = self._solution.parts[part].statement
        return statement.scope if isinstance(statement, Chain) else EMPTY

    def model(self, part: int, mode: Mode) -> Answer:
        """Returns the right answer under a rounding mode, in the kind's own types."""
        if (part, mode) not in self._models:
            answer = self._rework(part, [None] * part, mode, None)
            if mode != self.modes[0]:
                self.model(part, self.modes[0])
                answer = self._both_modes[part][-1] if answer is None else answer
            elif answer is None or self.handler(part).write(answer) != self.answers[part]:
                # The stored part may ask for something else. If so, the whole solution refuses it.
                answer = self._solution.parts[part].answer
            self._models[part, mode] = answer
        return self._models[part, mode]

    def reworked(self, part: int, earlier: Earlier, mode: Mode, mistake: str | None = None) -> Grid | None:
        # Students who share a paper mostly come to a part from the same answers.
        if (asked := (part, _frozen(earlier), mode, mistake)) not in self._reworked:
            answer = self._rework(part, earlier, mode, mistake)
            self._reworked[asked] = None if answer is None else grid_of(answer)
        return self._reworked[asked]

    def _rework(self, part: int, earlier: Earlier, mode: Mode, mistake: str | None) -> Answer | None:
        entry = self._task.entry
        # A student's value may lead outside a domain or past a limit, and then nothing follows from it.
        with suppress(InputError, Undecidable, ArithmeticError):
            attempt = Attempt(part, earlier, replace(entry.settings, rounding=mode), mistake)
            return entry.kind.rework(self._task.keys, attempt)
        return None

    @cached_property
    def _solution(self) -> Solution:
        entry = self._task.entry
        solution = entry.kind.solve(self._task.keys, replace(entry.settings, figures=False))
        if len(solution.parts) != len(self.labels):
            raise InputError(
                f"{entry.place}: the paper has {len(self.labels)} parts, where this version of workbook sets "
                f"{len(solution.parts)}, so it could mark them wrongly. Grade with the version that built the paper."
            )
        return solution

    @cached_property
    def _both_modes(self) -> list[tuple[Answer, ...]]:
        entry = self._task.entry
        return in_both_modes(entry.kind, self._task.keys, entry.settings, self._solution)


def labels_of(stored: Mapping[str, Any], place: str) -> list[str]:
    try:
        labels = [str(part["label"]) for part in asked_parts(stored)]
    except (LookupError, TypeError):
        labels = []
    if not labels:
        raise _damaged(place)
    return labels


def _damaged(place: str) -> InputError:
    return InputError(f"{place}: `given` or `parts` is damaged. Build again from the spec.")


@lru_cache(maxsize=256, typed=True)
def _share(points: Hashable, parts: int) -> Fraction:
    return readers.number(points).limit_denominator() / parts


def _frozen(answer: Any) -> Any:
    return tuple(map(_frozen, answer)) if isinstance(answer, list | tuple) else answer
