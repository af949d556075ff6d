"""Reads a class list as registrars and spreadsheets save it."""

import re
import unicodedata
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from workbook import limits
from workbook.errors import InputError, errors_in
from workbook.files.student_columns import EMAIL, SIS_ID, columns_titled, id_columns, is_about_student, name_columns
from workbook.files.tables import DateText, Table, read_table
from workbook.frozen import Frozen

_SHORTENED_NUMBER = re.compile(r"\d[.,]\d+e\+?\d+", re.IGNORECASE)
# A terminal's colour codes, control characters other than white space, and characters of no width.
_UNSEEN = re.compile(r"\x1b\[[0-9;]*m|[\x00-\x08\x0e-\x1b\x7f\u200b\ufeff]")
# Canvas and Blackboard list these among the students of a gradebook.
_NOT_A_STUDENT = re.compile(r"Points Possible|Student, Test|.*_PreviewUser")
_CANVAS_TEST_LOGIN = re.compile(r"[0-9a-f]{40}")


class Student(Frozen):
    """`identity` is all that their numbers depend on: the id, or else the name and how many namesakes came before."""

    name: str
    id: str | None
    identity: str
    email: str | None = None


def read_roster(path: Path) -> list[Student]:
    with errors_in(path):
        return _students(read_table(path, likeness=lambda cells: sum(map(is_about_student, cells))))


def tidied(text: str) -> str:
    """Returns one spelling for text that looks the same, whichever program saved it."""
    return " ".join(unicodedata.normalize("NFC", _UNSEEN.sub("", text)).split())


def unguarded(cell: str) -> str:
    """Returns 007 for a registrar's `="007"` or `'007`, and 1001 for the `1001.0` that pandas writes."""
    return tidied(re.sub(r"""^="(.*)"$|^(\d+)\.0$|^'""", r"\1\2", cell))


def _students(table: Table) -> list[Student]:
    if table.row_count > limits.VARIANTS:
        raise InputError(f"there are more than {limits.VARIANTS:,} students. Split the roster.")
    if not (names := name_columns(table)):
        raise InputError(
            f"no column holds the names: the first row is `{', '.join(table.header)[:120]}`. "
            "Head one column `student`, `name` or `姓名`, or two `first name` and `last name`."
        )
    spare = [column for column in table.matching("student") if column not in names[0]]
    id_column = next(iter(id_columns(table) or spare), None)
    for column in (*names[0], id_column):
        # Two columns with one heading leave no way to choose.
        if column is not None and all(any(table.columns[twin]) for twin in table.matching(table.header[column])):
            table.find(table.header[column])
    emails, extras = columns_titled(table, EMAIL), _canvas_extras(table)
    students, rows_of_ids, namesakes = [], dict[str, int](), Counter[str]()
    for row, number in enumerate(table.row_numbers):
        name = full_name([tidied(table.columns[column][row]) for column in names[0]])
        id_ = None if id_column is None else _id(table, row, id_column)
        # A rule of dashes, or a code fence, names nobody.
        if row in extras or _NOT_A_STUDENT.fullmatch(name) or not (id_ or name.strip("`~-=_* ")):
            continue
        if not name:
            raise InputError(f"{table.place(row, names[0][0])}: the name is missing. Fill it in, or delete the row.")
        if len(name) + len(id_ or "") > limits.STUDENT_CHARACTERS:
            raise InputError(f"row {number}: the name and id are over {limits.STUDENT_CHARACTERS} characters long.")
        if id_ is None:
            namesakes[name] += 1
        elif (first := rows_of_ids.setdefault(id_, number)) != number:
            raise InputError(f"rows {first} and {number} both have the id `{id_}`. Correct one, or delete it.")
        email = next((tidied(cell) for column in emails if "@" in (cell := table.columns[column][row])), None)
        students.append(Student(name, id_, f"id {id_}" if id_ else f"name {namesakes[name]} {name}", email))
    if not students:
        raise InputError("there are no students. Put one on each row below the header.")
    return students


def _canvas_extras(table: Table) -> set[int]:
    """Returns the rows of points above a Canvas gradebook's students, and its test student's, in any language."""
    sis, own = columns_titled(table, SIS_ID), table.matching("id")
    if not sis or not own:
        return set()
    first = next((row for row, cell in enumerate(table.columns[own[0]]) if cell), 0)
    extras = set()
    for row, cells in enumerate(zip(*table.columns, strict=True)):
        is_test = "Test Student" in cells or {"Test", "Student"} <= {*cells}
        if not cells[sis[0]] and (row < first or is_test or any(map(_CANVAS_TEST_LOGIN.fullmatch, cells))):
            extras.add(row)
    return extras


def full_name(parts: Sequence[str]) -> str:
    is_chinese = all("\u3400" <= character <= "\u9fff" for character in "".join(parts))
    return "".join(reversed(parts)) if is_chinese else " ".join(filter(None, parts))


def _id(table: Table, row: int, column: int) -> str | None:
    cell = table.columns[column][row]
    if isinstance(cell, DateText) or _SHORTENED_NUMBER.fullmatch(cell):
        raise InputError(
            f"{table.place(row, column)}: a spreadsheet has turned the id into `{cell}`. "
            "Format the column as text, and enter the ids again."
        )
    return unguarded(cell) or None
