"""Finds the lines that an author has marked as false on purpose."""

import re
from bisect import bisect_right
from collections.abc import Sequence

from workbook.maths.expr import Span
from workbook.proofread.lazy_regex import lazy

IGNORED = "it is marked `workbook: ignore`"
_MARK = lazy(r"workbook:\s*ignore", re.IGNORECASE)
_FILE_MARK = lazy(rf"{_MARK.pattern}-file", re.IGNORECASE)
_ONLY_A_COMMENT = lazy(r"\W*")
_NEXT_LINE = lazy(r"\s*[^\n]*")


def ignored_spans(text: str) -> list[Span]:
    """Returns the marked lines. A mark covers its own line, or the next line with text if it stands alone."""
    if "workbook:" not in text.lower():
        return []
    if _FILE_MARK.search(text):
        return [(0, len(text))]
    spans, line_end = [], 0
    while mark := _MARK.search(text, line_end):
        start, line_end = text.rfind("\n", 0, mark.start()) + 1, text.find("\n", mark.end())
        end = line_end = len(text) if line_end < 0 else line_end
        if _ONLY_A_COMMENT.fullmatch(text, start, mark.start()) and "$" not in text[start:end]:
            following = _NEXT_LINE.match(text, end)
            end = following.end() if following else end
        spans.append((start, end))
    return spans


def overlaps(spans: Sequence[Span], span: Span) -> bool:
    """Whether the span meets one of `spans`, which are in order."""
    first = bisect_right(spans, span[0], key=lambda ignored: ignored[1])
    return first < len(spans) and spans[first][0] < span[1]
