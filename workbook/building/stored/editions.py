"""Keeps papers on record when a build replaces them or leaves them out, since they may have been handed out."""

import json
from collections.abc import Iterator, Mapping, Sequence
from hashlib import sha256
from pathlib import Path
from typing import Any

from workbook.building.drawing.option_order import printed_options
from workbook.building.drawing.streams import without
from workbook.building.output.folder import OutputFolder
from workbook.building.stored.answers_file import ANSWERS_FILE, asked_parts
from workbook.building.stored.load import read_document
from workbook.building.students.recipients import Recipient, is_same_name
from workbook.errors import InputError
from workbook.frozen import Frozen
from workbook.render.markdown.short_pages import document_of
from workbook.topics import find_kind

EARLIER = "earlier"
# A sheet shows none of these, so changing them alone corrects the key of the same question.
ONLY_IN_THE_KEY = ("formulas", "conditions", "explanation", "formula")
# The words of a shaped exercise. `prompt` is a follow-on part's.
_SHAPE_WORDING = ("story", "prompt")
_SEAL_DIGITS = 20
Record = Mapping[str, Any]


class EditionInfo(Frozen):
    """An edition without its papers. Numbers count from 1, and one that `is_shared` has one paper for everyone."""

    number: int
    path: Path
    language: str
    is_shared: bool


class Edition(Frozen):
    """One answers.json of a folder. The folder's own is the last."""

    number: int
    path: Path
    document: Record

    @property
    def papers(self) -> Sequence[Record]:
        papers: Sequence[Record] = self.document["variants"]
        return papers

    @property
    def info(self) -> EditionInfo:
        is_shared = len(self.papers) == 1 and not self.papers[0].get("student")
        return EditionInfo(self.number, self.path, str(self.document.get("lang", "en")), is_shared)


def read_editions(path: Path) -> list[Edition]:
    """Returns the editions on record beside an answers.json, and then that file."""
    earlier = earlier_editions(path.parent) if path.name == ANSWERS_FILE else []
    return [*earlier, Edition(earlier[-1].number + 1 if earlier else 1, path, read_document(path))]


def earlier_editions(folder: Path) -> list[Edition]:
    stored = folder.glob(f"{EARLIER}/*/{ANSWERS_FILE}")
    paths = {int(path.parent.name): path for path in stored if path.parent.name.isdecimal()}
    return [Edition(number, paths[number], read_document(paths[number])) for number in sorted(paths)]


def asks_the_same(one: Record, other: Record) -> bool:
    """Whether two papers differ at most in their wording, their points or a corrected key."""
    first, second = one["exercises"], other["exercises"]
    return len(first) == len(second) and all(map(_is_same_question, first, second))


def _is_same_question(one: Record, other: Record) -> bool:
    if one == other:
        return True
    try:
        labels = [[part["label"] for part in asked_parts(exercise)] for exercise in (one, other)]
        if one["kind"] != other["kind"] or labels[0] != labels[1]:
            return False
        first, second = _asked(one), _asked(other)
        if one.get("ask") != other.get("ask") and _names(one) != _names(other):
            return False
        # A word can make an option another, and a response may quote it. A sheet does not show which is right.
        if options := printed_options(first):
            is_as_asked = first["prompt"] == second["prompt"] or first["order"] == second["order"]
            forms = [(given.get("values"), isinstance(given["right"], list)) for given in (first, second)]
            return is_as_asked and forms[0] == forms[1] and options == printed_options(second)
        wording = find_kind(one["kind"]).wording_of(first) + _SHAPE_WORDING
    except (InputError, LookupError, TypeError):
        return False
    return any(without(first, names) == without(second, names) for names in (wording, ONLY_IN_THE_KEY))


def _asked(exercise: Record) -> Any:
    """Returns an exercise's givens, with each data file under its copy's name, which follows its content."""
    shape = {name: without(exercise[name], ("answer", "rubric")) for name in ("story", "then") if name in exercise}
    return {**(exercise.get("given") or {}), **(exercise.get("copies") or {}), **shape}


def _names(exercise: Record) -> list[object]:
    return [part.get("name") for part in asked_parts(exercise)]


def keep_on_record(out: OutputFolder, editions: Sequence[Edition], papers: Sequence[Record]) -> Iterator[str]:
    """Stages what must outlast a build of `papers`, and yields a note if it changes questions or leaves papers out."""
    now = {paper["id"]: paper for paper in papers}
    _keep_files_of_others(out, [paper for edition in editions for paper in edition.papers], now)
    if not editions or (last := editions[-1]).path.parent != out.folder:
        return
    recorded = {paper["id"]: paper for edition in editions[:-1] for paper in edition.papers}
    changed = [one for one in last.papers if one["id"] in now and not asks_the_same(one, now[one["id"]])]
    absent = [one for one in last.papers if one["id"] not in now and one != recorded.get(one["id"])]
    # New words now and new formulas in the next build make another question, though neither does alone.
    edited = (one for one in last.papers if one["id"] in now and _all_asked(one) != _all_asked(now[one["id"]]))
    if not (changed or absent or any(edited)):
        return
    folder = f"{EARLIER}/{last.number}"
    for path in (last.path, *out.folder.glob("sources/**/*")):
        if path.is_file():
            out.stage(f"{folder}/{path.relative_to(out.folder).as_posix()}", path.read_bytes())
    if not changed and not absent:
        return
    fates = (("changes the questions of", changed), ("leaves out", absent))
    yield (
        f"this build {' and '.join(f'{fate} {len(some):,}' for fate, some in fates if some)} of the folder's papers. "
        f"They stay on record in {out.folder / folder}, and can still be marked and reprinted."
    )


def _all_asked(paper: Record) -> Any:
    return without(list(map(_asked, paper["exercises"])), ("say", "explanation"))


def seal_of(seed: int | None, paper: Record) -> str:
    """Returns a digest of the seed, the paper's code and its questions. A paper that changes it stays on record.

    Students see it, so a choice's key is left out: they could try each option. With a secret seed, none can forge it.
    """
    questions = []
    for exercise, asked in zip(paper["exercises"], json.loads(json.dumps(_all_asked(paper))), strict=True):
        if options := printed_options(asked):
            asked = [without(asked, ("right", "wrong", "order")), options]
        questions.append([exercise["kind"], _names(exercise), without(asked, (*ONLY_IN_THE_KEY, "answer", "rubric"))])
    return sha256(json.dumps([seed, paper["id"], questions], sort_keys=True).encode()).hexdigest()[:_SEAL_DIGITS]


def _keep_files_of_others(out: OutputFolder, earlier: Sequence[Record], now: Mapping[str, Record]) -> None:
    """Keeps the sheets, keys, figures and data of students who are not on this roster."""
    others = {paper["id"]: paper for paper in earlier if paper.get("student") and paper["id"] not in now}
    if kept := {name for paper in others.values() for name in documents_of(paper)}:
        dropped = {name for paper in earlier for name in documents_of(paper)} - kept
        out.keep_earlier(lambda name: name.startswith(("sheets/", "keys/")) and document_of(name) not in dropped)


def refuse_other_students(folder: Path, editions: Sequence[Edition], recipients: Sequence[Recipient]) -> None:
    """Refuses a roster whose ids are other students' here, as when two sections each count from 1."""
    names = {paper["id"]: paper.get("student") for edition in editions for paper in edition.papers}
    pairs = [
        (recipient, known) for recipient in recipients if recipient.student and (known := names.get(recipient.code))
    ]
    others = [(recipient, known) for recipient, known in pairs if not is_same_name(recipient.student or "", known)]
    if len(others) > max(1, len(pairs) // 2):
        recipient, known = others[0]
        raise InputError(
            f"{folder}: {len(others):,} ids on this roster are others' here, as {recipient.student_id} is {known}'s. "
            "Give this class its own folder with -o. If they are the same students under new names, add --force."
        )


def documents_of(paper: Record) -> list[str]:
    return [name for forms in (paper.get("files") or {}).values() for name in forms.values()]
