"""Decides which saved files count, whose each is, and which paper it answers."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from pathlib import Path

from workbook.building.stored.editions import Edition, Record, asks_the_same, seal_of
from workbook.building.stored.load import recipient_of
from workbook.building.students.recipients import plain_name
from workbook.errors import InputError, first_few
from workbook.frozen import Frozen
from workbook.marking.corrections import with_corrected_keys
from workbook.marking.marker import Submission
from workbook.marking.question import labels_of
from workbook.marking.responses import Row
from workbook.marking.saved_files import Saved, read_saved_files

_NAMED = 10


class _File(Frozen, eq=False):
    saved: Saved
    paper: Record
    edition: Edition

    @property
    def student(self) -> str:
        """The roster's name, or else the one that was typed, the account's or the file's."""
        saved = self.saved
        name = self.paper.get("student") or saved.student
        return name or ("" if saved.student_id else (saved.account and saved.account.name) or saved.file)

    @property
    def student_id(self) -> str:
        return (self.paper.get("student_id") if self.paper.get("student") else self.saved.student_id) or ""

    @property
    def owner(self) -> Hashable:
        if self.paper.get("student"):
            return str(self.paper["id"])
        return self.student_id.casefold(), plain_name(self.student)

    def __str__(self) -> str:
        return f"`{self.saved.file}`"


def handed_in(on_record: Sequence[Edition], named: Edition | None, path: Path) -> tuple[list[Submission], list[str]]:
    """Returns a submission for each student, and notes. With a `named` edition, a file needs only a code of it."""
    saved, notes = read_saved_files(path)
    files = list(_with_papers(saved, on_record, named, notes))
    roster = [recipient_of(paper) for paper in (named or on_record[-1]).papers]
    files = _from_their_owners(files, [one.student for one in roster if one.student], notes)
    files = [one for some in _grouped(files, lambda file: file.owner) for one in _latest(some, notes)]
    if not files:
        causes = "".join(f"\n{note}" for note in notes[:_NAMED])
        raise InputError(f"{path}: no file here can be marked. Give the files that “Save answers” downloads.{causes}")
    notes += _alike(files)
    codes = {file.paper["id"] for file in files}
    notes += (f"{one} is missing: no file of theirs is marked." for one in roster if one.code not in codes)
    return [_submission(number, file) for number, file in enumerate(files, 1)], [f"{path}: {note}" for note in notes]


def _with_papers(
    saved: Iterable[Saved], on_record: Sequence[Edition], named: Edition | None, notes: list[str]
) -> Iterator[_File]:
    editions = [with_corrected_keys(edition, on_record[-1]) for edition in on_record]
    # A form was sealed before any correction.
    sealed = {
        seal_of(edition.document.get("seed"), paper): corrected.papers[place]
        for edition, corrected in zip(on_record, editions, strict=True)
        for place, paper in enumerate(edition.papers)
    }
    by_code = defaultdict(list)
    for edition in reversed(editions):
        for paper in edition.papers if named is None or edition.number == named.number else ():
            by_code[paper["id"]].append((paper, edition))
    for one in saved:
        own, papers = sealed.get(one.seal), by_code[one.code]
        if own and own["id"] != one.code:
            notes.append(f"`{one.file}` is not marked: it was saved by {recipient_of(own)}, and its code was changed.")
        # The newest paper that asks the same has the latest points and key.
        elif same := next((pair for pair in papers if own and asks_the_same(own, pair[0])), None):
            yield _File(one, *same)
        elif named and papers:
            notes.append(f"`{one.file}` is of another build, and is marked against edition {named.number}.")
            yield _File(one, *papers[0])
        else:
            notes.append(f"`{one.file}` is not marked: it is of another build, or was edited.")


def _from_their_owners(files: Sequence[_File], roster: Sequence[str], notes: list[str]) -> list[_File]:
    """Leaves out a classmate's file, where the account that handed it in shows it to be one."""
    students = set(map(_letters, roster))
    accounts = {_letters(file.saved.account.name) for file in files if file.saved.account}
    kept, unsure = [], []
    for file in files:
        account, name = file.saved.account, _letters(file.student)
        if account and name and _letters(account.name) != name:
            if _letters(account.name) in students or name in accounts:
                notes.append(f"{file} is not marked: {account.name} handed in the answers of {file.student}.")
                continue
            unsure.append(f"{file.student} from {account.name}")
        kept.append(file)
    if unsure:
        notes.append(f"these are marked, but came from an account with another name: {first_few(unsure, _NAMED)}.")
    return kept


def _letters(name: str) -> str:
    """Canvas runs a name's words together, with the family name first."""
    return "".join(sorted(filter(str.isalnum, plain_name(name))))


def _latest(files: Sequence[_File], notes: list[str]) -> list[_File]:
    """Returns the one of a student's files that counts, if that is clear."""
    last = max(files, key=lambda file: file.saved.time)
    if len(files) == 1:
        return [last]
    who, differing = last.student or last.student_id, [file for file in files if file.saved.cells != last.saved.cells]
    listed = first_few(files, _NAMED)
    are_shared = len({file.saved.account for file in files} - {None}) > 1
    if any(are_shared or file.saved.time == last.saved.time for file in differing):
        cause = "from different accounts" if are_shared else "saved at the same time"
        notes.append(f"{who} is not marked: {listed} have different answers, {cause}. Keep only one.")
        return []
    cause = "handed in from several accounts" if are_shared else "a second submission"
    notes.append(f"{who} has {len(files)} files, {cause}: {listed}. The last saved, {last}, is marked.")
    return [last]


def _alike(files: Sequence[_File]) -> Iterator[str]:
    """Without a roster, students say who they are."""
    typed = [file for file in files if not file.paper.get("student")]
    for file in typed:
        if not (file.saved.student or file.saved.student_id):
            yield f"{file} has no name in it, so it is marked as `{file.student}`."
    for some in _grouped(typed, lambda file: file.student_id.casefold() or file):
        if len(some) > 1:
            yield f"{first_few(some, _NAMED)} have different names, and one id. Each is marked: correct the wrong one."
    for some in _grouped(typed, lambda file: (file.saved.time, *file.saved.cells.items())):
        if len(some) > 1:
            yield f"{first_few(some, _NAMED)} are copies of one file, under different names. Each is marked."


def _grouped(files: Iterable[_File], key: Callable[[_File], Hashable]) -> Iterable[list[_File]]:
    groups = defaultdict(list)
    for file in files:
        groups[key(file)].append(file)
    return groups.values()


def _submission(number: int, file: _File) -> Submission:
    labels = (label for stored in file.paper["exercises"] for label in labels_of(stored, str(file.edition.path)))
    cells = {label: file.saved.cells.get(label, "") for label in labels}
    row = Row(number, 0, file.student or None, file.student_id or None, cells)
    return Submission(row, file.paper, file.edition.info)
