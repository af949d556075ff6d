"""Draws any kind's keys within the instructor's ranges, and looks for answers as handy as the kind's own."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from fractions import Fraction
from math import prod
from random import Random
from typing import Any

from workbook.building.spec.entry import Entry
from workbook.errors import InputError, errors_in
from workbook.exercise import readers
from workbook.exercise.keys import as_given, describe, is_drawn, left_out
from workbook.exercise.lines import Given
from workbook.frozen import replace
from workbook.maths.failures import Undecidable
from workbook.maths.values import Array
from workbook.topics.own.values import Drawn

# How many tries there are in all, and of the kind's own draw for one choice of numbers.
_TRIES, _KINDS_TRIES = 1500, 100
_CANDIDATES, _SHORT_LIST = 40, 12


def draw_in_ranges(entry: Entry, random: Random) -> Any:
    """Returns complete keys, or raises InputError with the names of the ranges."""
    search = _Search(entry, random)
    while search.tries < _TRIES:
        if (keys := search.attempt()) is not None:
            return keys
    # These faults say for themselves what to change, and it is seldom the range.
    if search.cause.startswith(("`ask`", "`then`")):
        raise InputError(search.cause)
    named, many = " and ".join(f"`{name}`" for name in entry.ranges), len(entry.ranges) > 1
    raise InputError(
        f"the range{'s' * many} of {named} leave{'s' * (not many)} no good draw. "
        f"Widen {'them' if many else 'it'}, or fix fewer keys." + (search.cause and f" In the last one, {search.cause}")
    )


class _Search:
    def __init__(self, entry: Entry, random: Random) -> None:
        self._entry, self._kind, self._random = entry, entry.kind, random
        self._readers = {name: info.read for name, (info, _) in describe(type(entry.asked)).items()}
        self.tries, self.cause = 0, ""

    def attempt(self) -> Any:
        """Draws the single numbers once, so that they cover their ranges, and then tries lists to go with them."""
        ranges, kind = self._entry.ranges, self._kind
        samples = {name: _sample(ranges[name], None, self._random) for name in self._readers if name in ranges}
        singles = {name: raw for name, raw in samples.items() if self._is_single(name, raw)}
        lists = [name for name in samples if name not in singles]
        # The kind's own draw gives the lists their sizes, unless a range has one.
        sized = [name for name in lists if isinstance(samples[name], tuple)][:1]
        if (model := self._completed(singles | {name: samples[name] for name in sized})) is None:
            return None
        if (usual := self._awkwardness(model)) is None:
            return None
        if not lists:
            return model
        # A sized list is already the range's, so its answers are no standard.
        zeros, denominator = usual[0], 1 if sized else usual[1]
        found = []
        for keys in self._candidates(singles, lists, model):
            if kind.workload and kind.workload(keys) != kind.workload(model):
                continue
            if (awkwardness := self._awkwardness(keys)) is not None:
                found.append((excess := (awkwardness[0] > zeros, awkwardness[1]), keys))
                if excess <= (False, denominator) or len(found) == _CANDIDATES:
                    break
        return min(found, key=lambda pair: pair[0])[1] if found else None

    def _candidates(self, singles: Mapping[str, object], lists: list[str], model: Any) -> Iterator[Any]:
        ranges, shapes, last = self._entry.ranges, as_given(model, steering=True), lists[-1]
        can_follow = len(lists) > 1 and is_drawn(getattr(self._entry.asked, last))
        # An optional list is in no draw of the kind's, so its length is found by trial.
        optional, length = [name for name in lists if name not in shapes], 0
        for turn in range(_CANDIDATES * 4):
            if self.tries >= _TRIES:
                return
            drawn = {name: _sample(ranges[name], shapes.get(name), self._random) for name in lists}
            # A kind makes its last list suit the others, as targets that lie near a line. That may be in range.
            if can_follow and turn < _CANDIDATES:
                del drawn[last]
            if (keys := self._completed({**singles, **drawn})) is not None and self._is_in_range(keys):
                yield keys
            elif keys is None:
                length = length % _SHORT_LIST + 1
                shapes |= {name: [0] * length for name in optional}

    def _is_single(self, name: str, raw: object) -> bool:
        with suppress(InputError):
            return isinstance(raw, Fraction) and not isinstance(self._readers[name](raw), tuple)
        return False

    def _completed(self, values: Mapping[str, object]) -> Any:
        self.tries += 1
        try:
            read = {}
            for name, raw in values.items():
                with errors_in(f"`{name}`"):
                    read[name] = self._readers[name](raw)
            asked = self._kind.settle(replace(self._entry.asked, **read))
            if not left_out(asked):
                return asked
            for _ in range(_KINDS_TRIES):
                if (given := self._kind.draw(asked, self._random)) is not None:
                    return self._kind.settle(given)
                self.tries += 1
        except InputError as error:
            # A kind may have tried many draws before it gave up.
            self.tries += 4
            self.cause = str(error)
        return None

    def _is_in_range(self, keys: Any) -> bool:
        given = as_given(keys, steering=True)
        return all(_holds(recipe, given.get(name)) for name, recipe in self._entry.ranges.items())

    def _awkwardness(self, keys: Any) -> tuple[int, int] | None:
        """How many entries of the answers are 0, and their largest denominator. None if a line has no value."""
        if self._kind.by_computer:
            return 0, 1
        try:
            results = list(self._kind.run(keys, replace(self._entry.settings, rounding="exact")))
        except (InputError, Undecidable) as error:
            self.tries += 4
            self.cause = f"{error}." if isinstance(error, Undecidable) else str(error)
            return None
        values = (one.value for one in results if not isinstance(one.line, Given) and one.line.answer)
        entries = [entry for value in values for entry in (value.entries if isinstance(value, Array) else [value])]
        exact = [entry for entry in entries if isinstance(entry, int | Fraction) and not isinstance(entry, bool)]
        # Hundredths are as handy as whole numbers.
        return exact.count(0), max((entry.denominator for entry in exact if 100 % entry.denominator), default=1)


def _sample(recipe: Any, like: Any, random: Random) -> Any:
    """Returns a value as a spec would give it, in the shape of `like` unless the range has a shape of its own."""
    if isinstance(recipe, Mapping):
        shapes = like if isinstance(like, Mapping) else {}
        return {name: _sample(item, shapes.get(name), random) for name, item in recipe.items()}
    if not isinstance(recipe, Drawn):
        return recipe
    if isinstance(like, Mapping):
        return {name: _sample(recipe, item, random) for name, item in like.items()}
    if isinstance(first := recipe.draw(random), tuple) or not isinstance(like, list):
        return first
    # Where there is room, the entries of a list differ.
    for _ in range(_CANDIDATES if len(like) < min(recipe.count, _SHORT_LIST) else 1):
        entries = [_sample(recipe, item, random) for item in like]
        if len(set(map(str, entries))) == len(like):
            break
    return entries


def _holds(recipe: Any, value: Any) -> bool:
    if not isinstance(recipe, Drawn):
        return True
    if isinstance(value, Mapping):
        return all(_holds(recipe, item) for item in value.values())
    numbers = _numbers(value)
    if any(isinstance(option, tuple) for option in recipe.options):
        return numbers in map(_numbers, recipe.options)
    if recipe.size and len(numbers) != prod(recipe.size):
        return False
    if recipe.options:
        return all(number in recipe.options for number in numbers)
    places = ((number - recipe.start) / recipe.step for number in numbers)
    return all(place.denominator == 1 and 0 <= place < recipe.count for place in places)


def _numbers(value: Any) -> list[Fraction]:
    if isinstance(value, list | tuple):
        return [number for item in value for number in _numbers(item)]
    return [] if value is None else [readers.number(value)]
