"""The marks behind a folder of reports, kept so that a later run adds to them."""

from collections.abc import Sequence
from fractions import Fraction

import msgspec

from workbook.building.output.folder import OutputFolder
from workbook.building.output.responses_file import GRADEBOOK_FILE, OWNER_COLUMNS
from workbook.building.students.roster import unguarded
from workbook.errors import InputError
from workbook.files.tables import read_table
from workbook.frozen import Frozen, replace
from workbook.marking.marks import MarkedStudent

LEDGER_FILE = "marks.json"
_CURE = "Give these reports another folder, or start this one afresh with --force."


class Origin(Frozen):
    """What a run has marked: the build's folder and seed, and the table of responses with its parts' columns."""

    build: str = ""
    seed: int | None = None
    responses: str = ""
    columns: frozenset[str] | None = None


class _Entry(Frozen):
    responses: str
    student: MarkedStudent


class _Ledger(Frozen):
    title: str
    build: str
    seed: str
    entries: list[_Entry]


def with_earlier_marks(
    out: OutputFolder, title: str, origin: Origin, students: Sequence[MarkedStudent], *, force: bool
) -> tuple[MarkedStudent, ...]:
    """Stages the ledger, and returns everyone in it. Whoever is marked again has their new marks."""
    ledger = _Ledger(title, origin.build, str(origin.seed), [_Entry(origin.responses, one) for one in students])
    try:
        earlier = _earlier_entries(out, ledger)
    except InputError:
        if not force:
            raise
        earlier = []
    for place, before in _marked_again(ledger.entries, earlier):
        if _is_same_paper(before, ledger.entries[place]):
            ledger.entries[place] = _renewed(before, ledger.entries[place], origin.columns)
    renewed = {clue for entry in ledger.entries for clue in _clues(entry)}
    ledger.entries[:0] = (entry for entry in earlier if renewed.isdisjoint(_clues(entry)))
    out.stage(LEDGER_FILE, msgspec.json.encode(ledger, enc_hook=str))
    return tuple(entry.student for entry in ledger.entries)


def _marked_again(now: Sequence[_Entry], earlier: Sequence[_Entry]) -> list[tuple[int, _Entry]]:
    """Returns the place of each student who has earlier marks, with those."""
    known = {clue: entry for entry in earlier for clue in _clues(entry)}
    return [(place, known[clue]) for place, entry in enumerate(now) for clue in [*_clues(entry) & known.keys()][:1]]


def _is_same_paper(one: _Entry, other: _Entry) -> bool:
    """Whether at least half of the right answers agree. The others may have been corrected."""
    first, second = ({(part.label, part.answer) for part in entry.student.parts} for entry in (one, other))
    return 2 * len(first & second) >= len(second)


def _renewed(before: _Entry, now: _Entry, columns: frozenset[str] | None) -> _Entry:
    """Returns the new marks, but keeps the old ones where the new table has no column or an empty row."""
    if all(part.verdict == "blank" for part in now.student.parts):
        return before if any(part.verdict != "blank" for part in before.student.parts) else now
    kept = {part.label: part for part in before.student.parts if columns is not None and part.label not in columns}
    return _Entry(
        now.responses, replace(now.student, parts=tuple(kept.get(one.label, one) for one in now.student.parts))
    )


def _earlier_entries(out: OutputFolder, now: _Ledger) -> list[_Entry]:
    if not out.has_written(LEDGER_FILE):
        if out.has_written(GRADEBOOK_FILE):
            _refuse_to_shrink(out, [entry.student for entry in now.entries])
        return []
    path = out.folder / LEDGER_FILE
    try:
        before = msgspec.json.decode(path.read_bytes(), type=_Ledger, dec_hook=lambda _, text: Fraction(text))
    except msgspec.DecodeError:
        raise InputError(f"{path}: this is damaged, so the earlier marks would be lost. {_CURE}") from None
    if before.build != now.build and (before.title, before.seed) != (now.title, now.seed):
        raise InputError(f"{out.folder}: the marks here are for the papers in {before.build}. {_CURE}")
    # The build's folder may have been used again for the next quiz.
    pairs = ((now.entries[place], entry) for place, entry in _marked_again(now.entries, before.entries))
    if before.title != now.title and not all(_is_same_paper(*pair) for pair in pairs):
        raise InputError(f"{out.folder}: the marks here are for `{before.title}`. {_CURE}")
    return before.entries


def _clues(entry: _Entry) -> set[object]:
    """Returns what identifies a student. Two entries that share any of it are one student's."""
    one = entry.student
    # A student's code is their own. A numbered variant may be shared, and so may a name.
    if not one.variant.isdecimal():
        return {one.variant, one.student_id or one.variant}
    return {one.student_id or (one.variant, one.student.casefold() if one.student else entry.responses)}


def _refuse_to_shrink(out: OutputFolder, students: Sequence[MarkedStudent]) -> None:
    """Refuses to replace a gradebook that has other students' marks and no ledger to keep them in."""
    table = read_table(out.folder / GRADEBOOK_FILE, OWNER_COLUMNS)
    owners = zip(*(map(unguarded, table.columns[table.find(title)]) for title in OWNER_COLUMNS), strict=True)
    if lost := set(owners) - {(one.variant, one.student or "", one.student_id or "") for one in students}:
        raise InputError(
            f"{out.folder}: {GRADEBOOK_FILE} has the marks of {len(lost):,} other students, and no {LEDGER_FILE} to "
            f"keep them from. Mark their table into this folder once more, and then this one. {_CURE}"
        )
