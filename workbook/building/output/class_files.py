"""The files that serve a whole class: the joined sheets and the markers' table."""

from collections.abc import Mapping, Sequence
from typing import Any

from workbook.building.output.folder import OutputFolder
from workbook.building.plan import Plan
from workbook.progress import stage, tracked
from workbook.render.markers_table import MarkersRow, markers_csv, markers_pdf
from workbook.workers import beside

JOINED_SHEETS, MARKERS_PDF, MARKERS_CSV = "sheets.pdf", "markers.pdf", "markers.csv"


def class_file_names(plan: Plan) -> list[str]:
    return [JOINED_SHEETS, MARKERS_PDF] * ("pdf" in plan.options.formats) + [MARKERS_CSV] if plan.is_class else []


def stage_class_files(plan: Plan, records: Sequence[Mapping[str, Any]], out: OutputFolder, jobs: int | None) -> None:
    """The sheets must have been staged."""
    names, options = class_file_names(plan), plan.options
    rows = [MarkersRow(one["id"], one.get("student"), one.get("student_id"), one["markers"]) for one in records]
    if JOINED_SHEETS in names:
        with beside(lambda: markers_pdf(plan.title, rows, options.lang, options.setup), jobs) as table:
            out.stage(JOINED_SHEETS, _joined_sheets(records, out))
            with stage("Setting the markers' table"):
                out.stage(MARKERS_PDF, table())
    if MARKERS_CSV in names:
        out.stage(MARKERS_CSV, markers_csv(rows))


def _joined_sheets(records: Sequence[Mapping[str, Any]], out: OutputFolder) -> bytes:
    from workbook.render.pdf.joining import joined_pdf

    sheets = (out.staged(record["files"]["sheet"]["pdf"]) for record in tracked(records, "Joining"))
    return joined_pdf(sheets, two_sided=True)
