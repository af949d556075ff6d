"""Reads a class list as registrars and spreadsheets save it."""

import re
import unicodedata
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from workbook import limits
from workbook.errors import InputError
from workbook.frozen import Frozen
from workbook.tables import DateText, Table, read_table

# Each list is in order of preference. Beside a column of names, `student` holds ids.
NAME_TITLES = ("student name", "full name", "姓名", "学生姓名", "name", "名字", "student", "学生")
GIVEN_NAME_TITLES = ("first name", "given name", "forename", "first", "名")
FAMILY_NAME_TITLES = ("last name", "family name", "surname", "last", "姓")
ID_TITLES = (
    "student id",
    "学号",
    "学生学号",
    "student number",
    "student no",
    "student no.",
    "id number",
    "id",
    "sis user id",
)
_SHORTENED_NUMBER = re.compile(r"\d[.,]\d+e\+?\d+", re.IGNORECASE)
# A terminal's colour codes, control characters other than white space, and characters of no width.
_UNSEEN = re.compile(r"\x1b\[[0-9;]*m|[\x00-\x08\x0e-\x1b\x7f\u200b\ufeff]")
# Canvas puts this row among the students of its gradebook.
_NOT_A_STUDENT = "Points Possible"


class Student(Frozen):
    """`identity` is all that their numbers depend on: the id, or else the name and how many namesakes came before."""

    name: str
    id: str | None
    identity: str
    email: str | None = None


def read_roster(path: Path) -> list[Student]:
    try:
        return _students(read_table(path, (*NAME_TITLES, *GIVEN_NAME_TITLES, *FAMILY_NAME_TITLES, *ID_TITLES)))
    except InputError as error:
        raise error.within(str(path)) from None


def tidied(text: str) -> str:
    """Returns one spelling for text that looks the same, whichever program saved it."""
    return " ".join(unicodedata.normalize("NFC", _UNSEEN.sub("", text)).split())


def unguarded(cell: str) -> str:
    """Registrars write `="007"` or `'007` to keep the zeros, and pandas writes `1001.0` in a column that has a gap."""
    return tidied(re.sub(r"""^="(.*)"$|^(\d+)\.0$|^'""", r"\1\2", cell))


def _students(table: Table) -> list[Student]:
    if table.row_count > limits.VARIANTS:
        raise InputError(f"there are more than {limits.VARIANTS:,} students. Split the roster.")
    name_columns = _name_columns(table)
    id_column = column_titled(table, ID_TITLES)
    if id_column is None and (spare := column_titled(table, ["student"])) not in (None, *name_columns):
        id_column = spare
    students, rows_of_ids, namesakes = [], dict[str, int](), Counter[str]()
    for row, number in enumerate(table.row_numbers):
        name = full_name([tidied(table.columns[column][row]) for column in name_columns])
        id_ = None if id_column is None else _id(table, row, id_column)
        # A rule of dashes, or a code fence, names nobody.
        if not id_ and (name == _NOT_A_STUDENT or not name.strip("`~-=_* ")):
            continue
        if not name:
            raise InputError(
                f"{table.place(row, name_columns[0])}: the name is missing. Fill it in, or delete the row."
            )
        if len(name) + len(id_ or "") > limits.STUDENT_CHARACTERS:
            raise InputError(f"row {number}: the name and id are over {limits.STUDENT_CHARACTERS} characters long.")
        if id_ is None:
            namesakes[name] += 1
        elif (first := rows_of_ids.setdefault(id_, number)) != number:
            raise InputError(f"rows {first} and {number} both have the id `{id_}`. Correct one, or delete it.")
        students.append(
            Student(name, id_, f"id {id_}" if id_ else f"name {namesakes[name]} {name}", _email(table, row))
        )
    if not students:
        raise InputError("there are no students. Put one on each row below the header.")
    return students


def _email(table: Table, row: int) -> str | None:
    column = column_titled(table, ("email", "email address"))
    return None if column is None else tidied(table.columns[column][row]) or None


def _name_columns(table: Table) -> list[int]:
    given, family, whole = (
        column_titled(table, titles) for titles in (GIVEN_NAME_TITLES, FAMILY_NAME_TITLES, NAME_TITLES)
    )
    if given is not None and family is not None and whole in (None, column_titled(table, ["student"])):
        return [given, family]
    if whole is None:
        raise InputError(
            f"no column holds the names: the first row is `{', '.join(table.header)[:120]}`. "
            "Head one column `student`, `name` or `姓名`, or two `first name` and `last name`."
        )
    # Beside a first name, a bare `name` is the family's.
    return (
        [given, whole] if given is not None and family is None and whole == column_titled(table, ["name"]) else [whole]
    )


def column_titled(table: Table, titles: Sequence[str]) -> int | None:
    return next((table.find(title) for title in titles if table.matching(title)), None)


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
