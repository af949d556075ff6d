"""Writes answers.json: each variant's givens, answers and parts, in strict calculator syntax."""

import json
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import is_dataclass
from fractions import Fraction
from typing import Any

from workbook.answers import handler_of
from workbook.answers.writing import write_answer, write_number
from workbook.building.output.sources import TEMPLATE_COPIES, copy_name, data_paths
from workbook.building.plan import Plan, Task
from workbook.building.stored.part_types import type_record
from workbook.errors import InputError
from workbook.exercise.keys import as_given
from workbook.exercise.paper import Document, Exercise, Paper
from workbook.exercise.steps import Part
from workbook.maths.expr import Expr
from workbook.maths.notation.formula import read_formula
from workbook.maths.notation.latex import to_latex
from workbook.maths.rounding import SIGNIFICANT_DIGITS
from workbook.maths.spot_check import agree
from workbook.render.phrasebook import phrasebook

ANSWERS_FILE = "answers.json"
FORMAT = 1
# The rules by which a data file was read. A record without it has those of 0.1.0.
TABLE_READER = 2
_on_one_line = json.JSONEncoder(ensure_ascii=False).encode

Record = dict[str, object]


def answers_header(plan: Plan) -> Record:
    """Returns all that the variants have in common."""
    options = plan.options
    setup = {
        "paper": options.paper,
        "course": options.course,
        "date": options.date,
        "instructions": options.instructions and options.instructions.source,
        "answers_only": options.answers_only,
        "templates": options.templates and TEMPLATE_COPIES,
    }
    return {
        "format": FORMAT,
        "title": plan.title,
        "seed": options.seed,
        "lang": options.lang,
        "formats": list(options.formats),
        "setup": {name: value for name, value in setup.items() if value is not None},
        **({} if plan.streams is None else {"streams": plan.streams}),
    }


def variant_record(
    paper: Paper, email: str | None, tasks: Sequence[Task], files: Mapping[Document, Mapping[str, str]]
) -> Record:
    pairs = zip(paper.exercises, tasks, strict=True)
    return {
        "id": paper.variant,
        "student": paper.student,
        "student_id": paper.student_id,
        **({"email": email} if email else {}),
        "files": files,
        "exercises": [exercise_record(exercise) | _for_reprints(exercise, task) for exercise, task in pairs],
        "markers": final_answers(paper),
    }


def changed_answers(exercise: Exercise, task: Task) -> list[str]:
    """Returns the names of the stored answers, and the labels of the stored parts, that now come out otherwise."""
    if task.stored is None:
        return []
    now: dict[str, object] = {name: write_answer(answer) for name, answer in exercise.solution.answers.items()}
    now |= zip(exercise.labels, map(_blank, exercise.solution.parts), strict=True)
    parts = asked_parts(task.stored)
    before = task.stored["answers"] | {str(part.get("label")): part.get("answer") for part in parts}
    if (had := len(parts)) != (has := len(exercise.labels)):
        return [f"the new sheet has {has} parts where the old one had {had}"]
    return [name for name, answer in before.items() if not _is_same(now.get(name), answer)]


def _is_same(now: object, before: object) -> bool:
    """Whether two stored answers agree, though another version may have written a formula in another form."""
    if now == before:
        return True
    if isinstance(now, list) and isinstance(before, list):
        return len(now) == len(before) and all(map(_is_same, now, before))
    with suppress(InputError):
        if isinstance(now, str) and isinstance(before, str):
            return bool(agree(read_formula(now), read_formula(before)))
    return False


def _for_reprints(exercise: Exercise, task: Task) -> Record:
    """Returns what shapes an exercise on the page, besides what it asks."""
    copies = {name: copy_name(path) for name, path in data_paths(task.keys).items()}
    # A reprint reads the copies, and goes on naming the originals.
    originals = {name: task.stored["given"].get(name) for name in copies} if task.stored else {}
    given, points = as_given(task.keys), exercise.part_points
    written = {name: value for name, value in _as_written(task.keys, given).items() if value != given[name]}
    return {
        **({"written": written} if written else {}),
        "given": {**exercise.given, **originals},
        "points": list(map(write_number, points)) if len(set(points)) > 1 else write_number(exercise.points),
        "figures": task.entry.settings.figures,
        **({} if exercise.space is None else {"space": exercise.space}),
        **({"copies": copies, "reader": TABLE_READER} if copies else {}),
    }


def _as_written(value: Any, given: Any) -> Any:
    """Returns `given` with its formulas in LaTeX, which tells 2x from 2·x where calculator syntax cannot."""
    if isinstance(value, Expr):
        return to_latex(value) if value.children else given
    if isinstance(value, Mapping):
        return dict(zip(given, map(_as_written, value.values(), given.values()), strict=True))
    if isinstance(value, tuple | list):
        return list(map(_as_written, value, given))
    if is_dataclass(value) and isinstance(given, dict):
        return {name: _as_written(getattr(value, name), item) for name, item in given.items()}
    return given


def exercise_record(exercise: Exercise) -> Record:
    opens = exercise.opens
    return {
        "kind": exercise.kind,
        **({} if exercise.title is None else {"title": exercise.title}),
        **({"section": opens.title} if opens and opens.title else {}),
        **({"intro": opens.intro.source} if opens and opens.intro else {}),
        "given": exercise.given,
        **exercise.shape,
        "answers": {name: write_answer(answer) for name, answer in exercise.solution.answers.items()},
        "parts": _part_records(exercise),
    }


def _part_records(exercise: Exercise) -> list[Record]:
    parts, unasked = exercise.solution.parts, exercise.solution.unasked
    records: list[Record] = [
        {"label": label, "name": part.name, "answer": _blank(part), "points": _as_number(points)}
        | type_record(part.type)
        | ({"significant_digits": SIGNIFICANT_DIGITS} if part.keeps_small else {})
        for label, part, points in zip(exercise.labels, parts, exercise.part_points, strict=True)
    ]
    # The steps that are not asked have the type of the last one before them.
    written = map(handler_of(parts[unasked.after - 1].type).write, unasked.answers)
    records[unasked.after : unasked.after] = (
        {"label": f"{exercise.number}s{step}", "name": f"{unasked.name}_{step}", "answer": answer}
        | {"points": 0, "asked": False}
        for step, answer in enumerate(written, unasked.after + 1)
    )
    return records


def final_answers(paper: Paper) -> dict[str, str]:
    """Returns the markers' table's cells by label. Minus signs are the keyboard's, as a spreadsheet reads no other."""
    book = phrasebook(paper.language)
    return {
        label: handler_of(part.type).for_markers(part.statement, book).replace("−", "-")
        for exercise in paper.exercises
        for label, part in zip(exercise.labels, exercise.solution.parts, strict=True)
    }


def asked_parts(stored: Mapping[str, Any]) -> list[Any]:
    """Returns those of an exercise's stored parts that have a blank on the sheet."""
    return [part for part in stored["parts"] if "asked" not in part or part["asked"]]


def to_json(value: object, indent: str = "") -> str:
    """Writes JSON with a line for each key, and a list of values on one line."""
    inner = indent + "  "
    if isinstance(value, Mapping) and value:
        lines = (f"{inner}{json.dumps(name)}: {to_json(item, inner)}" for name, item in value.items())
        return "{\n" + ",\n".join(lines) + f"\n{indent}}}"
    if isinstance(value, list) and value and isinstance(value[0], Mapping):
        return "[\n" + ",\n".join(inner + to_json(item, inner) for item in value) + f"\n{indent}]"
    return _on_one_line(value)


def _blank(part: Part) -> str:
    return handler_of(part.type).write(part.answer)


def _as_number(points: Fraction) -> int | float:
    return points.numerator if points.denominator == 1 else float(points)
