"""Finds the header of a table of responses, and the column that answers each part."""

import re
from collections import defaultdict
from collections.abc import Collection, Sequence
from enum import IntEnum

from workbook.errors import InputError
from workbook.files.student_columns import is_about_student, plain_heading
from workbook.files.tables import Table

_LEAD = r"(?P<lead>question|part|exercise|problem|response|answer|ex|q|第)?[\s_.#'(]*(?P<number>\d+)题?"
_ALONE = re.compile(rf"'?{_LEAD}[\s_.():-]*(?:part\s*)?\(?(?P<letters>[a-z]{{0,2}})[\s_.():题]*")
# Before other words a letter is joined to its number or closed by a mark, as the A of `1. A matrix` is not.
_LETTERED = re.compile(
    rf"{_LEAD}(?:[_.-]?|[\s.,]*(?:\(|part )|[\s.]*(?=[a-z][).:]))(?P<letters>[a-z]{{1,2}})(?![a-z\d])(?P<words>.+)"
)
_NUMBERED = re.compile(rf"{_LEAD}(?P<letters>)(?![a-z\d]|[.,:]\d|\s*[/+*^=]|-\d)(?P<words>.+)")
_REMARK = re.compile(r"\W*(comments?|notes?|working|marks?|grade|max points|备注|得分)\W*|.*(feedback\W*|\[score\])")
_SCORE = re.compile(r".*\b(score|points|weight)\W*")
# Canvas puts its own number before each question, and heads the next column with the question's points.
_CANVAS_NUMBER = re.compile(r"\d+: ")
_CLEAR = 10_000


class _Fit(IntEnum):
    """How surely a heading is that of a part's answers. The least is the surest."""

    LABEL = 0
    ANSWER = 1
    # Moodle and Blackboard put the question's text under `Question 1`, beside `Response 1` or `Answer 1`.
    QUESTION = 2
    WORDS = 3
    # It may be what the part asks for, but not when another column is that part too.
    SCORE = 4


def _part(heading: str, labels: Collection[str]) -> tuple[str, _Fit] | None:
    text = plain_heading(heading).removesuffix(".0")
    for pattern in (_ALONE, _LETTERED, _NUMBERED):
        found = pattern.fullmatch(text)
        if not found or (label := found["number"] + found["letters"]) not in labels:
            continue
        if pattern is _ALONE:
            leads = {"answer": _Fit.ANSWER, "response": _Fit.ANSWER, "question": _Fit.QUESTION}
            return label, leads.get(found["lead"], _Fit.LABEL)
        if not _REMARK.fullmatch(found["words"]) and not is_about_student(heading):
            return label, _Fit.SCORE if _SCORE.fullmatch(found["words"]) else _Fit.WORDS
    return None


def header_likeness(labels: Sequence[str], cells: Sequence[str]) -> int:
    """Rates a row as the header. Bare numbers rate lowest, since they may be answers such as 2, 3, 1."""
    parts = {cell: part for cell in cells if (part := _part(cell, labels))}
    has_student = any(map(is_about_student, cells))
    if has_student and parts:
        return _CLEAR + 2
    if any(cell[0].isalpha() or (fit is _Fit.LABEL and not label.isdigit()) for cell, (label, fit) in parts.items()):
        return _CLEAR + 1
    places = [labels.index(label) for label, _ in parts.values()]
    return _CLEAR if has_student else len(places) * (places == sorted(places))


def part_columns(table: Table, labels: Sequence[str]) -> dict[str, int]:
    headings = list(table.header)
    if table.matching("section_id") and table.matching("submitted"):
        headings = [title[found.end() :] if (found := _CANVAS_NUMBER.match(title)) else "" for title in headings]
    headed = defaultdict(list)
    for column, heading in enumerate(headings):
        if part := _part(heading, labels):
            headed[part[0]].append((part[1], column))
    if not table.has_header or not headed:
        raise InputError(f"no column is headed with a part's label, such as `{labels[0]}`. Fill in responses.csv.")
    for label, columns in headed.items():
        columns.sort()
        if len(columns) > 1 and columns[0][0] == columns[1][0]:
            raise InputError(
                f"columns {columns[0][1] + 1} and {columns[1][1] + 1} are both part `{label}`. Delete or rename one."
            )
    return {label: headed[label][0][1] for label in labels if label in headed}
