"""The empty table for students' answers. One that has been filled in is never replaced."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from workbook.building.output.folder import OutputFolder
from workbook.errors import InputError
from workbook.files.spreadsheet import as_csv
from workbook.files.tables import read_table
from workbook.render.markers_table import label_order

RESPONSES_FILE, GRADEBOOK_FILE = "responses.csv", "gradebook.csv"
OWNER_COLUMNS = ("variant", "student", "id")


def in_label_order(labels: Iterable[str]) -> list[str]:
    return sorted(set(labels), key=label_order)


def empty_responses(records: Sequence[Mapping[str, Any]]) -> bytes:
    labels = in_label_order(label for record in records for label in record["markers"])
    owners = ([record["id"], record.get("student") or "", record.get("student_id") or ""] for record in records)
    return as_csv([[*OWNER_COLUMNS, *labels], *(owner + [""] * len(labels) for owner in owners)])


def holds_responses(out: OutputFolder) -> bool:
    """Whether the folder's table is someone's work. Its cells are looked at too, since `--force` waives the claim."""
    if not (path := out.folder / RESPONSES_FILE).exists():
        return False
    try:
        out.claim([RESPONSES_FILE])
        table = read_table(path, OWNER_COLUMNS)
    except InputError:
        return True
    columns = zip(table.header, table.columns, strict=True)
    return any(any(cells) for title, cells in columns if title not in OWNER_COLUMNS)
