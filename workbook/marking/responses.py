"""Reads a table of responses, and finds the paper that each row answers."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from functools import partial
from pathlib import Path

from workbook import limits
from workbook.building.students.recipients import Recipient
from workbook.errors import InputError, errors_in, first_few
from workbook.files.tables import read_table
from workbook.frozen import Frozen
from workbook.marking.headings import header_likeness, part_columns
from workbook.marking.owners import find_owners

_LABELS_SHOWN = 10


class Row(Frozen):
    """`paper` is the index of its variant, and `cells` are by part label."""

    number: int
    paper: int
    student: str | None
    student_id: str | None
    cells: Mapping[str, str]


def read_responses(path: Path, recipients: Sequence[Recipient], labels: Sequence[str]) -> tuple[list[Row], list[str]]:
    """Returns the rows that have a paper, and what the instructor should know about the rest."""
    with errors_in(path):
        table = read_table(path, likeness=partial(header_likeness, labels))
        if table.row_count > limits.RESPONSE_ROWS:
            raise InputError(f"there are more than {limits.RESPONSE_ROWS:,} rows. Split the table.")
        columns = part_columns(table, labels)
        owners = find_owners(table, recipients)
    rows, notes = [], []
    for index, (number, owner) in enumerate(zip(table.row_numbers, owners, strict=True)):
        if owner.note:
            notes.append(f"row {number} {owner.note}")
        if owner.paper is not None:
            cells = {label: table.columns[column][index] for label, column in columns.items()}
            rows.append(Row(number, owner.paper, owner.student, owner.student_id, cells))
    missing = []
    if lacking := [f"`{label}`" for label in labels if label not in columns]:
        which = "those parts are" if len(lacking) > 1 else "that part is"
        missing.append(f"there is no column {first_few(lacking, _LABELS_SHOWN)}, so {which} blank for all.")
    answered = {row.paper for row in rows}
    absent = [f"{recipient} has no row." for paper, recipient in enumerate(recipients) if paper not in answered]
    return rows, [f"{path}: {note}" for note in (*missing, *notes, *_repeats(rows, recipients), *absent)]


def _repeats(rows: Sequence[Row], recipients: Sequence[Recipient]) -> list[str]:
    """Returns a note on each student with several rows. Ids or names tell apart those who share a variant."""
    groups = defaultdict(list)
    for row in rows:
        recipient = recipients[row.paper]
        who = str(recipient) if recipient.student else row.student_id or row.student or str(recipient)
        groups[who.casefold()].append((who, str(row.number)))
    return [
        f"{group[0][0]} is repeated, in rows {', '.join(number for _, number in group)}. Each is marked: keep one."
        for group in groups.values()
        if len(group) > 1
    ]
