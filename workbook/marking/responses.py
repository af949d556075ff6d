"""Reads a table of responses, and finds the paper that each row answers."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path

from workbook import limits
from workbook.building.seats import Seat
from workbook.errors import InputError
from workbook.frozen import Frozen
from workbook.inputs.roster import (
    FAMILY_NAME_TITLES,
    GIVEN_NAME_TITLES,
    ID_TITLES,
    NAME_TITLES,
    column_titled,
    full_name,
    unguarded,
)
from workbook.tables import Table, read_table

_VARIANTS = ("variant", "卷号", "paper", "version")


class Row(Frozen):
    """`paper` is the index of its variant, and `cells` are by part label."""

    number: int
    paper: int
    student: str | None
    student_id: str | None
    cells: Mapping[str, str]


def read_responses(path: Path, seats: Sequence[Seat], labels: Sequence[str]) -> tuple[list[Row], list[str]]:
    """Returns the rows that have a paper, and what the instructor should know about the rest."""
    try:
        table = read_table(path, (*labels, *_VARIANTS, *NAME_TITLES, *ID_TITLES))
        if table.row_count > limits.RESPONSE_ROWS:
            raise InputError(f"there are more than {limits.RESPONSE_ROWS:,} rows. Split the table.")
        columns = _part_columns(table, labels)
        rows, notes = _matched(table, seats, columns)
    except InputError as error:
        raise error.within(str(path)) from None
    missing = [
        f"there is no column `{label}`, so that part is blank for all." for label in labels if label not in columns
    ]
    answered = {row.paper for row in rows}
    absent = [f"{seat} has no row." for paper, seat in enumerate(seats) if paper not in answered]
    return rows, [f"{path}: {note}" for note in (*missing, *notes, *_repeats(rows, seats), *absent)]


def _part_columns(table: Table, labels: Sequence[str]) -> dict[str, int]:
    headed = defaultdict(list)
    for column, title in enumerate(table.header):
        plain = re.sub(r"[\s_.():']", "", unicodedata.normalize("NFKC", title).casefold())
        headed[re.sub(r"^(question|part|q|第)|题", "", plain)].append(column)
    for label in labels:
        if len(found := headed[label]) > 1:
            raise InputError(
                f"columns {found[0] + 1} and {found[1] + 1} are both part `{label}`. Delete or rename one."
            )
    if not table.has_header or not any(headed[label] for label in labels):
        raise InputError(f"no column is headed with a part's label, such as `{labels[0]}`. Fill in responses.csv.")
    return {label: headed[label][0] for label in labels if headed[label]}


def _matched(table: Table, seats: Sequence[Seat], columns: Mapping[str, int]) -> tuple[list[Row], list[str]]:
    ids, codes, names = (_owners(table, titles) for titles in (ID_TITLES, _VARIANTS, NAME_TITLES))
    if not any(names):
        halves = zip(_owners(table, GIVEN_NAME_TITLES), _owners(table, FAMILY_NAME_TITLES), strict=True)
        names = list(map(full_name, halves))
    is_shared = len(seats) == 1 and not seats[0].student
    if not is_shared and table.row_count and not any([*ids, *codes, *names]):
        raise InputError("nothing says whose each row is. Add a column `id`, `variant` or `student`.")
    by_id = _finder([seat.student_id for seat in seats])
    by_code, by_name = _finder([seat.code for seat in seats]), _finder([seat.student for seat in seats])
    rows, notes = [], []
    for index, (number, id_, code, name) in enumerate(zip(table.row_numbers, ids, codes, names, strict=True)):
        found = by_id(id_) or by_code(code) or by_name(name) or by_id(name) or [0] * (is_shared and not code)
        who = ", ".join(f"`{text[: limits.STUDENT_CHARACTERS]}`" for text in (name, id_, code) if text) or "no name"
        if len(others := by_code(code)) == 1 and others == by_name(name) != found:
            # A spreadsheet may have turned the id 007 into another student's 7.
            if _loose(id_) != _loose(seats[others[0]].student_id or ""):
                notes.append(
                    f"row {number} ({who}) has one student's id, and another's name and variant. It is not marked."
                )
                continue
            found = others
        if len(found) != 1:
            cause = f"fits {len(found)} students" if found else "is an unknown student or variant"
            notes.append(f"row {number} ({who}) {cause}, so it is not marked. Give its `id` or `variant`.")
            continue
        seat = seats[found[0]]
        has_other_id = id_ and seat.student_id and _loose(id_) != _loose(seat.student_id)
        clues = (code, by_code(code)), (by_name(name), by_name(name))
        if has_other_id or any(is_given and found[0] not in papers for is_given, papers in clues):
            notes.append(f"row {number} ({who}) is marked as {seat}, but its name, id and variant disagree. Check it.")
        cells = {label: table.columns[column][index] for label, column in columns.items()}
        rows.append(Row(number, found[0], seat.student or name or None, seat.student_id or id_ or None, cells))
    return rows, notes


def _owners(table: Table, titles: Sequence[str]) -> list[str]:
    column = column_titled(table, titles)
    return [""] * table.row_count if column is None else list(map(unguarded, table.columns[column]))


def _finder(texts: Sequence[str | None]) -> Callable[[str], list[int]]:
    """Looks for a text as it is, and then without its letter case or the leading zeros that a spreadsheet drops."""
    exact, loosely = defaultdict(list), defaultdict(list)
    for index, text in enumerate(texts):
        if text:
            exact[unguarded(text)].append(index)
            loosely[_loose(text)].append(index)
    return lambda text: exact.get(text) or loosely.get(_loose(text), []) if text else []


def _loose(text: str) -> str:
    return unicodedata.normalize("NFKC", text).casefold().lstrip("0")


def _repeats(rows: Sequence[Row], seats: Sequence[Seat]) -> list[str]:
    """Several students may share a numbered variant, and are then told apart by their ids or names."""
    groups = defaultdict(list)
    for row in rows:
        seat = seats[row.paper]
        who = str(seat) if seat.student else row.student_id or row.student or str(seat)
        groups[who.casefold()].append((who, str(row.number)))
    return [
        f"{group[0][0]} is repeated, in rows {', '.join(number for _, number in group)}. Each is marked: keep one."
        for group in groups.values()
        if len(group) > 1
    ]
