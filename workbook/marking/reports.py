"""A marked class, and its reports: text, JSON, a gradebook, and pages for the students and the instructor."""

import json
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain, count
from os import PathLike
from pathlib import Path
from typing import get_args

from msgspec.structs import asdict

from workbook.building.output.folder import OutputFolder, open_output
from workbook.building.output.responses_file import GRADEBOOK_FILE, OWNER_COLUMNS
from workbook.building.stored.answers_file import ANSWERS_FILE
from workbook.building.students.recipients import Recipient
from workbook.errors import InputError, count_of, first_few, printable, suggestion
from workbook.exercise.steps import Inline, phrase
from workbook.files.spreadsheet import as_csv
from workbook.frozen import replace
from workbook.marking.ledger import LEDGER_FILE, Origin, with_earlier_marks
from workbook.marking.marks import (
    CommonMistake,
    MarkedPart,
    MarkedStudent,
    PartSummary,
    Verdict,
    common_mistakes,
    part_summaries,
    plain_number,
    shortened,
)
from workbook.marking.to_mark import TO_MARK_FILE, to_mark
from workbook.marking.uploads import CANVAS_FILE, MOODLE_FILE, settled, uploads
from workbook.progress import counted
from workbook.render.text.plain_words import worded
from workbook.workers import in_order

_VERDICTS: tuple[str, ...] = get_args(Verdict)
_MISTAKES_SHOWN, _LONGEST_SHOWN, _NAMED = 10, 60, 5
# Writing a part's feedback takes about as long as checking this much text.
_BYTES_FOR_A_PART = 1_000
_NOWHERE = Origin()
Rows = list[list[str]]


@dataclass(frozen=True, slots=True)
class Graded:
    """A marked class. `notes` tell of rows and columns that are missing, unknown or repeated.

    `files` are those that were written.
    """

    title: str
    language: str
    students: tuple[MarkedStudent, ...]
    notes: tuple[str, ...]
    origin: Origin = _NOWHERE
    files: tuple[Path, ...] = ()

    @property
    def parts(self) -> list[PartSummary]:
        return part_summaries(self.students)

    @property
    def mistakes(self) -> list[CommonMistake]:
        return common_mistakes(self.students)

    @property
    def unreadable(self) -> list[tuple[MarkedStudent, MarkedPart]]:
        return [(one, part) for one in self.students for part in one.parts if part.verdict == "unreadable"]

    @property
    def waiting(self) -> list[tuple[MarkedStudent, MarkedPart]]:
        """The responses that are open or unreadable, and that no person has marked yet."""
        return [(one, part) for one in self.students for part in one.parts if part.waits]

    def render(self, form: str = "text") -> str:
        """Returns the class summary as `text`, the gradebook as `csv`, or every verdict as `json`."""
        writers = {"text": self.__str__, "csv": lambda: self._gradebook().decode("utf-8-sig"), "json": self._json}
        if form not in writers:
            raise InputError(f"there is no format `{form}`. {suggestion(form, writers)}")
        return writers[form]()

    def write(self, folder: str | PathLike[str], *, force: bool = False) -> list[Path]:
        """As `saved`, but returns the paths of the files."""
        return list(self.saved(folder, force=force).files)

    def saved(self, folder: str | PathLike[str], *, force: bool = False, jobs: int | None = 1) -> "Graded":
        """Takes in the folder's hand marks, and returns this class with them.

        Writes gradebook.csv, canvas.csv, moodle.csv, to-mark.csv, summary.html and a page for each student in
        feedback/. Students whom earlier runs marked into this folder stay in them all.
        """
        folder = Path(folder)
        if (folder / ANSWERS_FILE).exists():
            raise InputError(
                f"{folder}: a build is here. Give the reports their own folder, such as {folder / 'marks'}."
            )
        with open_output(folder, force=force) as out:
            everyone, changed = with_earlier_marks(out, self.title, self.origin, self.students, force=force)
            whole = replace(self, students=everyone)
            whole._stage(out, jobs)
            out.commit()
            files = tuple(folder / name for name in out.staged_names if name != LEDGER_FILE)
        students = everyone[len(everyone) - len(self.students) :]
        notes = [*self.notes, *whole._still_to_do(folder)]
        if changed:
            who = first_few(list(map(self._who, changed)), _NAMED)
            notes.append(f"{folder}: the key or the points have changed, so these were marked again: {who}.")
        return replace(self, students=students, notes=tuple(notes), files=files)

    def _still_to_do(self, folder: Path) -> Iterator[str]:
        table = folder / TO_MARK_FILE
        if waiting := len(self.waiting):
            yield f"{table}: responses that wait for a person: {waiting:,}. Fill in `points`, and run this again."
        if (folder / CANVAS_FILE).exists() and (left := len(self.students) - len(settled(self.students))):
            yield (
                f"{folder}: {CANVAS_FILE} and {MOODLE_FILE} leave out {count_of(left, 'student')} with a response that "
                "waits, a repeated row or no name."
            )
        parts = ((one, part) for one in self.students for part in one.parts)
        if changed := [f"{self._who(one)} {part.label}" for one, part in parts if part.marked_for is not None]:
            yield (
                f"{table}: the response has changed since it was marked by hand, for {first_few(changed, _NAMED)}. "
                "The mark still counts. Change `points`, or empty `marked for` to confirm it."
            )
        for other in sorted(set(folder.glob(f"{table.stem}*")) - {table}):
            yield f"{other}: this is not read. Save its marks as {table.name}."

    def _stage(self, out: OutputFolder, jobs: int | None) -> None:
        from workbook.marking.feedback import Feedback

        out.stage(TO_MARK_FILE, to_mark(self.students, out.folder / TO_MARK_FILE))
        for name, content in uploads(self.title, self.students).items():
            out.stage(name, content)
        out.stage(GRADEBOOK_FILE, self._gradebook())
        out.stage("summary.html", self._page(self._say("summary"), list(self._sections())))
        # Students who share a paper come together, so that it is worked once.
        students = sorted(self.students, key=lambda one: one.variant)
        size = sum(len(one.parts) for one in students) * _BYTES_FOR_A_PART
        pages = in_order(Feedback(self.title, self.language, self.origin.answers).page, students, size, jobs)
        for page, student in zip(counted(pages, len(students), "Writing feedback"), students, strict=True):
            stem = Recipient(student.variant, student.student, student.student_id).file_stem
            # Rows of different tables may have the same number.
            endings = chain(("", f"-row{student.row}"), (f"-row{student.row}-{again}" for again in count(2)))
            names = (f"feedback/{stem}{ending}.html" for ending in endings)
            out.stage(next(name for name in names if name not in out.staged_names), page)

    def _say(self, key: str, **arguments: Inline) -> str:
        return worded(phrase(f"marking.{key}", **arguments), self.language)

    def _headed(self, headings: str, rows: Rows) -> Rows:
        return [[self._say(f"heading.{name}") for name in headings.split()], *rows]

    def _who(self, student: MarkedStudent) -> str:
        name = " ".join(filter(None, (student.student, student.student_id)))
        return name or worded(phrase("page.variant", code=student.variant), self.language)

    def _sections(self) -> Iterator[tuple[str, Rows]]:
        scores = [[self._who(one), f"{plain_number(one.score)} / {plain_number(one.total)}"] for one in self.students]
        # Answers that nobody has read yet are not wrong, so their part has no share.
        parts = [
            [
                one.label,
                "–" if one.counts["open"] else f"{one.share_right:.0%}",
                *(str(one.counts[v]) for v in _VERDICTS),
            ]
            for one in self.parts
        ]
        mistakes = [[str(one.students), ", ".join(one.labels), one.note] for one in self.mistakes[:_MISTAKES_SHOWN]]
        unread = [
            [str(one.row), self._who(one), part.label, shortened(part.response, _LONGEST_SHOWN), part.note or ""]
            for one, part in self.unreadable
        ]
        waiting = [
            [one.label, str(count)] for one in self.parts if (count := one.counts["open"] + one.counts["unreadable"])
        ]
        for title, headings, rows in (
            ("scores", "student score", scores),
            ("parts", f"part share {' '.join(_VERDICTS)}", parts),
            ("commonest", "students part mistake", mistakes),
            ("to-look-at", "row student part response note", unread),
            ("waiting", "part students", waiting),
        ):
            if rows:
                yield self._say(title, count=len(self.waiting)), self._headed(headings, rows)

    def __str__(self) -> str:
        tables = ("\n".join([title, *_aligned(rows)]) for title, rows in self._sections())
        return "\n\n".join([self.title, *tables])

    def _gradebook(self) -> bytes:
        labels = [part.label for part in self.parts]
        rows = [[*OWNER_COLUMNS, "score", "total", *labels, "unreadable", "open", "comments"]]
        for one in self.students:
            points = {part.label: part.points for part in one.parts if not part.waits}
            owner = one.variant, one.student or "", one.student_id or ""
            cells = (str(plain_number(points[label])) if label in points else "" for label in labels)
            waits = (
                " ".join(part.label for part in one.parts if part.verdict == why) for why in ("unreadable", "open")
            )
            comments = " | ".join(f"{part.label}: {part.comment}" for part in one.parts if part.comment)
            rows.append([*owner, str(plain_number(one.score)), str(plain_number(one.total)), *cells, *waits, comments])
        if not any(any(row[-2:]) for row in rows[1:]):
            rows = [row[:-2] for row in rows]
        return as_csv(rows)

    def _json(self) -> str:
        def fields(record: MarkedStudent | MarkedPart) -> dict[str, object]:
            return {name: getattr(record, name) for name in record.__dataclass_fields__}

        students = [
            fields(one) | {"score": one.score, "total": one.total, "parts": list(map(fields, one.parts))}
            for one in self.students
        ]
        parts = [
            {"label": one.label, "share_right": one.share_right, **{name: one.counts[name] for name in _VERDICTS}}
            for one in self.parts
        ]
        document = {"students": students, "parts": parts, "mistakes": list(map(asdict, self.mistakes))}
        return json.dumps(
            document | {"waiting": len(self.waiting), "notes": self.notes}, ensure_ascii=False, default=plain_number
        )

    def _page(self, subtitle: str, sections: list[tuple[str, Rows]]) -> bytes:
        from markupsafe import escape

        from workbook.render.templating.jinja import rendered

        tables = [(escape(title), rows) for title, rows in sections]
        texts = {"title": self.title, "subtitle": subtitle, "language": self.language}
        values = {name: escape(text) for name, text in texts.items()}
        return rendered("marks/page.jinja", (), sections=tables, **values).encode()


def _aligned(rows: Rows) -> Iterator[str]:
    from rich.cells import cell_len

    # A student's text must not send commands to the terminal.
    rows = [[printable(cell) for cell in row] for row in rows]
    widths = [max(map(cell_len, column)) for column in zip(*rows, strict=True)]
    for row in rows:
        yield "".join(
            f"  {cell}{' ' * (width - cell_len(cell))}" for cell, width in zip(row, widths, strict=True)
        ).rstrip()
