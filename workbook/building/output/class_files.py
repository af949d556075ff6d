"""The files that serve a whole class: the joined sheets and the markers' table."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from workbook.building.output.folder import OutputFolder
from workbook.building.plan import Plan
from workbook.building.stored.answers_file import ANSWERS_FILE, Record, to_json
from workbook.building.stored.load import read_document, recipient_of
from workbook.building.students.recipients import Recipient
from workbook.errors import InputError
from workbook.progress import stage, tracked
from workbook.render.markers_table import MarkersRow, markers_csv, markers_pdf

JOINED_SHEETS, MARKERS_PDF, MARKERS_CSV = "sheets.pdf", "markers.pdf", "markers.csv"
_NOT_QUOTED = ("instructions", "templates")


def class_file_names(plan: Plan) -> list[str]:
    return [JOINED_SHEETS, MARKERS_PDF] * ("pdf" in plan.options.formats) + [MARKERS_CSV] if plan.is_class else []


def class_files(plan: Plan, records: Sequence[Mapping[str, Any]], out: OutputFolder) -> Iterator[tuple[str, bytes]]:
    """Yields each file after its name. The sheets must have been staged."""
    names, options = class_file_names(plan), plan.options
    rows = [MarkersRow(one["id"], one.get("student"), one.get("student_id"), one["markers"]) for one in records]
    if JOINED_SHEETS in names:
        from concurrent.futures import ThreadPoolExecutor

        # Typst lets other threads run.
        with ThreadPoolExecutor(1) as beside:
            table = beside.submit(markers_pdf, plan.title, rows, options.lang, options.setup)
            yield JOINED_SHEETS, _joined_sheets(records, out)
            with stage("Setting the markers' table"):
                yield MARKERS_PDF, table.result()
    if MARKERS_CSV in names:
        yield MARKERS_CSV, markers_csv(rows)


def _joined_sheets(records: Sequence[Mapping[str, Any]], out: OutputFolder) -> bytes:
    from workbook.render.pdf.joining import joined_pdf

    sheets = (out.staged(record["files"]["sheet"]["pdf"]) for record in tracked(records, "Joining"))
    return joined_pdf(sheets, two_sided=True)


def earlier_class(out: OutputFolder, header: Record, recipient: Recipient) -> dict[str, Any] | None:
    """Returns the folder's answers.json, if it has one, provided that one more paper can join its class."""
    if not (path := out.folder / ANSWERS_FILE).is_file():
        return None
    earlier = read_document(path)
    if difference := next(_differences(earlier, header, recipient), None):
        raise InputError(
            f"{out.folder}: the papers here were built with {difference}. "
            "Give the same, or build the whole class again. Other options can also go with a reprint of the paper."
        )
    return earlier


def _differences(earlier: Mapping[str, Any], header: Record, recipient: Recipient) -> Iterator[str]:
    before, now = _settings(earlier), _settings(header)
    for name in before | now:
        if (stored := before.get(name)) != now.get(name):
            if stored is None:
                yield f"no `{name}`"
            else:
                yield f"another `{name}`" + ("" if name in _NOT_QUOTED else f", {to_json(stored)}")
    for record in earlier["variants"]:
        forms = record.get("files", {}).get("sheet", {})
        if bool(recipient_of(record).student) != bool(recipient.student):
            yield "no roster" if recipient.student else "a roster"
        if any("/" not in file for file in forms.values()):
            yield "one variant"
        if "markers" not in record or ("pdf" in earlier.get("formats", ()) and "pdf" not in forms):
            yield "another `format`"


def _settings(header: Mapping[str, Any]) -> dict[str, object]:
    """Returns what the papers of a class must share, under the spec's keys."""
    setup = header.get("setup")
    shared = {name: header.get(name) for name in ("format", "title", "seed", "lang")}
    return shared | (setup if isinstance(setup, dict) else {})
