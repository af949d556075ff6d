"""Gives an earlier paper the keys that the instructor has corrected since."""

import json
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import Any

from workbook.building.drawing.option_order import options_of, printed_options
from workbook.building.drawing.streams import without
from workbook.building.exercises import work_exercise
from workbook.building.stored.answers_file import asked_parts, exercise_record
from workbook.building.stored.editions import ONLY_IN_THE_KEY, Edition, Record
from workbook.building.stored.load import task_of
from workbook.errors import WorkbookError
from workbook.frozen import replace

# A letter more or less in a shorter word may make another, as in sin and sinh.
_LEAST_MISSPELT = 4


def with_corrected_keys(edition: Edition, last: Edition) -> Edition:
    if edition is last:
        return edition
    papers = [_corrected(paper, edition, last) for paper in edition.papers]
    return replace(edition, document={**edition.document, "variants": papers})


def _corrected(paper: Record, edition: Edition, last: Edition) -> Record:
    """Returns the paper's record, with the labels of the parts that have a new key as `corrected`."""
    exercises, labels = list(paper["exercises"]), list[str]()
    for place, stored in enumerate(exercises):
        # A record that is damaged, or that the new formulas do not suit, is marked as it stands.
        with suppress(WorkbookError, LookupError, TypeError):
            if keys := _new_keys(stored, paper["exercises"], last.papers[0]["exercises"]):
                now = {**stored, "given": stored["given"] | keys, "written": {}}
                task = task_of(now, edition.path.parent, str(edition.path))
                worked = exercise_record(work_exercise(task.entry, task.keys, place + 1))
                exercises[place] = now | {"answers": worked["answers"], "parts": worked["parts"]}
                labels += (part["label"] for part in asked_parts(stored))
    markers = without(paper.get("markers") or {}, labels)
    return {**paper, "exercises": exercises, "markers": markers, "corrected": labels} if labels else paper


def _new_keys(stored: Record, before: Sequence[Record], now: Sequence[Record]) -> dict[str, Any]:
    given = stored["given"]
    if "prompt" not in given:
        return {}
    # Questions may share a prompt, so a key that both builds have corrects nothing.
    old, new = ([_key(one) for one in _asking(stored, some)] for some in (before, now))
    fresh = [one for one in _asking(stored, now) if _key(one) not in old]
    if _key(given) in new or len({_key(one) for one in fresh}) != 1:
        return {}
    if not (options := options_of(fresh[0])):
        return {name: fresh[0].get(name) for name in ONLY_IN_THE_KEY if name in fresh[0] or name in given}
    printed = printed_options(given)
    right, demoted = _found(options[0], printed), _found(given["right"], options)
    # Beside other options, another may be the right one: 7 is the largest only once 9 has gone.
    if right in (None, given["right"]) or demoted is None:
        return {}
    listed = [right, *(one for one in printed if one != right)]
    return {"right": right, "wrong": listed[1:], "order": [listed.index(one) + 1 for one in printed]}


def _found(option: object, options: Sequence[object]) -> object:
    return option if option in options else next((one for one in options if _is_retyped(one, option)), None)


def _asking(stored: Record, exercises: Sequence[Record]) -> Iterator[Record]:
    """Yields the givens of the exercises that put the same question, whatever their numbers."""
    own = stored["given"]
    for other in (one["given"] for one in exercises if one["kind"] == stored["kind"]):
        options = options_of(other)
        # A prompt such as "Which is true?" is the same question only with the same options.
        shared = sum(_found(one, options) is not None for one in options_of(own))
        if (
            _is_retyped(own["prompt"], other["prompt"])
            and own.get("ask") == other.get("ask")
            and shared >= len(options) - 1
        ):
            yield other


def _key(given: Record) -> str:
    formulas = (one["formula"] if isinstance(one, dict) else one for one in given.get("formulas", ()))
    return json.dumps([given.get("right"), *formulas])


def _is_retyped(one: object, other: object) -> bool:
    """Whether two texts differ at most in the spelling of their words."""
    first, second = (re.findall(r"\$[^$]*\$|<<.*?>>|[A-Za-z]+|\S", str(text)) for text in (one, other))
    return len(first) == len(second) and all(map(_is_respelled, first, second))


def _is_respelled(one: str, other: str) -> bool:
    if one == other or not (one + other).isalpha():
        return one == other
    shorter, longer = sorted((one, other), key=len)
    lacks_a_letter = any(longer[:place] + longer[place + 1 :] == shorter for place in range(1, len(longer)))
    return sorted(one) == sorted(other) or (lacks_a_letter and len(shorter) >= _LEAST_MISSPELT)
