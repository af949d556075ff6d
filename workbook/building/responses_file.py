"""The empty table for students' answers. One that has been filled in is never replaced."""

from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

from workbook.building.answers_file import ANSWERS_FILE
from workbook.building.output_folder import OutputFolder
from workbook.building.stored import read_document
from workbook.errors import InputError
from workbook.inputs.roster import unguarded
from workbook.render.markers import label_order
from workbook.spreadsheet import as_csv
from workbook.tables import read_table

RESPONSES_FILE, GRADEBOOK_FILE = "responses.csv", "gradebook.csv"
_OWNERS = ("variant", "student", "id")


def in_label_order(labels: Iterable[str]) -> list[str]:
    return sorted(set(labels), key=label_order)


def empty_responses(records: Sequence[Mapping[str, Any]]) -> bytes:
    labels = in_label_order(label for record in records for label in record["markers"])
    owners = ([record["id"], record.get("student") or "", record.get("student_id") or ""] for record in records)
    return as_csv([[*_OWNERS, *labels], *(owner + [""] * len(labels) for owner in owners)])


def holds_responses(out: OutputFolder) -> bool:
    """Whether the folder's table is someone's work. Its cells are looked at too, since `--force` waives the claim."""
    if not (path := out.folder / RESPONSES_FILE).exists():
        return False
    try:
        out.claim([RESPONSES_FILE])
    except InputError:
        return True
    return bool(_answered(path))


def refuse_other_questions(out: OutputFolder, records: Sequence[Mapping[str, Any]]) -> None:
    """Stops a build that would leave filled-in responses with no paper, or beside the answers to other questions."""
    try:
        earlier = {record["id"]: record for record in read_document(out.folder / ANSWERS_FILE)["variants"]}
    except InputError:
        return
    codes, now = _answered(out.folder / RESPONSES_FILE), {record["id"]: _blanks(record) for record in records}
    # A row that is known only by a name may answer any paper.
    for code in codes if codes <= earlier.keys() else earlier:
        if not _blanks(earlier[code]) <= now.get(code, set()):
            raise InputError(
                f"{out.folder}: {RESPONSES_FILE} has been filled in, and this build would replace the questions that "
                "it answers. Choose another folder with -o, or replace them with --force."
            )


def _answered(path: Path) -> set[str]:
    """Returns the variant of each row that has an answer. Where that is not known, it is no paper's code."""
    try:
        table = read_table(path, _OWNERS)
        codes = table.columns[table.find("variant")] if table.matching("variant") else [""] * table.row_count
    except InputError:
        return {""}
    answers = [cells for title, cells in zip(table.header, table.columns, strict=True) if title not in _OWNERS]
    return {unguarded(code).zfill(2) for code, *cells in zip(codes, *answers, strict=True) if any(cells)}


def _blanks(record: Mapping[str, Any]) -> set[tuple[str, str]]:
    parts = (part for exercise in record["exercises"] for part in exercise.get("parts") or ())
    return {(str(part.get("label")), str(part.get("answer"))) for part in parts if isinstance(part, dict)}
