"""Finds the lines that an author has marked as false on purpose."""

import re

from workbook.expr import Span

_MARK = re.compile(r"workbook:\s*ignore(-file)?", re.IGNORECASE)
_ONLY_A_COMMENT = re.compile(r"\W*")
_NEXT_LINE = re.compile(r"\s*[^\n]*")


def ignored_spans(text: str) -> list[Span]:
    """A mark covers its own line, or the next line with text when it stands alone."""
    spans = []
    for mark in _MARK.finditer(text):
        if mark[1]:
            return [(0, len(text))]
        start, end = text.rfind("\n", 0, mark.start()) + 1, text.find("\n", mark.end())
        end = len(text) if end < 0 else end
        if _ONLY_A_COMMENT.fullmatch(text, start, mark.start()) and "$" not in text[start:end]:
            following = _NEXT_LINE.match(text, end)
            end = following.end() if following else end
        spans.append((start, end))
    return spans
