"""Finds the papers that each row may answer, among all the editions of a folder."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from functools import cache, partial
from pathlib import Path

from workbook.building.output.responses_file import in_label_order
from workbook.building.stored.editions import Edition, asks_the_same
from workbook.building.stored.load import recipient_of
from workbook.errors import InputError
from workbook.frozen import Frozen, replace
from workbook.marking.corrections import with_corrected_keys
from workbook.marking.marker import Submission
from workbook.marking.question import labels_of
from workbook.marking.responses import read_responses


class Candidates(Frozen):
    """`submissions` has each row's different papers, by the row's number. `notes` are by edition, newest first."""

    submissions: Mapping[int, Sequence[Submission]]
    notes: Mapping[int, Sequence[str]]

    def notes_on(self, marked: Collection[Submission]) -> list[str]:
        """Returns the notes of the editions in use, but none on a row that was marked through another."""
        editions = {submission.row.number: submission.edition.number for submission in marked}

        def applies(note: str, edition: int) -> bool:
            row = re.search(r": row (\d+) ", note)
            return (
                not row
                or int(row[1]) not in editions
                or (editions[int(row[1])] == edition and "not marked" not in note)
            )

        used = sorted(set(editions.values()) or {next(iter(self.notes))})
        return list(dict.fromkeys(note for one in used for note in self.notes.get(one, ()) if applies(note, one)))


def find_candidates(editions: Sequence[Edition], last: Edition, responses: Path) -> Candidates:
    """Matches each row to its papers in `editions`, with their keys as corrected in `last`, the newest."""
    editions = [with_corrected_keys(edition, last) for edition in editions]
    # Most editions have the same students and parts.
    read = cache(partial(read_responses, responses))
    found: defaultdict[int, list[Submission]] = defaultdict(list)
    notes, errors = {}, []
    for edition in reversed(editions):
        recipients, labels = tuple(map(recipient_of, edition.papers)), tuple(in_label_order(_labels(edition)))
        try:
            rows, notes[edition.number] = read(recipients, labels)
        except InputError as error:
            errors.append(error)
            continue
        for row in rows:
            found[row.number].append(Submission(row, edition.papers[row.paper], edition.info))
    # A lone paper with no name fits any row at all, so an earlier one is no reason to mark a row.
    submissions = {
        number: _distinct([*some, *_unmatched_papers(some, editions)])
        for number, some in sorted(found.items())
        if any(submission.edition.path == editions[-1].path or not submission.edition.is_shared for submission in some)
    }
    if not submissions and editions[-1].number not in notes:
        raise errors[0]
    return Candidates(submissions, notes)


def _labels(edition: Edition) -> Iterator[str]:
    for paper in edition.papers:
        place = f"{edition.path}: {recipient_of(paper)}"
        for number, stored in enumerate(paper["exercises"], 1):
            yield from labels_of(stored, f"{place}, exercise {number}")


def _unmatched_papers(submissions: Sequence[Submission], editions: Sequence[Edition]) -> Iterator[Submission]:
    """Yields the student's papers in editions that the row does not fit: their name differs, or a namesake has it."""
    row, own = submissions[0].row, submissions[0].record
    matched = {submission.edition.number for submission in submissions}
    for edition in editions:
        for paper in edition.papers if own.get("student") and edition.number not in matched else ():
            is_namesake = paper.get("student") == row.student and not (row.student_id or paper.get("student_id"))
            if is_namesake or paper["id"] == own["id"]:
                yield Submission(row, paper, edition.info)


def _distinct(submissions: Sequence[Submission]) -> list[Submission]:
    """Keeps the newest of papers that ask the same, with the student's code if one of them has that."""
    kept: list[Submission] = []
    for submission in sorted(submissions, key=lambda submission: -submission.edition.number):
        same = next((place for place, one in enumerate(kept) if asks_the_same(one.record, submission.record)), None)
        if same is None:
            kept.append(submission)
        elif (newest := kept[same]).edition.is_shared and not submission.edition.is_shared:
            record = {**newest.record, "id": submission.record["id"]}
            kept[same] = Submission(submission.row, record, replace(newest.edition, is_shared=False))
    return kept
