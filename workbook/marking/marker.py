"""Marks whole papers, one student after another."""

from collections.abc import Mapping
from fractions import Fraction
from itertools import zip_longest
from typing import Any

from workbook.building.stored.editions import EditionInfo
from workbook.building.stored.load import recipient_of
from workbook.frozen import Frozen
from workbook.marking.marks import MarkedPart, MarkedStudent, Outcome
from workbook.marking.question import Question
from workbook.marking.responses import Row
from workbook.marking.verdicts import mark_exercise
from workbook.render.text.plain_words import worded

_NOTHING = Fraction()


class Submission(Frozen):
    """One student's answers, and their paper's record in an edition's answers.json."""

    row: Row
    record: Mapping[str, Any]
    edition: EditionInfo


class Marker:
    """Holds only the last paper's questions, so memory does not grow with the class.

    Whatever the next paper shares with it is not worked again, so students with the same paper should come together.
    """

    def __init__(self, carry: bool) -> None:
        self._carry = carry
        self._questions: list[Question] = []

    def mark(self, submission: Submission) -> MarkedStudent:
        self._turn_to(submission)
        row, markers, parts = submission.row, submission.record.get("markers") or {}, []
        language = submission.edition.language
        for question in self._questions:
            cells = [row.cells.get(label, "") for label in question.labels]
            printed = list(map(markers.get, question.labels, question.answers))
            outcomes = mark_exercise(question, cells, printed)
            for index, (label, outcome) in enumerate(zip(question.labels, outcomes, strict=True)):
                worth, note = question.worth[index], worded(outcome.note, language) if outcome.note else None
                points, guidance = self._points(outcome, worth), question.guidance(index, language)
                cell, answer = str(cells[index]), printed[index]
                if outcome.verdict == "unreadable" and (options := question.options(index, language)):
                    guidance = (answer, *options)
                parts.append(
                    MarkedPart(label, outcome.verdict, points, worth, cell, answer, note, outcome.mistake, guidance)
                )
        owner = submission.record["id"], row.student, row.student_id
        return MarkedStudent(
            *owner, row.number, tuple(parts), submission.edition.number, submission.record.get("email")
        )

    def _points(self, outcome: Outcome, worth: Fraction) -> Fraction:
        if outcome.verdict == "partial":
            return worth * (outcome.carried_share if self._carry else outcome.share)
        return worth if outcome.verdict == "right" or (outcome.verdict == "carried" and self._carry) else _NOTHING

    def _turn_to(self, submission: Submission) -> None:
        exercises, path = submission.record["exercises"], submission.edition.path
        place = f"{path}: {recipient_of(submission.record)}"
        self._questions = [
            held if held and held.is_of(stored) else Question(stored, path.parent, f"{place}, exercise {number}")
            for number, (stored, held) in enumerate(zip_longest(exercises, self._questions[: len(exercises)]), 1)
        ]
