"""Marks a table of students' responses against a build."""

from fractions import Fraction
from os import PathLike
from pathlib import Path

from workbook.building.answers_file import ANSWERS_FILE
from workbook.building.responses_file import in_label_order
from workbook.building.stored import load_stored, read_document
from workbook.errors import InputError
from workbook.marking.marks import MarkedPart, MarkedStudent
from workbook.marking.question import Question
from workbook.marking.reports import Graded, worded
from workbook.marking.responses import read_responses
from workbook.marking.verdicts import mark_exercise


def grade(build: str | PathLike[str], responses: str | PathLike[str], *, carry: bool = True) -> Graded:
    """Marks `responses`, a CSV or XLSX file, against the folder that a build wrote, or its answers.json.

    Without `carry`, a part that follows from an earlier wrong answer is still `carried`, but earns nothing.
    Raises InputError if either file cannot be used. Nothing is written until `Graded.write` is called.
    """
    path = Path(build, ANSWERS_FILE) if Path(build).is_dir() else Path(build)
    if path.suffix != ".json" or not path.is_file():
        raise InputError(f"{build}: there is no {ANSWERS_FILE} here. Name the folder that `workbook build` wrote.")
    plan, records = load_stored(path), read_document(path)["variants"]
    # Papers share the task of an exercise that is the same on each, and so share its reworking.
    questions = {id(task): Question(task) for variant in plan.variants for task in variant.tasks}
    labels = in_label_order(label for question in questions.values() for label in question.labels)
    rows, notes = read_responses(Path(responses), [variant.seat for variant in plan.variants], labels)
    language, earning, students = plan.options.lang, ("right", "carried") if carry else ("right",), []
    for row in rows:
        variant, as_printed, parts = plan.variants[row.paper], records[row.paper].get("markers") or {}, []
        for question in (questions[id(task)] for task in variant.tasks):
            cells = [row.cells.get(label, "") for label in question.labels]
            printed = [as_printed.get(*pair) for pair in zip(question.labels, question.answers, strict=True)]
            outcomes = mark_exercise(question, cells, printed)
            for label, cell, answer, outcome in zip(question.labels, cells, printed, outcomes, strict=True):
                points = question.worth if outcome.verdict in earning else Fraction()
                note = worded(outcome.note, language) if outcome.note else None
                parts.append(
                    MarkedPart(label, outcome.verdict, points, question.worth, str(cell), answer, note, outcome.mistake)
                )
        students.append(MarkedStudent(variant.seat.code, row.student, row.student_id, row.number, tuple(parts)))
    return Graded(plan.title, language, tuple(students), tuple(notes))
