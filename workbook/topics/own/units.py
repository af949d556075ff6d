"""Finds the unit that a prompt asks for, so that a student may write it after their number."""

import re

from workbook.topics.own.texts import Text, versions_of

_ASKING = re.compile(
    r"\b(?:find|give|what|how|compute|calculate|work out|express|state|answer)\b|求|计算", re.IGNORECASE
)
_ASKED_UNIT = re.compile(
    r"\b(?:in|how many) (?!(?:an?|the|this|that|each|which|all|total|terms|it)\b)"
    r"([^\W\d]+(?:/\w+)?[²³]?)|以(\w+?)为单位",
    re.IGNORECASE,
)


def unit_asked(prompt: Text) -> str | None:
    """Returns the unit of `in bits` or `how many days`, unless the prompt has several."""
    for words in versions_of(prompt).values():
        # What comes before the question gives the units of the data.
        start = asking.start() if (asking := _ASKING.search(words)) else len(words)
        if len(units := {first or second for first, second in _ASKED_UNIT.findall(words, start)}) == 1:
            return str(units.pop())
    return None
