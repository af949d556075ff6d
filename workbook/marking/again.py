"""Marks stored responses again, once their paper's key or points have been corrected."""

from collections import defaultdict
from contextlib import suppress
from hashlib import sha256
from pathlib import Path

import msgspec

from workbook.building.stored.editions import EditionInfo, Record, asks_the_same, read_editions, seal_of
from workbook.errors import WorkbookError
from workbook.frozen import Frozen, replace
from workbook.marking.corrections import with_corrected_keys
from workbook.marking.marker import Marker, Submission
from workbook.marking.marks import MarkedStudent
from workbook.marking.responses import Row


class Stamp(Frozen):
    """Digests of what a paper asks, and of its whole key. An edition's number would not outlive its folder."""

    questions: str
    key: str


class Papers:
    """The papers on record beside an answers.json, with their keys as they now are."""

    def __init__(self, answers: str, carry: bool) -> None:
        self._marker = Marker(carry)
        # Newest first. A lone paper with no name is anyone's, and is under None.
        self._by_code: defaultdict[str | None, list[tuple[Record, EditionInfo]]] = defaultdict(list)
        self._stamps: dict[int, Stamp] = {}
        with suppress(WorkbookError):
            editions = read_editions(Path(answers))
            for edition in reversed(editions):
                for paper in with_corrected_keys(edition, editions[-1]).papers:
                    self._by_code[None if edition.info.is_shared else paper["id"]].append((paper, edition.info))

    def stamp(self, student: MarkedStudent) -> Stamp | None:
        """Returns the stamp of the paper that a student has just been marked against."""
        papers = (paper for paper, edition in self._of(student) if edition.number == student.edition)
        return next(map(self._stamp, papers), None)

    def marked_again(self, student: MarkedStudent, stamp: Stamp) -> MarkedStudent | None:
        """Returns None if the key is as it was, or the paper is no longer on record."""
        papers = self._of(student)
        if not (own := next((one for one, _ in papers if self._stamp(one).questions == stamp.questions), None)):
            return None
        paper, edition = next(pair for pair in papers if asks_the_same(own, pair[0]))
        if self._stamp(paper) == stamp:
            return None
        cells = {part.label: part.response for part in student.parts}
        row = Row(student.row, 0, student.student, student.student_id, cells)
        return replace(student, parts=self._marker.mark(Submission(row, paper, edition)).parts, edition=edition.number)

    def _of(self, student: MarkedStudent) -> list[tuple[Record, EditionInfo]]:
        return sorted([*self._by_code[student.variant], *self._by_code[None]], key=lambda pair: -pair[1].number)

    def _stamp(self, paper: Record) -> Stamp:
        if id(paper) not in self._stamps:
            key = sha256(msgspec.json.encode([paper["exercises"], paper.get("markers")])).hexdigest()
            self._stamps[id(paper)] = Stamp(seal_of(None, {**paper, "id": ""}), key)
        return self._stamps[id(paper)]
