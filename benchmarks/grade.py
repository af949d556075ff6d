"""Times the marking of a class on ten drawn exercises, in each format and from Python.

Run it as `python benchmarks/grade.py [STUDENTS] [PAPERS]`. By default 300 students have a paper each.
"""

import re
import subprocess
import sys
from collections.abc import Iterator
from decimal import Decimal
from fractions import Fraction
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory
from time import perf_counter

import workbook
from workbook.answers import handler_of
from workbook.answers.grid import grid_of, shaped_like
from workbook.building.plan import Task
from workbook.building.stored.load import load_stored
from workbook.building.stored.part_types import stored_type
from workbook.exercise.attempts import Attempt
from workbook.exercise.steps import Answer
from workbook.files.spreadsheet import as_csv

SPEC = Path(__file__).with_name("class-set.toml")
# The share of answers with a known mistake, with a wrong digit, and left blank. Later parts go on from a wrong one.
MISTAKEN, MISTYPED, BLANK = 0.12, 0.1, 0.03


def answers(task: Task, random: Random) -> Iterator[tuple[str, str]]:
    """Yields each part's label and what a student types there."""
    assert task.stored
    kind, earlier = task.entry.kind, list[Answer | None]()
    for index, part in enumerate(task.stored["parts"]):
        handler = handler_of(stored_type(task.stored, task.stored["parts"], index))
        mistake = random.choice(kind.mistakes) if kind.mistakes and random.random() < MISTAKEN else None
        attempts = (Attempt(index, earlier, task.entry.settings, made) for made in (mistake, None))
        answer = next((found for tried in attempts if (found := kind.rework(task.keys, tried)) is not None), None)
        typed = re.sub(
            r"(?<![\d^])\d+(/\d+|\.\d{5,})", in_decimals, part["answer"] if answer is None else handler.write(answer)
        )
        if random.random() < MISTYPED:
            typed = re.sub("[0-9]", lambda digit: str(int(digit[0]) % 9 + 1), typed, count=1)
        own = handler.read_key(typed, frozenset())
        earlier.append(shaped_like(answer, iter(own.entries)) if answer and own.fits(grid_of(answer)) else None)
        yield part["label"], "" if random.random() < BLANK else typed.replace("*", " ")


def in_decimals(number: re.Match[str]) -> str:
    value = Fraction(number[0])
    return f"{Decimal(value.numerator) / value.denominator:.4f}"


def responses(build: Path, students: int) -> bytes:
    random, papers = Random(0), load_stored(build / "answers.json").variants
    rows = [
        {"variant": paper.recipient.code, "student": f"Student {number}"}
        | {label: typed for task in paper.tasks for label, typed in answers(task, random)}
        for number in range(students)
        for paper in [papers[number % len(papers)]]
    ]
    headings = list({heading: None for row in rows for heading in row})
    return as_csv([headings, *([row.get(heading, "") for heading in headings] for row in rows)])


def main(students: int = 300, papers: int | None = None) -> None:
    with TemporaryDirectory() as name:
        build, table = Path(name, "build"), Path(name, "responses.csv")
        workbook.build(SPEC, build, formats="md", variants=papers or students, jobs=None)
        table.write_bytes(responses(build, students))
        grade = [sys.executable, "-m", "workbook", "grade", str(build), str(table)]
        commands = {form: [*grade, "--format", form] for form in ("text", "csv", "json")}
        commands["feedback pages"] = [*grade, "-o", str(Path(name, "marks"))]
        commands["Python"] = [sys.executable, "-c", "import sys, workbook; workbook.grade(*sys.argv[1:])", *grade[-2:]]
        for job, command in commands.items():
            start = perf_counter()
            subprocess.run(command, check=True, capture_output=True)
            print(f"{students:,} students, {job}: {perf_counter() - start:.2f} s")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
