"""The empty table for students' answers. One that has been filled in is never replaced."""

import json
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from workbook.building.answers_file import ANSWERS_FILE, to_json
from workbook.building.output_folder import OutputFolder
from workbook.building.stored import read_document
from workbook.errors import InputError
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
        table = read_table(path, _OWNERS)
    except InputError:
        return True
    return any(any(cells) for title, cells in zip(table.header, table.columns, strict=True) if title not in _OWNERS)


def refuse_other_questions(out: OutputFolder, records: Sequence[Mapping[str, Any]]) -> None:
    """Stops a build that would leave filled-in responses beside the answers to other questions."""
    try:
        earlier = read_document(out.folder / ANSWERS_FILE)["variants"]
    except InputError:
        return
    now = {record["id"]: _questions(record) for record in records}
    kept = [(_questions(record), now[record["id"]]) for record in earlier if record["id"] in now]
    # Exercises that are added at the end change no label.
    if not kept or any(before != after[: len(before)] for before, after in kept):
        raise InputError(
            f"{out.folder}: {RESPONSES_FILE} has been filled in, and this build would replace the questions that it "
            "answers. Choose another folder with -o, or replace them with --force."
        )


def _questions(record: Mapping[str, Any]) -> list[object]:
    return [json.loads(to_json([one.get("kind"), one.get("given")])) for one in record["exercises"]]
