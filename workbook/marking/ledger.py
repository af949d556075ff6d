"""The marks behind a folder of reports, kept so that a later run adds to them."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from fractions import Fraction
from pathlib import Path

import msgspec

from workbook.building.output.folder import OutputFolder
from workbook.building.output.responses_file import GRADEBOOK_FILE, OWNER_COLUMNS
from workbook.building.students.roster import unguarded
from workbook.errors import InputError, errors_in
from workbook.files.tables import read_table
from workbook.frozen import Frozen, replace
from workbook.marking.again import Papers, Stamp
from workbook.marking.marks import HandMark, MarkedStudent, plain_number
from workbook.marking.roll import Roll
from workbook.marking.to_mark import TO_MARK_FILE, Filled, filled_rows

LEDGER_FILE = "marks.json"
_CURE = "Give these reports another folder, or start this one afresh with --force."


class Origin(Frozen):
    """What a run has marked: the build's folder and seed, and the table of responses with its parts' columns.

    `answers` is the build's answers.json.
    """

    build: str = ""
    seed: int | None = None
    responses: str = ""
    columns: frozenset[str] | None = None
    answers: str = ""
    carry: bool = True


class _Entry(Frozen):
    """`student` has the machine's marks, so that they count again if a person's is withdrawn."""

    responses: str
    student: MarkedStudent
    by_hand: dict[str, HandMark] = msgspec.field(default_factory=dict)
    stamp: Stamp | None = None


class _Ledger(Frozen):
    title: str
    build: str
    seed: str
    entries: list[_Entry]


def with_earlier_marks(
    out: OutputFolder, title: str, origin: Origin, students: Sequence[MarkedStudent], *, force: bool
) -> tuple[tuple[MarkedStudent, ...], list[MarkedStudent]]:
    """Stages the ledger. Returns everyone in it, with `students` last, and the others whose scores a new key changed.

    Whoever is marked again has their new marks, except where a person has given one.
    """
    papers = Papers(origin.answers, origin.carry)
    now = [_Entry(origin.responses, one, stamp=papers.stamp(one)) for one in students]
    ledger, table = _Ledger(title, origin.build, str(origin.seed), now), out.folder / TO_MARK_FILE
    out.adopt(TO_MARK_FILE)
    with errors_in(table):
        rows = filled_rows(table) if table.exists() else []
    try:
        stored = _earlier_entries(out, ledger)
    except InputError:
        if not force:
            raise
        if rows:
            raise InputError(f"{table}: starting afresh would lose the marks in this. Move it away first.") from None
        stored = []
    earlier = [_up_to_date(entry, papers) for entry in stored]
    known = {clue for entry in earlier for clue in _clues(entry)}
    # The table was written for the earlier responses.
    _take_in(rows, [*earlier, *(entry for entry in now if known.isdisjoint(_clues(entry)))], table)
    for place, before in _marked_again(now, earlier):
        if _is_same_paper(before, now[place]):
            now[place] = replace(_renewed(before, now[place], origin.columns), by_hand={})
    marked_now = {clue for entry in now for clue in _clues(entry)}
    ledger.entries[:0] = _hand_on(earlier, now)
    out.stage(LEDGER_FILE, msgspec.json.encode(ledger, enc_hook=str))
    changed = [
        new.student
        for old, new in zip(stored, earlier, strict=True)
        if marked_now.isdisjoint(_clues(new)) and _points(old) != _points(new)
    ]
    return tuple(_with_hand_marks(entry, table) for entry in ledger.entries), changed


def _up_to_date(entry: _Entry, papers: Papers) -> _Entry:
    student = entry.stamp and papers.marked_again(entry.student, entry.stamp)
    return replace(entry, student=student, stamp=papers.stamp(student)) if student else entry


def _points(entry: _Entry) -> list[tuple[Fraction, Fraction]]:
    return [(part.points, part.worth) for part in entry.student.parts]


def _take_in(rows: Sequence[Filled], entries: Sequence[_Entry], table: Path) -> None:
    roll = Roll([entry.student for entry in entries])
    scored: dict[tuple[int, str], Filled] = {}
    for row in rows:
        with errors_in(f"{table}: row {row.number}"):
            for place in row.owners(roll):
                by_hand, part = entries[place].by_hand, row.part(entries[place].student)
                mark = row.mark(part, before := by_hand.pop(part.label, None))
                first = scored.setdefault((place, part.label), row) if row.cells["points"] else row
                if first is not row and (mark and mark.points) != (before and before.points):
                    raise InputError(f"row {first.number} gives this part other points. Keep one of the two rows.")
                if mark:
                    by_hand[part.label] = mark


def _hand_on(earlier: Sequence[_Entry], now: Sequence[_Entry]) -> list[_Entry]:
    """Gives each earlier entry's hand marks to the one that replaces it, and returns those that nothing replaces.

    Rows that only their responses or their number tell apart never get each other's marks.
    """
    by_clue, counts = defaultdict(list), Counter(clue for entry in earlier for clue in _clues(entry))
    for entry in now:
        for clue in _clues(entry):
            by_clue[clue].append(entry)
    kept = []
    for entry in earlier:
        twins = [one for clue in _clues(entry) for one in by_clue[clue]]
        if twins and not entry.by_hand:
            continue
        free = sorted((one for one in twins if not one.by_hand), key=lambda one: one.student.row != entry.student.row)
        is_alone = all(counts[clue] == 1 for clue in _clues(entry))
        heirs = [one for one in free if _responses(one) == _responses(entry)] or (free if is_alone else [])
        if heirs:
            heirs[0].by_hand.update(entry.by_hand)
        else:
            kept.append(entry)
    return kept


def _responses(entry: _Entry) -> list[str]:
    return [part.response for part in entry.student.parts]


def _with_hand_marks(entry: _Entry, table: Path) -> MarkedStudent:
    parts = tuple(part.with_mark(entry.by_hand.get(part.label)) for part in entry.student.parts)
    for part in parts:
        if part.points > part.worth:
            raise InputError(
                f"{table}: row {entry.by_hand[part.label].row}: part {part.label} is out of "
                f"{plain_number(part.worth)}, so it cannot earn {plain_number(part.points)}. Lower the points."
            )
    return replace(entry.student, parts=parts)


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
    return replace(
        now, student=replace(now.student, parts=tuple(kept.get(one.label, one) for one in now.student.parts))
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
