"""Marks students' responses against a build."""

from collections import defaultdict
from collections.abc import Sequence
from functools import lru_cache, partial
from os import PathLike
from pathlib import Path

from workbook.building.output.folder import refuse_half_replaced
from workbook.building.planning import GUESSABLE_BELOW
from workbook.building.stored.answers_file import ANSWERS_FILE
from workbook.building.stored.editions import Edition, read_editions
from workbook.collector import collecting_rarely
from workbook.errors import InputError, count_of, first_few
from workbook.marking.candidates import find_candidates
from workbook.marking.handed_in import handed_in
from workbook.marking.handed_out import Trial, misfit, papers_given, right_by_edition
from workbook.marking.ledger import Origin
from workbook.marking.marker import Marker, Submission
from workbook.marking.marks import MarkedStudent
from workbook.marking.reports import Graded
from workbook.marking.saved_files import holds_saved_files
from workbook.progress import counted
from workbook.progress_line import showing
from workbook.workers import in_order

# Each takes about as long as checking this much text: a row, the first row with a paper, and a worker's imports.
_BYTES_FOR_A_ROW, _BYTES_FOR_A_PAPER, _BYTES_FOR_IMPORTS = 1_000, 4_000, 200_000
_ROWS_SHOWN = 10
# Fewer students or answers than this may all just be wrong.
_PAPERS_OF_A_CLASS, _ANSWERS_OF_A_CLASS = 3, 9
# Each process keeps one marker, and so what it has worked out, from one batch of rows to the next.
_marker = lru_cache(maxsize=1)(Marker)


@collecting_rarely()
def grade(
    build: str | PathLike[str],
    responses: str | PathLike[str],
    *,
    output: str | PathLike[str] | None = None,
    force: bool = False,
    carry: bool = True,
    edition: int | None = None,
    jobs: int | None = 1,
    progress: bool = False,
) -> Graded:
    """Marks `responses` against the folder that a build wrote, or its answers.json.

    They are a CSV or XLSX table, or the files that forms save: one, a folder of them, or a zip.
    Without `carry`, a part that follows from an earlier wrong answer is still `carried`, but earns nothing.
    Where a rebuild has changed the questions, each row is marked against the paper that its answers show it to be for.
    `edition` says which papers were handed out.
    `jobs` is the most processes to use, as for `build`.
    With `output`, the reports are written to that folder, and its hand marks count: see `Graded.saved`.
    Raises InputError if a file cannot be used.
    """
    path = Path(build, ANSWERS_FILE) if Path(build).is_dir() else Path(build)
    refuse_half_replaced(path.parent)
    if path.suffix != ".json" or not path.is_file():
        raise InputError(f"{build}: there is no {ANSWERS_FILE} here. Name the folder that `workbook build` wrote.")
    with showing("Marking", wanted=progress):
        on_record = read_editions(path)
        editions = _chosen(on_record, edition)
        if are_files := holds_saved_files(Path(responses)):
            submissions, notes = handed_in(on_record, None if edition is None else editions[0], Path(responses))
            marked = [trial for [trial] in _tried(submissions, carry, jobs)]
        else:
            marked, notes = _from_table(editions, on_record[-1], responses, carry, jobs)
    used = [one for one in editions if any(trial.submission.edition.number == one.number for trial in marked)]
    for one in used:
        if one is not editions[-1]:
            numbers = [trial.marked.row for trial in marked if trial.submission.edition.number == one.number]
            whom = count_of(len(numbers), "file") if are_files else _rows(numbers)
            notes.append(f"{responses}: the earlier papers in {one.path.parent} were used for {whom}.")
    newest = (used or editions)[-1]
    columns = frozenset(label for trial in marked for label in trial.submission.row.cells)
    folder, table = path.parent.resolve(), Path(responses).resolve()
    origin = Origin(str(folder), newest.document.get("seed"), str(table), columns, str(folder / path.name), carry)
    students = tuple(trial.marked for trial in marked)
    if edition is None and not are_files and (counts := misfit(students)):
        papers, answers, fitting = counts
        doubt = (
            f"{responses}: of {answers:,} answers, {fitting:,} fit the papers in {path.parent}. They may be for other "
            "papers: a folder that is deleted and built again has new numbers, and rows may have slipped against their "
            "names. Mark against the folder that was handed out"
        )
        # A seed that was given draws the same papers again.
        if papers >= _PAPERS_OF_A_CLASS and answers >= _ANSWERS_OF_A_CLASS and (origin.seed or 0) >= GUESSABLE_BELOW:
            raise InputError(f"{doubt}, or add --edition {newest.number} if it is this one.")
        notes.append(f"{doubt}, if it is not this one.")
    graded = Graded(newest.document["title"], newest.info.language, students, tuple(notes), origin)
    with showing("Writing feedback", wanted=progress):
        return graded if output is None else graded.saved(output, force=force, jobs=jobs)


def _from_table(
    editions: Sequence[Edition], last: Edition, responses: str | PathLike[str], carry: bool, jobs: int | None
) -> tuple[list[Trial], list[str]]:
    """Marks each row against the paper that its answers show it to be for, and returns notes too."""
    candidates = find_candidates(editions, last, Path(responses))
    rows = _tried([submission for some in candidates.submissions.values() for submission in some], carry, jobs)
    given = papers_given(rows)
    marked = [trial for trial in given if trial]
    unsettled = [trials for trials, one in zip(rows, given, strict=True) if not one]
    doubts = [_no_marks_note(unsettled, editions, responses)] if unsettled else []
    if doubts and not marked:
        raise InputError(doubts[0])
    return marked, [*candidates.notes_on([trial.submission for trial in marked]), *doubts]


def _chosen(editions: list[Edition], number: int | None) -> list[Edition]:
    if not (chosen := [edition for edition in editions if number in (None, edition.number)]):
        last = editions[-1]
        raise InputError(f"{last.path.parent}: there is no edition {number}. The newest is {last.number}.")
    return chosen


def _tried(submissions: list[Submission], carry: bool, jobs: int | None) -> list[list[Trial]]:
    """Marks each submission, and returns the trials of each row in the table's order."""
    submissions.sort(key=lambda submission: (submission.record["id"], submission.edition.number))
    papers = {(submission.record["id"], submission.edition.number) for submission in submissions}
    size = len(submissions) * _BYTES_FOR_A_ROW + len(papers) * _BYTES_FOR_A_PAPER - _BYTES_FOR_IMPORTS
    rows = defaultdict(list)
    try:
        marked = counted(in_order(partial(_marked, carry), submissions, size, jobs), len(submissions), "Marking")
        for student, submission in zip(marked, submissions, strict=True):
            rows[student.row].append(Trial(submission, student))
    finally:
        # The build's data files may change before the next call.
        _marker.cache_clear()
    return [rows[number] for number in sorted(rows)]


def _marked(carry: bool, submission: Submission) -> MarkedStudent:
    return _marker(carry).mark(submission)


def _no_marks_note(rows: Sequence[Sequence[Trial]], editions: Sequence[Edition], responses: object) -> str:
    fits = ", ".join(f"{right:,} on edition {number}" for number, right in right_by_edition(rows))
    return (
        f"{responses}: no marks for {_rows([trials[0].marked.row for trials in rows])}. The folder was rebuilt "
        f"with other questions, and the answers do not show which paper was handed out (right answers: {fits}). "
        f"If it was the last build, add --edition {editions[-1].number}. The others are in "
        f"{editions[0].path.parent.parent}, by number."
    )


def _rows(numbers: Sequence[int]) -> str:
    return f"row{'s' * (len(numbers) > 1)} {first_few(numbers, _ROWS_SHOWN)}"
