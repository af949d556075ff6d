"""Finds where the names of a text go out of scope: at headings, environments, list items and answers."""

import re
from bisect import bisect_right
from collections import deque
from collections.abc import Iterator
from typing import Literal, NamedTuple

from workbook.proofread.cues import cue
from workbook.proofread.lazy_regex import lazy
from workbook.proofread.readers.reading import Reading

_LINE_OPENING = lazy(r"\n[\s*_#>•\-\d.]{0,12}(?:\\(?:textcolor\{\w+\}|text..|noindent|bf|emph)\b[\s{]*|[{【]){0,3}")
_MARKER = lazy(
    r"\\(?P<edge>begin|end)\{(?P<environment>[^{}\n*]+)|(?P<item>\\(?:[a-z]*item|task)(?![A-Za-z]))"
    r"|\n(?P<indent>[ \t]*+)(?:(?P<fence>:::|```+\{)|(?P<bullet>[-*+•])[ \t]"
    r"|\**(?P<label>[(（](?:\d\d?|[a-h]|[iv]{1,3})[)）]|(?:\d\d?|[a-h])[.)）、](?!\d)))"
)
_LISTS = ("itemize", "enumerate", "description")
_LAYOUT = lazy(r"center|flush.*|.*(?:fig|tab|picture|axis|array|page|cols|column|scope|size|small|quot).*")
_PARAGRAPH = lazy(r"\n[ \t]*\n(?![-*+•][ \t])\S")
_ANSWERS = lazy(r"\n\**(?:Solution|Answer|Hint)s?\b")
_LONGEST_ITEM = 400


class Boundary(NamedTuple):
    """An `end` closes the names that were set from `since` on. After a list of data they are open again: a `return`."""

    position: int
    kind: Literal["section", "title", "end", "return"]
    since: int = 0


def boundaries(reading: Reading, end: int) -> deque[Boundary]:
    """Returns the boundaries before `end`, in order."""
    openings = [found.end() for found in _LINE_OPENING.finditer(reading.text, 0, end)]
    examples = [position for position in openings if cue("new-example").match(reading.text, position)]
    found = [Boundary(position, "section") for position in (*reading.sections, *examples)]
    found += (Boundary(position, "title") for position in reading.titles)
    return deque(sorted([*found, *_parts(reading, end)]))


def _parts(reading: Reading, end: int) -> Iterator[Boundary]:
    """An item closes what the item before it set, and keeps what the words before the list did."""
    # Where each open list began and where its last item did, by its depth or by the look of its labels.
    lists: dict[object, tuple[int, int]] = {}
    depth = 0
    for found in _markers(reading, end):
        position, name = found.start(), found["environment"]
        if name in _LISTS:
            if found["edge"] == "end" and name == "itemize" and depth in lists:
                yield Boundary(position, "return", lists[depth][0])
            depth += 1 if found["edge"] == "begin" else -1
            lists.pop(depth + (found["edge"] == "end"), None)
        elif found["fence"] or (name and not _LAYOUT.fullmatch(name)):
            yield Boundary(position, "end")
        elif not name:
            label = found["bullet"] or re.sub("[a-z]+", "a", re.sub(r"\d+", "1", found["label"] or ""))
            style = depth if found["item"] else (found["indent"], label)
            first, last = lists.get(style, (position, position))
            is_new = (found["bullet"] or found["label"] == "1.") and _PARAGRAPH.search(reading.text, last, position)
            # A list of answers starts again from the first question, so the last question's names end here.
            if is_new and not (found["label"] and _ANSWERS.search(reading.text, last, position)):
                first = last = position
            lists[style] = first, position
            yield Boundary(position, "end", last)
            if found["bullet"] and (after := _PARAGRAPH.search(reading.text, position, position + _LONGEST_ITEM)):
                yield Boundary(after.start(), "return", first)


def _markers(reading: Reading, end: int) -> Iterator[re.Match[str]]:
    """Yields the markers that are outside formulas."""
    opens = [region.opens for region in reading.regions]
    for found in _MARKER.finditer(reading.text, 0, end):
        before = bisect_right(opens, found.start())
        if not before or reading.regions[before - 1].closes <= found.start():
            yield found
