"""Marks a table of students' responses against a build."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import partial
from operator import attrgetter
from os import PathLike
from pathlib import Path
from typing import Any

from workbook.building.answers_file import ANSWERS_FILE
from workbook.building.progress import Progress
from workbook.building.responses_file import in_label_order
from workbook.building.stored import read_document, seat_of
from workbook.errors import InputError
from workbook.marking.marks import MarkedPart, MarkedStudent
from workbook.marking.question import Question
from workbook.marking.reports import Graded, worded
from workbook.marking.responses import Row, read_responses
from workbook.marking.verdicts import mark_exercise
from workbook.workers import in_order

# Marking a student's row takes about as long as checking this much text.
_BYTES_FOR_A_ROW = 2_000


@dataclass(frozen=True, slots=True)
class _Script:
    """One student's answers, with their paper's questions and its answers as the key prints them."""

    row: Row
    code: str
    questions: Sequence[Question]
    printed: Mapping[str, str]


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
    if path.suffix != ".json" or not path.is_file():
        raise InputError(f"{build}: there is no {ANSWERS_FILE} here. Name the folder that `workbook build` wrote.")
    document = read_document(path)
    records, language = document["variants"], str(document.get("lang", "en"))
    seats = list(map(seat_of, records))
    papers = _papers(records, path)
    labels = in_label_order(label for paper in papers for question in paper for label in question.labels)
    rows, notes = read_responses(Path(responses), seats, labels)
    scripts = [
        _Script(row, seats[row.paper].code, papers[row.paper], records[row.paper].get("markers") or {})
        # Rows with the same paper go to a worker together, and share its reworking.
        for row in sorted(rows, key=attrgetter("paper"))
    ]
    mark = partial(_marked, language=language, carry=carry)
    marked = in_order(mark, scripts, len(scripts) * _BYTES_FOR_A_ROW, jobs)
    students = sorted(Progress(wanted=progress).track(marked, len(scripts), "Marking"), key=attrgetter("row"))
    return Graded(document["title"], language, tuple(students), tuple(notes))


def _marked(script: _Script, language: str, carry: bool) -> MarkedStudent:
    row, earning, parts = script.row, ("right", "carried") if carry else ("right",), []
    for question in script.questions:
        cells = [row.cells.get(label, "") for label in question.labels]
        printed = [script.printed.get(*pair) for pair in zip(question.labels, question.answers, strict=True)]
        outcomes = mark_exercise(question, cells, printed)
        for label, cell, answer, outcome in zip(question.labels, cells, printed, outcomes, strict=True):
            points = question.worth if outcome.verdict in earning else Fraction()
            note = worded(outcome.note, language) if outcome.note else None
            parts.append(
                MarkedPart(label, outcome.verdict, points, question.worth, str(cell), answer, note, outcome.mistake)
            )
    return MarkedStudent(script.code, row.student, row.student_id, row.number, tuple(parts))


def _papers(records: Sequence[Mapping[str, Any]], path: Path) -> list[list[Question]]:
    """Returns each variant's questions. One that is the same on several papers is shared, and so is its reworking."""
    known: dict[str, Question] = {}
    papers: list[list[Question]] = []
    for record in records:
        papers.append([])
        for number, stored in enumerate(record["exercises"], 1):
            if (text := json.dumps(stored)) not in known:
                known[text] = Question(stored, path.parent, f"{path}: {seat_of(record)}, exercise {number}")
            papers[-1].append(known[text])
    return papers
