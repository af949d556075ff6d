"""Lists a long document's contents."""

import math
from collections.abc import Sequence

from workbook.render.layout.heights import SURELY_ONE_PAGE, height
from workbook.render.layout.view import Entry, Problem
from workbook.render.phrasebook import Phrasebook
from workbook.render.text.plain_line import plain_line

_FEWEST_PROBLEMS, _FEWEST_PAGES, _MOST_ENTRIES = 10, 10, 24
# A heading with the space around it, in centimetres.
_HEADING = 1.5


def contents_of(problems: Sequence[Problem], numbers: Sequence[int], book: Phrasebook) -> tuple[Entry, ...]:
    """Lists the sections, or else the exercises, in runs if they are many. A short document has no contents."""
    if len(problems) < _FEWEST_PROBLEMS or sum(map(_length, problems)) < _FEWEST_PAGES * SURELY_ONE_PAGE:
        return ()
    starts = [place for place, problem in enumerate(problems) if problem.section or not place]
    if not (by_section := len(starts) > 1):
        starts = list(range(0, len(problems), math.ceil(len(problems) / _MOST_ENTRIES)))
    entries = []
    for start, end in zip(starts, [*starts[1:], len(problems)], strict=True):
        title = book.word("exercises", count=end - start, first=numbers[start], last=numbers[end - 1])
        if by_section and problems[start].section:
            title = book.line(problems[start].section) + book.word("separator") + title
        elif end - start == 1:
            title = problems[start].heading
        entries.append(Entry(plain_line(title), start))
    return tuple(entries)


def _length(problem: Problem) -> float:
    pieces = problem.intro + problem.question + problem.working + problem.answer + problem.remarks
    return _HEADING + height(pieces) + problem.room + len(problem.blanks)
