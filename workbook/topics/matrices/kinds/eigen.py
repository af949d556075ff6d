"""Finds the eigenvalues and eigenvectors of a small matrix."""

from dataclasses import dataclass
from random import Random
from typing import Any

from workbook import limits
from workbook.errors import InputError
from workbook.exercise import readers
from workbook.exercise.answer_types import DirectionAnswer
from workbook.exercise.grids import Rows
from workbook.exercise.keys import fill, is_drawn, key
from workbook.exercise.kind import Kind
from workbook.exercise.lines import Given, Lines
from workbook.exercise.settings import Settings
from workbook.exercise.steps import phrase
from workbook.exercise.worked_lines import WorkedLines
from workbook.exercise.working import Working
from workbook.maths.expr import IDENTITY, Name
from workbook.maths.values import matrix
from workbook.topics.matrices import eigenvectors, spectrum
from workbook.topics.matrices.spectrum import LAMBDA

_A, _V, _SIDE = Name("A"), eigenvectors.V, limits.EIGEN_SIDE


@dataclass(frozen=True, kw_only=True)
class Keys:
    matrix: Rows = key(
        readers.rows(_SIDE, _SIDE), "A square matrix whose eigenvalues are real. If it is 3 × 3, one must be rational."
    )
    size: int = key(readers.whole(2, _SIDE), "How many rows a drawn matrix has.", 2, steers=True)


def settle(asked: Keys) -> Keys:
    if not is_drawn(asked.matrix):
        rows, columns = (a := matrix(asked.matrix)).shape
        if rows != columns or rows == 1:
            raise InputError(f"`matrix` is {rows} × {columns}. Give a square one, 2 × 2 or 3 × 3.")
        spectrum.require_real(a)
    return asked


def draw(asked: Keys, random: Random) -> Keys | None:
    rows = eigenvectors.draw_with_whole_values(asked.size, random)
    return fill(asked, matrix=rows) if rows else None


def calculate(given: Keys, settings: Settings) -> Lines:
    size = len(given.matrix)
    yield Given(_A, a := matrix(given.matrix))
    if size == 2:
        values = yield from spectrum.quadratic_lines(_A, "values")
    else:
        yield from spectrum.coefficient_lines(_A, size)
        values = yield spectrum.cubic_line(a)
    form = DirectionAnswer(space=eigenvectors.wide_space(a))
    for place, root in enumerate(values.entries):
        name, prompt = _V.at(place + 1), phrase("eigen.prompt-vector", value=LAMBDA.at(place + 1))
        part: dict[str, Any] = {"answer": ("vectors", place), "prompt": prompt, "type": form}
        if size == 2:
            # An axis is what anyone might guess.
            yield spectrum.plane_vector(name, _A, a, place, root, trivial=lambda v: not all(v.entries), **part)
        else:
            yield eigenvectors.space_vector(name, _A, a, values.entries, place, **part)


def write(given: Keys, working: Working, lines: WorkedLines) -> None:
    a, steps, values = matrix(given.matrix), working.steps, lines[LAMBDA].value.entries
    working.question.say("question", matrix=working.given(_A, a), first=LAMBDA.at(1))
    lines.ask_rounding()
    repeated = spectrum.repeated_root(a)
    directions = 0 if repeated is None else len(eigenvectors.basis(a, repeated))
    if directions > 1:
        working.question.say("several", shifted=_A - LAMBDA * IDENTITY)

    steps.say("definition", rule=working.notation(_A * _V, "=", LAMBDA * _V), shifted=LAMBDA * IDENTITY - _A)
    lines.show(*lines.results[1 : len(values) + 1])
    steps.say(f"polynomial-{len(values)}")
    steps.show(spectrum.characteristic(_A, a))
    lines.show(lines[LAMBDA])
    for place in range(len(values)):
        eigenvectors.show_vector(working, lines, _A, a, place)
    if directions > 1:
        working.remarks.say("plane")
    if directions < values.count(repeated):
        working.remarks.say("defective")
    working.remarks.say("meaning", A=_A)


KIND = Kind(
    name="eigen",
    summary="Find a matrix's eigenvalues, and an eigenvector for each.",
    example="matrix = [[5, 2], [3, 4]]",
    keys=Keys,
    settle=settle,
    draw=draw,
    calculate=calculate,
    write=write,
    mistakes=(spectrum.CROSS_ADDED, spectrum.ROOTS_NEGATED, spectrum.VECTOR_SWAPPED),
)
