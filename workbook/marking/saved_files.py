"""Reads the files that forms save, from a folder or a zip. Students made them, so nothing in them is trusted."""

import json
import re
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Literal

import msgspec

from workbook import limits
from workbook.building.students.roster import unguarded
from workbook.errors import InputError, errors_in, printable
from workbook.files.archive import Unzipped
from workbook.files.decoding import read_bytes, with_newlines
from workbook.frozen import Frozen
from workbook.marking.marks import shortened

_OF_THE_SYSTEM = re.compile(r"(^|/)(__MACOSX/|\.DS_Store$|\._|Thumbs\.db$|desktop\.ini$)|/$")
# The account's name and number come before the student's own name for the file, so the first match is the true one.
# Moodle then puts a word, and Canvas the file's number.
_ACCOUNT = re.compile(
    r"(?:^|/)(?:LATE_)?([^/_]*)_(?:LATE_)?(\d+|(?<=anon_)[A-Za-z\d]+)_(?:assignsubmission_|\d{3,}_[^/]*$)"
)
_NOT_TEXT = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")


class _Content(Frozen):
    version: Literal[1] = msgspec.field(name="workbook-answers")
    paper: str
    seal: str
    answers: dict[str, str | list[list[str]]]
    student: str = ""
    id: str = ""
    saved: str = ""


class Account(Frozen):
    """Who uploaded a file to Canvas or Moodle. Unlike what is in the file, a student cannot choose this."""

    name: str
    number: str


class Saved(Frozen):
    """`file` is fit to print. `student`, `student_id` and `time` are what the file claims."""

    file: str
    account: Account | None
    code: str
    seal: str
    student: str
    student_id: str
    time: str
    cells: dict[str, str]


def holds_saved_files(path: Path) -> bool:
    return path.suffix.lower() in (".zip", ".json") or path.is_dir()


def read_saved_files(path: Path) -> tuple[list[Saved], list[str]]:
    """Returns the sound files in the order of their names, and a note on each of the others."""
    with errors_in(path):
        files = {name: read for name, read in _files(path) if not _OF_THE_SYSTEM.search(name)}
        if len(files) > limits.RESPONSE_ROWS:
            raise InputError(f"there are more than {limits.RESPONSE_ROWS:,} files. Split them.")
    saved, notes = [], []
    for name in sorted(files):
        shown = printable(shortened(name, 2 * limits.STUDENT_CHARACTERS))
        try:
            saved.append(_saved(shown, files[name]()))
        except InputError as error:
            # The advice that follows is for a file of the instructor's own.
            notes.append(f"`{shown}` is not marked: {str(error).split('. ')[0].rstrip('.')}.")
    return saved, notes


def _files(path: Path) -> Iterator[tuple[str, Callable[[], bytes]]]:
    if path.is_dir():
        for file in filter(Path.is_file, path.rglob("*")):
            yield file.relative_to(path).as_posix(), partial(read_bytes, file, limits.SAVED_BYTES)
    elif path.suffix.lower() == ".zip":
        archive = Unzipped(path, "a zip")
        for name in archive:
            yield name.replace("\\", "/"), partial(archive.at_most, name, limits.SAVED_BYTES)
    else:
        yield path.name, partial(read_bytes, path, limits.SAVED_BYTES)


def _saved(file: str, data: bytes) -> Saved:
    if not data:
        raise InputError("it is empty")
    try:
        content = msgspec.convert(json.loads(data), _Content)
        cells = {label: _cell(answer) for label, answer in content.answers.items()}
    except (ValueError, RecursionError, msgspec.ValidationError):
        if data.startswith(b"PK"):
            raise InputError("it is a zip or an office document, which is not opened here") from None
        if b"data-seal=" in data:
            raise InputError("it is the page itself, and not the file that “Save answers” downloads") from None
        is_ours = b"workbook-answers" in data
        raise InputError("it is damaged, or was edited" if is_ours else "it is not a file of saved answers") from None
    named = _ACCOUNT.search(file)
    claims = map(_claim, (content.paper, content.seal, content.student, content.id, content.saved))
    code, seal, student, student_id, time = claims
    return Saved(file, Account(*named.groups()) if named else None, code, seal, student, student_id, time, cells)


def _cell(answer: str | list[list[str]]) -> str:
    """Returns an answer as it would be typed in a table. An empty box leaves its matrix to a person."""
    if not isinstance(answer, str):
        boxes = [box.strip() for row in answer for box in row]
        if not any(boxes) or (boxes[0].startswith("[") and not any(boxes[1:])):
            # A whole matrix may be pasted into the first box.
            answer = "".join(boxes)
        else:
            answer = "[" + ", ".join(f"[{', '.join(box.strip() or '?' for box in row)}]" for row in answer) + "]"
    return _NOT_TEXT.sub("\N{REPLACEMENT CHARACTER}", with_newlines(answer)).strip()


def _claim(text: str) -> str:
    """Returns a name or an id in the form that to-mark.csv gives back."""
    text = printable(shortened(text, limits.STUDENT_CHARACTERS // 2))
    while (plain := unguarded(text)) != text:
        text = plain
    return text
