"""Decides whose paper a row of responses answers, from every column that says who the student is."""

import unicodedata
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence

from workbook import limits
from workbook.building.students.recipients import Recipient, is_same_name, plain_name
from workbook.building.students.roster import full_name, unguarded
from workbook.errors import InputError
from workbook.files.student_columns import EMAIL, VARIANT, columns_titled, id_columns, name_columns
from workbook.files.tables import Table
from workbook.frozen import Frozen

# What Microsoft Forms writes for someone who has not signed in.
_NOBODY = ("anonymous", "匿名")


class Owner(Frozen):
    """`paper` is None for a row that is not to be marked, and `note` then says why."""

    paper: int | None
    student: str | None = None
    student_id: str | None = None
    note: str | None = None


class _Clue(Frozen):
    """A cell, the `field` of a recipient that it gives, and the papers that it fits best and at all."""

    field: str
    heading: str
    text: str
    best: frozenset[int]
    possible: frozenset[int]

    def __str__(self) -> str:
        return f"{self.heading[: limits.STUDENT_CHARACTERS]} `{self.text[: limits.STUDENT_CHARACTERS]}`"


def _loose(text: str) -> str:
    """Drops the letter case, and the leading zeros that a spreadsheet drops."""
    return unicodedata.normalize("NFKC", text).casefold().lstrip("0")


def _login(text: str) -> str:
    return text.casefold().partition("@")[0]


# Where each kind of cell is looked for, the surest first: a recipient's field, and how to spell it and the cell.
_Lookup = tuple[str, Callable[[str], str], Callable[[str], str]]
_BY_ID: list[_Lookup] = [("student_id", unguarded, str), ("student_id", _loose, _loose)]
_BY_EMAIL: list[_Lookup] = [("email", str.casefold, str.casefold), ("email", _login, str.casefold)]
_LOOKUPS: dict[str, list[_Lookup]] = {
    "student": [
        ("student", str, str),
        ("student", _loose, _loose),
        ("student", plain_name, plain_name),
        *_BY_ID,
        *_BY_EMAIL,
    ],
    "student_id": _BY_ID,
    "email": [*_BY_EMAIL, ("student_id", str.casefold, str.casefold)],
    "code": [("code", _loose, _loose)],
}


def find_owners(table: Table, recipients: Sequence[Recipient]) -> list[Owner]:
    ids = id_columns(table)
    sources = {
        "student": name_columns(table),
        "student_id": [[column] for column in ids],
        "email": [[column] for column in columns_titled(table, EMAIL)],
        "code": [[column] for column in columns_titled(table, VARIANT)],
    }
    columns = [list(_clues(table, source, field, recipients)) for field in sources for source in sources[field]]
    is_shared = len(recipients) == 1 and not recipients[0].student
    if not is_shared and table.row_count and not any(clue.text for column in columns for clue in column):
        counter = " The form's own `ID` only counts its responses." * bool({*table.matching("id")} - {*ids})
        raise InputError(f"nothing says whose each row is.{counter} Add a column `student id`, `email` or `variant`.")
    # A column of numbers that fits nobody is some other numbering, and contradicts nothing.
    foreign = {
        column[0].heading
        for column in columns
        if len(column) > 1 and column[0].field != "student" and not any(clue.possible for clue in column)
    }
    rows = ([column[row] for column in columns if column[row].text] for row in range(table.row_count))
    return [_owner(clues, recipients, foreign, is_shared) for clues in rows]


def _clues(table: Table, source: Sequence[int], field: str, recipients: Sequence[Recipient]) -> Iterator[_Clue]:
    indices = []
    for recipient_field, spell_recipient, spell_cell in _LOOKUPS[field]:
        papers = defaultdict(set)
        for paper, recipient in enumerate(recipients):
            if known := getattr(recipient, recipient_field):
                papers[spell_recipient(known)].add(paper)
        indices.append((papers, spell_cell))
    heading = " and ".join(table.header[column] for column in source)
    for cells in zip(*(table.columns[column] for column in source), strict=True):
        text = full_name(list(map(unguarded, cells)))
        text = "" if text.casefold() in _NOBODY else text
        fits = [frozenset(found) for papers, spell in indices if text and (found := papers.get(spell(text)))]
        yield _Clue(field, heading, text, fits[0] if fits else frozenset(), frozenset().union(*fits))


def _owner(clues: Sequence[_Clue], recipients: Sequence[Recipient], foreign: set[str], is_shared: bool) -> Owner:
    given = {clue.field: clue.text for clue in reversed(clues)}
    who = "(" + (", ".join(f"`{clue.text[: limits.STUDENT_CHARACTERS]}`" for clue in clues) or "no name") + ")"
    if known := [clue for clue in clues if clue.best]:
        # A spreadsheet may have turned the id 007 into another student's 7, which the other columns then show.
        papers = frozenset.intersection(*(clue.best for clue in known))
        papers = papers or frozenset.intersection(*(clue.possible for clue in known))
    else:
        papers = frozenset([0] if is_shared and "code" not in given else [])
    if known and not papers:
        return _disputed(known, recipients)
    if len(papers) != 1:
        cause = f"fits {len(papers)} students" if papers else "is an unknown student or variant"
        if set(given) == {"email"} and not any(recipient.email for recipient in recipients):
            cause = "has only an email, and the build's roster had none"
        return Owner(None, note=f"{who} {cause}, so it is not marked. Give its `student id` or `variant`.")
    [paper] = papers
    recipient, note = recipients[paper], None
    if strays := [clue for clue in clues if not clue.best and _contradicts(clue, recipient)]:
        # Two columns that agree outweigh one that is nobody's, which is then a slip of the pen.
        if len({clue.field for clue in known}) < 2 and any(clue.heading not in foreign for clue in strays):
            return _disputed([*known, *strays], recipients)
        note = f"{who} is marked as {recipient}, but {strays[0]} is nobody's. Check it."
    name = recipient.student or given.get("student") or given.get("email")
    return Owner(paper, name, recipient.student_id or given.get("student_id"), note)


def _contradicts(clue: _Clue, recipient: Recipient) -> bool:
    """Whether a cell rules this student out. A second email, or a shortened or misspelt name, does not."""
    if clue.field == "email" or not (known := getattr(recipient, clue.field)):
        return False
    return clue.field != "student" or not is_same_name(clue.text[: limits.STUDENT_CHARACTERS], known)


def _disputed(clues: Sequence[_Clue], recipients: Sequence[Recipient]) -> Owner:
    def whose(clue: _Clue) -> str:
        return f"{len(clue.best)} students" if len(clue.best) > 1 else str(recipients[min(clue.best)])

    claims = "; ".join(f"{clue} fits {whose(clue) if clue.best else 'nobody'}" for clue in clues)
    return Owner(None, note=f"is not marked, because its columns disagree: {claims}. Correct or clear the wrong one.")
