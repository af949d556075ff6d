"""Finds the papers that each row may answer, among all the editions of a folder."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from functools import cache, partial
from pathlib import Path

from workbook.building.editions import Edition, asks_the_same
from workbook.building.responses_file import in_label_order
from workbook.building.stored import seat_of
from workbook.errors import InputError
from workbook.frozen import Frozen, replace
from workbook.marking.corrections import corrected
from workbook.marking.marker import Script
from workbook.marking.question import labels_of
from workbook.marking.responses import read_responses


class Candidates(Frozen):
    """`scripts` has each row's different papers, by the row's number. `notes` are listed by edition, newest first."""

    scripts: Mapping[int, Sequence[Script]]
    notes: Mapping[int, Sequence[str]]

    def notes_on(self, marked: Collection[Script]) -> list[str]:
        """Returns the notes of the editions in use, but none on a row that was marked through another."""
        editions = {script.row.number: script.edition.number for script in marked}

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
    """`last` is the folder's newest edition, which has the right keys even if it is not among those to try."""
    editions = [_with_keys_of(last, edition) for edition in editions]
    # Most editions have the same students and parts.
    read = cache(partial(read_responses, responses))
    found: defaultdict[int, list[Script]] = defaultdict(list)
    notes, errors = {}, []
    for edition in reversed(editions):
        seats, labels = tuple(map(seat_of, edition.papers)), tuple(in_label_order(_labels(edition)))
        try:
            rows, notes[edition.number] = read(seats, labels)
        except InputError as error:
            errors.append(error)
            continue
        for row in rows:
            found[row.number].append(Script(row, edition.papers[row.paper], edition.imprint))
    # A lone paper with no name fits any row at all, so an earlier one is no reason to mark a row.
    scripts = {
        number: _distinct([*some, *_unmatched_papers(some, editions)])
        for number, some in sorted(found.items())
        if any(script.edition.path == editions[-1].path or not script.edition.is_shared for script in some)
    }
    if not scripts and editions[-1].number not in notes:
        raise errors[0]
    return Candidates(scripts, notes)


def _with_keys_of(last: Edition, edition: Edition) -> Edition:
    papers = [corrected(paper, edition, last) for paper in edition.papers]
    return replace(edition, document={**edition.document, "variants": papers})


def _labels(edition: Edition) -> Iterator[str]:
    for paper in edition.papers:
        place = f"{edition.path}: {seat_of(paper)}"
        for number, stored in enumerate(paper["exercises"], 1):
            yield from labels_of(stored, f"{place}, exercise {number}")


def _unmatched_papers(scripts: Sequence[Script], editions: Sequence[Edition]) -> Iterator[Script]:
    """Yields the student's papers in editions that the row does not fit: their name differs, or a namesake has it."""
    row, own = scripts[0].row, scripts[0].record
    matched = {script.edition.number for script in scripts}
    for edition in editions:
        for paper in edition.papers if own.get("student") and edition.number not in matched else ():
            is_namesake = paper.get("student") == row.student and not (row.student_id or paper.get("student_id"))
            if is_namesake or paper["id"] == own["id"]:
                yield Script(row, paper, edition.imprint)


def _distinct(scripts: Sequence[Script]) -> list[Script]:
    """Of papers that ask the same, the newest has the right key and points, and a class's says whose it is."""
    kept: list[Script] = []
    for script in sorted(scripts, key=lambda script: -script.edition.number):
        same = next((place for place, one in enumerate(kept) if asks_the_same(one.record, script.record)), None)
        if same is None:
            kept.append(script)
        elif (newest := kept[same]).edition.is_shared and not script.edition.is_shared:
            record = {**newest.record, "id": script.record["id"]}
            kept[same] = Script(script.row, record, replace(newest.edition, is_shared=False))
    return kept
