"""Finds the eigenvalues and eigenvectors of a small matrix."""

from dataclasses import dataclass
from fractions import Fraction
from random import Random
from typing import Any

from workbook import limits
from workbook.errors import InputError
from workbook.exercise import readers
from workbook.exercise.answer_types import DirectionAnswer
from workbook.exercise.keys import fill, is_drawn, key
from workbook.exercise.kind import Kind
from workbook.exercise.lines import Found, Given, Lines
from workbook.exercise.settings import Settings
from workbook.exercise.steps import phrase
from workbook.exercise.worked_lines import WorkedLines
from workbook.exercise.working import Working
from workbook.maths.expr import Name
from workbook.maths.values import matrix, vector
from workbook.topics.matrices import eigenvectors, spectrum
from workbook.topics.matrices.spectrum import IDENTITY, LAMBDA

_A, _V, _SIDE = Name("A"), Name("v"), limits.EIGEN_SIDE


@dataclass(frozen=True, kw_only=True)
class Keys:
    matrix: tuple[tuple[Fraction, ...], ...] = key(
        readers.rows(_SIDE, _SIDE), "A square matrix whose eigenvalues are real and, if it is 3 × 3, rational."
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
        for line in spectrum.coefficient_lines(_A, size):  # noqa: UP028 (a list cannot be sent values)
            yield line
        roots = spectrum.cubic_roots(a)
        wrong = {spectrum.ROOTS_NEGATED: vector(-root for root in reversed(roots))}
        values = yield Found(LAMBDA, vector(roots), answer="values", prompt=phrase("eigen.prompt-values"), wrong=wrong)
    for place, root in enumerate(values.entries):
        name, prompt = _V.at(place + 1), phrase("eigen.prompt-vector", value=LAMBDA.at(place + 1))
        part: dict[str, Any] = {"answer": ("vectors", place), "prompt": prompt, "type": DirectionAnswer()}
        if size == 2:
            # An axis is what anyone might guess.
            yield spectrum.plane_vector(name, _A, a, place, root, trivial=lambda v: not all(v.entries), **part)
        else:
            yield Found(name, eigenvectors.by_reduction(a, root, values.entries[:place].count(root)), **part)
    return None


def write(given: Keys, working: Working, lines: WorkedLines) -> None:
    a, steps, values = matrix(given.matrix), working.steps, lines[LAMBDA].value.entries
    working.question.say("question", matrix=working.given(_A, a), first=LAMBDA.at(1))
    lines.ask_rounding()
    repeated = next((root for root in values if values.count(root) > 1), None)
    has_plane = repeated is not None and len(eigenvectors.basis(a, repeated)) > 1
    if has_plane:
        working.question.say("several", shifted=_A - LAMBDA * IDENTITY)

    steps.say("definition", rule=working.notation(_A * _V, "=", LAMBDA * _V), shifted=LAMBDA * IDENTITY - _A)
    lines.show(*lines.results[1 : len(values) + 1])
    steps.say(f"polynomial-{len(values)}")
    steps.show(spectrum.characteristic(_A, a))
    lines.show(lines[LAMBDA])
    for place, root in enumerate(values, 1):
        found, value = lines[name := _V.at(place)], LAMBDA.at(place)
        steps.heading("heading", value=value)
        if len(values) == 3:
            eigenvectors.show_reduction(working, _A - value * IDENTITY, spectrum.shifted(a, root))
        lines.show(found)
        steps.say("check", check=working.claim(_A * name, value * name))
    if repeated is not None:
        working.remarks.say("plane" if has_plane else "defective")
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
