"""The markers' table: a row for each variant, with the final answer to each part."""

import re
from collections.abc import Iterator, Mapping, Sequence

from workbook.exercise.paper import Setup
from workbook.exercise.steps import phrase
from workbook.files.spreadsheet import as_csv
from workbook.frozen import Frozen
from workbook.render.layout.widths import text_width
from workbook.render.phrasebook import phrasebook
from workbook.render.text.plain_line import plain_line

# In ems of the table's type, on a page turned sideways.
_PAGE_WIDTH, _WIDEST_COLUMN, _PADDING = 88.0, 18.0, 1.2
# Capitals and bold type are wider than the estimate.
_SLACK = 1.1
# Typst holds a whole document in memory.
_ROWS_AT_ONCE = 300
# Unlike a hyphen, it does not follow a letter or a digit.
_MINUS = re.compile(r"(?<!\w)-")


class MarkersRow(Frozen):
    code: str
    student: str | None
    student_id: str | None
    answers: Mapping[str, str]


class _Column(Frozen):
    heading: str
    cells: tuple[str, ...]

    @property
    def width(self) -> float:
        return min(_SLACK * max(map(text_width, {self.heading, *self.cells})), _WIDEST_COLUMN) + _PADDING


def markers_csv(rows: Sequence[MarkersRow]) -> bytes:
    columns = [*_owners(rows, "variant", "student", "id"), *_parts(rows)]
    return as_csv(zip(*((column.heading, *column.cells) for column in columns), strict=True))


def markers_pdf(title: str, rows: Sequence[MarkersRow], language: str, setup: Setup) -> bytes:
    from workbook.render.pdf.dialect import Typst
    from workbook.render.pdf.typesetter import compiled

    book = phrasebook(language)
    heading, *owners = (
        plain_line(book.line(phrase(f"class.{name}"))) for name in ("markers", "variant", "student", "id")
    )
    files = []
    for start in range(0, len(rows), _ROWS_AT_ONCE):
        batch = rows[start : start + _ROWS_AT_ONCE]
        tables = list(_side_by_side(_owners(batch, *owners), list(map(_with_minus_signs, _parts(batch)))))
        values = {"title": title, "heading": heading, "tables": tables, "size": setup.size, "language": language}
        written = Typst().fill("markers", templates=setup.templates, **values)
        files.append(compiled(written.text, written.own_templates))
    if len(files) == 1:
        return files[0]
    from workbook.render.pdf.joining import joined_pdf

    return joined_pdf(files)


def _owners(rows: Sequence[MarkersRow], *headings: str) -> list[_Column]:
    columns = zip(*((row.code, row.student or "", row.student_id or "") for row in rows), strict=True)
    return [_Column(heading, cells) for heading, cells in zip(headings, columns, strict=True) if any(cells)]


def _parts(rows: Sequence[MarkersRow]) -> list[_Column]:
    # A drawn exercise can have more parts on one paper than on another.
    labels = sorted({label for row in rows for label in row.answers}, key=label_order)
    return [_Column(label, tuple(row.answers.get(label, "") for row in rows)) for label in labels]


def _with_minus_signs(column: _Column) -> _Column:
    return _Column(column.heading, tuple(_MINUS.sub("−", cell) for cell in column.cells))


def label_order(label: str) -> tuple[int, str, int, str]:
    letters = label.lstrip("0123456789")
    number = label.removesuffix(letters)
    return len(number), number, len(letters), letters


def _side_by_side(owners: list[_Column], parts: Sequence[_Column]) -> Iterator[list[_Column]]:
    """Yields tables that each fit the page and start with the columns that name the student."""
    table, room = owners, _PAGE_WIDTH - sum(column.width for column in owners)
    used = 0.0
    for column in parts:
        if used and used + column.width > room:
            yield table
            table, used = owners, 0.0
        table, used = [*table, column], used + column.width
    yield table
