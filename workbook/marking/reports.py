"""A marked class, and its reports: text, JSON, a gradebook, and pages for the students and the instructor."""

import json
from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from itertools import chain, count
from os import PathLike
from pathlib import Path
from typing import get_args

from msgspec.structs import asdict

from workbook import limits
from workbook.building.output.folder import OutputFolder, open_output
from workbook.building.output.responses_file import GRADEBOOK_FILE, OWNER_COLUMNS
from workbook.building.stored.answers_file import ANSWERS_FILE
from workbook.building.students.recipients import Recipient
from workbook.errors import InputError, suggestion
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
)
from workbook.maths.rounding import round_to
from workbook.progress import counted
from workbook.render.text.plain_words import worded

_VERDICTS: tuple[str, ...] = get_args(Verdict)
_MISTAKES_SHOWN, _LONGEST_SHOWN = 10, 60
_NOWHERE = Origin()
Rows = list[list[str]]


@dataclass(frozen=True, slots=True)
class Graded:
    """A marked class. `notes` tell of rows and columns that are missing, unknown or repeated."""

    title: str
    language: str
    students: tuple[MarkedStudent, ...]
    notes: tuple[str, ...]
    origin: Origin = _NOWHERE

    @property
    def parts(self) -> list[PartSummary]:
        return part_summaries(self.students)

    @property
    def mistakes(self) -> list[CommonMistake]:
        return common_mistakes(self.students)

    @property
    def unreadable(self) -> list[tuple[MarkedStudent, MarkedPart]]:
        return [(one, part) for one in self.students for part in one.parts if part.verdict == "unreadable"]

    def render(self, form: str = "text") -> str:
        """Returns the class summary as `text`, the gradebook as `csv`, or every verdict as `json`."""
        writers = {"text": self.__str__, "csv": lambda: self._gradebook().decode("utf-8-sig"), "json": self._json}
        if form not in writers:
            raise InputError(f"there is no format `{form}`. {suggestion(form, writers)}")
        return writers[form]()

    def write(self, folder: str | PathLike[str], *, force: bool = False) -> list[Path]:
        """Writes gradebook.csv, summary.html and a page for each student in feedback/, and returns their paths.

        Students whom earlier runs marked into this folder stay in all three.
        """
        folder = Path(folder)
        if (folder / ANSWERS_FILE).exists():
            raise InputError(
                f"{folder}: a build is here. Give the reports their own folder, such as {folder / 'marks'}."
            )
        with open_output(folder, force=force) as out:
            everyone = with_earlier_marks(out, self.title, self.origin, self.students, force=force)
            replace(self, students=everyone)._stage(out)
            out.commit()
            return [folder / name for name in out.staged_names if name != LEDGER_FILE]

    def _stage(self, out: OutputFolder) -> None:
        out.stage(GRADEBOOK_FILE, self._gradebook())
        out.stage("summary.html", self._page(self._say("summary"), list(self._sections())))
        for student in counted(self.students, len(self.students), "Writing feedback"):
            stem = Recipient(student.variant, student.student, student.student_id).file_stem
            # Rows of different tables may have the same number.
            endings = chain(("", f"-row{student.row}"), (f"-row{student.row}-{again}" for again in count(2)))
            names = (f"feedback/{stem}{ending}.html" for ending in endings)
            out.stage(next(name for name in names if name not in out.staged_names), self._feedback(student))

    def _say(self, key: str, **arguments: Inline) -> str:
        return worded(phrase(f"marking.{key}", **arguments), self.language)

    def _headed(self, headings: str, rows: Rows) -> Rows:
        return [[self._say(f"heading.{name}") for name in headings.split()], *rows]

    def _who(self, student: MarkedStudent) -> str:
        name = " ".join(filter(None, (student.student, student.student_id)))
        return name or worded(phrase("page.variant", code=student.variant), self.language)

    def _sections(self) -> Iterator[tuple[str, Rows]]:
        scores = [[self._who(one), f"{_number(one.score)} / {_number(one.total)}"] for one in self.students]
        parts = [[one.label, f"{one.share_right:.0%}", *(str(one.counts[v]) for v in _VERDICTS)] for one in self.parts]
        mistakes = [[str(one.students), ", ".join(one.labels), one.note] for one in self.mistakes[:_MISTAKES_SHOWN]]
        unread = [
            [str(one.row), self._who(one), part.label, _shown(part.response, _LONGEST_SHOWN), part.note or ""]
            for one, part in self.unreadable
        ]
        for title, headings, rows in (
            ("scores", "student score", scores),
            ("parts", f"part share {' '.join(_VERDICTS)}", parts),
            ("commonest", "students part mistake", mistakes),
            ("to-look-at", "row student part response note", unread),
        ):
            if rows:
                yield self._say(title), self._headed(headings, rows)

    def __str__(self) -> str:
        tables = ("\n".join([title, *_aligned(rows)]) for title, rows in self._sections())
        return "\n\n".join([self.title, *tables])

    def _gradebook(self) -> bytes:
        labels = [part.label for part in self.parts]
        rows = [[*OWNER_COLUMNS, "score", "total", *labels, "unreadable"]]
        for one in self.students:
            points = {part.label: part.points for part in one.parts if part.verdict != "unreadable"}
            owner = one.variant, one.student or "", one.student_id or ""
            cells = (str(_number(points[label])) if label in points else "" for label in labels)
            unread = " ".join(part.label for part in one.parts if part.label not in points)
            rows.append([*owner, str(_number(one.score)), str(_number(one.total)), *cells, unread])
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
        return json.dumps(document | {"notes": self.notes}, ensure_ascii=False, default=_number)

    def _feedback(self, student: MarkedStudent) -> bytes:
        rows = [
            [
                part.label,
                _shown(part.response, limits.RESPONSE_CHARACTERS),
                self._say(f"heading.{part.verdict}"),
                f"{_number(part.points)} / {_number(part.worth)}",
                "" if part.verdict == "right" else part.answer,
                part.note or "",
            ]
            for part in student.parts
        ]
        score = self._say("score", score=str(_number(student.score)), total=str(_number(student.total)))
        return self._page(self._who(student), [(score, self._headed("part response verdict score answer note", rows))])

    def _page(self, subtitle: str, sections: list[tuple[str, Rows]]) -> bytes:
        from markupsafe import escape

        from workbook.render.templating.jinja import rendered

        tables = [(escape(title), rows) for title, rows in sections]
        texts = {"title": self.title, "subtitle": subtitle, "language": self.language}
        values = {name: escape(text) for name, text in texts.items()}
        return rendered("marks/page.jinja", (), sections=tables, **values).encode()


def _number(points: Fraction) -> int | float:
    return points.numerator if points.denominator == 1 else float(round_to(points, 4))


def _shown(text: str, most: int) -> str:
    return text if len(text) <= most else text[:most] + "…"


def _aligned(rows: Rows) -> Iterator[str]:
    from rich.cells import cell_len

    # A student's text must not send commands to the terminal.
    rows = [["".join(sign if sign.isprintable() else " " for sign in cell) for cell in row] for row in rows]
    widths = [max(map(cell_len, column)) for column in zip(*rows, strict=True)]
    for row in rows:
        yield "".join(
            f"  {cell}{' ' * (width - cell_len(cell))}" for cell, width in zip(row, widths, strict=True)
        ).rstrip()
