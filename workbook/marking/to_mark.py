"""Writes the table of responses that need a person, and reads that person's marks back."""

import re
import unicodedata
from collections.abc import Sequence
from fractions import Fraction
from pathlib import Path

from workbook.building.students.roster import unguarded
from workbook.errors import InputError
from workbook.files.spreadsheet import as_csv, guarded
from workbook.files.tables import DateText, read_table
from workbook.frozen import Frozen
from workbook.marking.marks import HandMark, MarkedPart, MarkedStudent, plain_number, shortened
from workbook.marking.roll import Roll, is_saved_from
from workbook.render.markers_table import label_order

TO_MARK_FILE = "to-mark.csv"
_NEEDED = ("student", "part", "points")
_COLUMNS = ("student", "part", "response", "points", "comment", "out of", "rubric", "right answer", "note")
_COLUMNS_AFTER = ("marked for", "id", "variant", "row")
_WITHDRAW = "clear"
# A spreadsheet's cell holds little more.
_LONGEST_CELL = 30_000
_POINTS = re.compile(r"([0-9]{1,9}([.,][0-9]{0,20})?|[.,][0-9]{1,20})(E[-+]0[0-9])?")


class Filled(Frozen):
    """A row as a person left it. `cells` are those of our columns that the table has, and `added` are the others."""

    number: int
    cells: dict[str, str]
    added: tuple[str, ...]

    def owners(self, roll: Roll) -> list[int]:
        """Returns the place of the student whom the row's cells fit, or of several that the table shows alike."""
        name, code, variant, row = (unguarded(self.cells.get(key, "")) for key in ("student", "id", "variant", "row"))
        who = " ".join(filter(None, (name, code))) or variant
        if not who:
            raise InputError("`student` is empty. Give the name, the id or the variant.")
        if not (fitting := roll.fitting(name, code, variant)):
            raise InputError(f"no student that is marked here is `{who}`. Copy the name or id from the gradebook.")
        fitting = [pair for pair in fitting if (code or name) == pair[1].student_id] or fitting
        if len(in_row := [pair for pair in fitting if row == str(pair[1].row)]) > 1:
            # Rows of different tables, or of one that was edited, may have the same number.
            response = self.cells.get("response", "").removeprefix("'").split()
            if alike := [
                place for place, one in in_row if self.part(one).response.removeprefix("'").split() == response
            ]:
                return alike
        fitting = in_row or fitting
        if len(fitting) > 1:
            raise InputError(f"{len(fitting)} students are `{who}`. Fill in `id`, or their `row` in the responses.")
        return [fitting[0][0]]

    def part(self, student: MarkedStudent) -> MarkedPart:
        typed = unguarded(self.cells["part"])
        label = re.sub(r"^[a-z\s]*|\W", "", unicodedata.normalize("NFKC", typed).casefold())
        if not (found := next((part for part in student.parts if part.label == label), None)):
            raise InputError(f"there is no part `{typed}`. Give a label from the gradebook, such as 1a.")
        return found

    def mark(self, part: MarkedPart, before: HandMark | None) -> HandMark | None:
        """Returns the part's mark after this row. An empty cell takes nothing away, as the row may be an old copy."""
        cell, comment = self.cells["points"], self.cells.get("comment", "")
        if cell.casefold() == _WITHDRAW:
            return None
        before = before or HandMark(None, "", part.response)
        if comment == guarded(comment[1:]):
            comment = comment[1:]
        if not comment or is_saved_from(comment, before.comment):
            comment = before.comment
        points = _points(cell, part.worth) if cell else before.points
        is_as_before = points == before.points and (self.cells.get("marked for") or not cell)
        comment = "" if comment.casefold() == _WITHDRAW else comment
        return HandMark(points, comment, before.response if is_as_before else part.response, self.number)


def _read(path: Path) -> tuple[list[Filled], list[str]]:
    """Returns the rows, and the headings of the columns that a person has added."""
    table = read_table(path, _COLUMNS + _COLUMNS_AFTER)
    ours = {name: table.find(name) for name in _COLUMNS + _COLUMNS_AFTER if name in _NEEDED or table.matching(name)}
    added = [column for column in range(len(table.header)) if column not in ours.values()]
    rows = [
        Filled(number, {name: cells[column] for name, column in ours.items()}, tuple(cells[column] for column in added))
        for number, *cells in zip(table.row_numbers, *table.columns, strict=True)
    ]
    return rows, [table.header[column] for column in added]


def filled_rows(path: Path) -> list[Filled]:
    return [row for row in _read(path)[0] if row.cells["points"] or row.cells.get("comment")]


def to_mark(students: Sequence[MarkedStudent], before: Path) -> bytes:
    """Returns the table, with each part's responses together so that they are marked alike.

    It keeps the columns that a person has added to the table as it was `before`.
    """
    old, headings = _read(before) if before.exists() else ([], [])
    added, strays, roll = dict[tuple[int, str], Sequence[str]](), [], Roll(students)
    for row in (row for row in old if any(row.added)):
        try:
            keys = [(place, row.part(students[place]).label) for place in row.owners(roll)]
        except InputError:
            keys = []
        if key := next((key for key in keys if key not in added), None):
            added[key] = row.added
        else:
            # It is about nobody, or repeats a row. Its mark has been taken in.
            cells = row.cells | {"points": "", "comment": ""}
            strays.append([*(cells.get(name, "") for name in _COLUMNS + _COLUMNS_AFTER), *row.added])
    rows = [
        [*_row(student, part), *added.get((place, part.label), [""] * len(headings))]
        for place, student in enumerate(students)
        for part in student.parts
        if part.waits or part.by_hand or part.comment or (place, part.label) in added
    ]
    rows.sort(key=lambda row: label_order(row[1]))
    return as_csv([[*_COLUMNS, *_COLUMNS_AFTER, *headings], *rows, *strays])


def _row(student: MarkedStudent, part: MarkedPart) -> list[str]:
    return [
        student.student or student.student_id or student.variant,
        part.label,
        shortened(part.response, _LONGEST_CELL),
        str(plain_number(part.points)) if part.by_hand else "",
        part.comment,
        str(plain_number(part.worth)),
        " / ".join(part.guidance[1:]),
        part.guidance[0] if part.guidance else part.answer,
        part.note or "",
        "" if part.marked_for is None else shortened(part.marked_for, _LONGEST_CELL) or "(blank)",
        student.student_id or "",
        student.variant,
        str(student.row),
    ]


def _points(cell: str, worth: Fraction) -> Fraction:
    if isinstance(cell, DateText) or not _POINTS.fullmatch(text := unicodedata.normalize("NFKC", cell).lstrip("'")):
        raise InputError(f"`{shortened(cell, 40)}` is not a number of points. Give 0 to {plain_number(worth)}.")
    points = Fraction(text.replace(",", "."))
    # Two thirds is shown as 0.6667.
    return worth if plain_number(points) == plain_number(worth) else points
