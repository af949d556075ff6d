"""Keeps each option of a multiple-choice question in its place on the papers, however the spec comes to list it.

The shuffle sees only the options' numbers, of which the right one's is 1. So a corrected key would move them.
"""

from collections.abc import Mapping, Sequence
from difflib import SequenceMatcher
from typing import Any

from workbook.frozen import replace

# Among options that are all unlike the old one, that with its number takes its place.
_SAME_NUMBER = 0.2


def options_of(keys: Mapping[str, Any]) -> list[Any]:
    if "wrong" not in keys:
        return []
    return [*(right if isinstance(right := keys["right"], list) else [right]), *keys["wrong"]]


def printed_options(given: Mapping[str, Any]) -> list[Any]:
    options = options_of(given)
    return [options[number - 1] for number in given["order"]] if options else []


def renumbered(numbers: Sequence[int] | None, before: Sequence[Any], now: Sequence[Any]) -> list[int]:
    """Returns what some options' numbers have become, or nothing if each is still the number of its place."""
    in_turn = list(range(1, len(now) + 1))
    numbers = numbers or in_turn
    if len(before) != len(now) or sorted(numbers) != in_turn:
        return []
    pairs = (
        ((old == new) + SequenceMatcher(None, str(old), str(new)).ratio() + _SAME_NUMBER * (was == number), was, number)
        for was, old in enumerate(before, 1)
        for number, new in enumerate(now, 1)
    )
    becomes: dict[int, int] = {}
    for _, was, number in sorted(pairs, reverse=True):
        if was not in becomes and number not in becomes.values():
            becomes[was] = number
    return moved if (moved := [becomes[number] for number in numbers]) != in_turn else []


def as_shuffled(asked: Any, numbers: Sequence[int]) -> Any:
    """Returns keys whose draw shuffles the options as the folder's first build listed them."""
    return replace(asked, first_listed=tuple(numbers)) if numbers else asked
