"""Marks a table of students' responses against a build."""

from functools import lru_cache, partial
from operator import attrgetter
from os import PathLike
from pathlib import Path

from workbook.building.answers_file import ANSWERS_FILE
from workbook.building.output_folder import refuse_half_replaced
from workbook.building.progress import showing
from workbook.building.responses_file import in_label_order
from workbook.building.stored import read_document, seat_of
from workbook.collector import collecting_rarely
from workbook.errors import InputError
from workbook.marking.marker import Marker, Script
from workbook.marking.marks import MarkedStudent
from workbook.marking.question import labels_of
from workbook.marking.reports import Graded
from workbook.marking.responses import read_responses
from workbook.methods.progress import counted
from workbook.workers import in_order

# Each takes about as long as checking this much text: a row, the first row with a paper, and a worker's imports.
_BYTES_FOR_A_ROW, _BYTES_FOR_A_PAPER, _BYTES_FOR_IMPORTS = 1_000, 4_000, 200_000
# Each process keeps one marker, and so what it has worked out, from one batch of rows to the next.
_marker = lru_cache(maxsize=1)(Marker)


@collecting_rarely()
def grade(
    build: str | PathLike[str],
    responses: str | PathLike[str],
    *,
    carry: bool = True,
    jobs: int | None = 1,
    progress: bool = False,
) -> Graded:
    """Marks `responses`, a CSV or XLSX file, against the folder that a build wrote, or its answers.json.

    Without `carry`, a part that follows from an earlier wrong answer is still `carried`, but earns nothing.
    `jobs` is the most processes to use, as for `build`.
    Raises InputError if either file cannot be used. Nothing is written until `Graded.write` is called.
    """
    path = Path(build, ANSWERS_FILE) if Path(build).is_dir() else Path(build)
    refuse_half_replaced(path.parent)
    if path.suffix != ".json" or not path.is_file():
        raise InputError(f"{build}: there is no {ANSWERS_FILE} here. Name the folder that `workbook build` wrote.")
    with showing("Marking", wanted=progress):
        document = read_document(path)
        records, language = document["variants"], str(document.get("lang", "en"))
        seats = list(map(seat_of, records))
        places = [f"{path}: {seat}" for seat in seats]
        labels = in_label_order(
            label
            for record, place in zip(records, places, strict=True)
            for number, stored in enumerate(record["exercises"], 1)
            for label in labels_of(stored, f"{place}, exercise {number}")
        )
        rows, notes = read_responses(Path(responses), seats, labels)
        scripts = [Script(row, records[row.paper], places[row.paper]) for row in sorted(rows, key=attrgetter("paper"))]
        size = len(rows) * _BYTES_FOR_A_ROW + len({row.paper for row in rows}) * _BYTES_FOR_A_PAPER - _BYTES_FOR_IMPORTS
        marked = in_order(partial(_marked, path.parent, language, carry), scripts, size, jobs)
        try:
            students = sorted(counted(marked, len(rows), "Marking"), key=attrgetter("row"))
        finally:
            # The build's data files may change before the next call.
            _marker.cache_clear()
    return Graded(document["title"], language, tuple(students), tuple(notes))


def _marked(folder: Path, language: str, carry: bool, script: Script) -> MarkedStudent:
    return _marker(folder, language, carry).mark(script)
