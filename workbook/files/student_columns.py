"""Finds the columns that say who a row is, under the headings that people, forms and gradebooks give them."""

import re
import unicodedata
from collections.abc import Sequence

from workbook.files.tables import Table

# Each list is in order of preference. Beside a column of names, `student` holds ids.
NAME = ("student name", "full name", "姓名", "学生姓名", "name", "名字", "student", "学生", "name of student")
GIVEN_NAME = ("first name", "given name", "forename", "first", "名", "student first name")
FAMILY_NAME = ("last name", "family name", "surname", "last", "姓", "student last name")
# Canvas heads the registrar's id so, beside an `ID` of its own.
SIS_ID = ("sis user id", "sis id")
ID = (
    *("student id", "学号", "学生学号", "student number", "student no", "id number", *SIS_ID),
    *("student id number", "student id no", "matriculation number", "學號", "sid", "id no", "id"),
)
EMAIL = (
    *("email", "email address", "student email", "student email address", "school email", "university email"),
    *("邮箱", "电子邮箱", "电子邮件", "电子邮件地址", "sis login id", "login id", "username"),
)
VARIANT = ("variant", "卷号", "paper", "version", "variant code", "paper code", "variant number")
_FORM_TIMES = ("start time", "completion time", "开始时间", "完成时间")

# What a form puts round a title, as in `1. What is your name? (required)`. Microsoft Forms numbers a second `Name2`.
_WRAPPING = re.compile(
    r"^(?:q?\d+[.:)、]\s*)?(?:please |请)?(?:what is |what's |enter |type |write |输入|填写)?(?:your |[你您]的)?"
    r"|\(.*\)|(?<=[a-z])\d$"
)
_LONGEST_HEADING = 300
_MOMENT = re.compile(r"\d+[-/.]\d+[-/.]\d+\D.{0,20}:\d\d.*")


def plain_heading(heading: str) -> str:
    """Returns a heading's start in lower case. That says what the column is, even in a whole question."""
    return unicodedata.normalize("NFKC", heading[:_LONGEST_HEADING]).casefold()


def _letters(title: str) -> str:
    return re.sub(r"[\W_]", "", title.replace("#", "no"))


def _readings(heading: str) -> list[str]:
    """Returns the heading as it stands, then without its wrapping, then each half of one such as `姓名 Name`."""
    plain = plain_heading(heading)
    bare = _letters(_WRAPPING.sub("", plain))
    halves = re.findall(r"[a-z]+|[^a-z]+", bare)
    return [_letters(plain), bare, *(halves if len(halves) == 2 and set(halves) <= _TITLES else ())]


_TITLES = frozenset(map(_letters, (*NAME, *GIVEN_NAME, *FAMILY_NAME, *ID, *EMAIL, *VARIANT)))


def is_about_student(heading: str) -> bool:
    return not _TITLES.isdisjoint(_readings(heading))


def columns_titled(table: Table, titles: Sequence[str]) -> list[int]:
    """Returns the columns with one of these titles, the best first. An empty column comes after any that is filled."""
    wanted, found = list(map(_letters, titles)), []
    for column, heading in enumerate(table.header):
        fits = [(place > 0, wanted.index(text)) for place, text in enumerate(_readings(heading)) if text in wanted]
        if fits:
            found.append((not any(table.columns[column]), min(fits), column))
    return [column for *_, column in sorted(found)]


def id_columns(table: Table) -> list[int]:
    """Leaves out a bare `ID` that is a program's own number for the row."""
    columns, bare = columns_titled(table, ID), table.matching("id")
    has_better = any(any(table.columns[column]) for column in columns if column not in bare)
    if has_better:
        return [column for column in columns if column not in bare]
    return [column for column in columns if not (column == 0 and column in bare and _counts_responses(table))]


def _counts_responses(table: Table) -> bool:
    """Whether the first column is the counter of Microsoft Forms, which two columns of times follow."""
    if not all(re.fullmatch(r"[1-9]\d{0,4}", cell) for cell in table.columns[0] if cell):
        return False
    times = [cells for cells in table.columns[1:3] if all(map(_MOMENT.fullmatch, cells))]
    return len(times) == 2 or bool(columns_titled(table, _FORM_TIMES))


def name_columns(table: Table) -> list[list[int]]:
    """Returns each column of whole names, and each pair of given and family names, the best first."""
    wholes, given, family = (columns_titled(table, titles) for titles in (NAME, GIVEN_NAME, FAMILY_NAME))
    # Beside a first name, a bare `name` is the family's.
    family = family or (table.matching("name") if given else [])
    pairs = [[given[0], family[0]]] if given and family else []
    singles = [[column] for column in wholes if column not in family]
    unsure = [[column] for column in table.matching("student") if pairs]
    names = [single for single in singles if single not in unsure] + pairs + unsure
    return sorted(names, key=lambda columns: not any(any(table.columns[column]) for column in columns))
