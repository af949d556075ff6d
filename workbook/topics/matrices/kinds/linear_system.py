"""Solves a linear system by row reduction."""

from dataclasses import dataclass
from fractions import Fraction
from random import Random

from workbook import limits
from workbook.errors import InputError
from workbook.exercise import readers
from workbook.exercise.answer_types import MatrixAnswer, SolutionAnswer, names_of
from workbook.exercise.grids import Rows
from workbook.exercise.keys import fill, is_drawn, key
from workbook.exercise.kind import Kind
from workbook.exercise.lines import Found, Line, Lines
from workbook.exercise.settings import Settings
from workbook.exercise.steps import phrase
from workbook.exercise.worked_lines import WorkedLines
from workbook.exercise.working import Working
from workbook.maths.elimination import Stage, reduce_rows
from workbook.maths.expr import Name
from workbook.maths.linear_equations import dot
from workbook.maths.values import Array, column, matrix, vector
from workbook.topics.matrices import systems
from workbook.topics.matrices.row_operations import show_row_operations
from workbook.topics.matrices.systems import COUNTS, ROW_MISTAKES, A, B, X, count_solutions, stage_formula
from workbook.topics.matrices.writing import fits_a_line

_M, _SIDE = Name("M"), limits.SYSTEM_SIDE
_STAGE = MatrixAnswer(all_or_nothing=True)


@dataclass(frozen=True, kw_only=True)
class Keys:
    matrix: Rows = key(readers.rows(_SIDE, _SIDE), "The coefficients, a row an equation.")
    right: tuple[Fraction, ...] = key(readers.list_of(readers.number, _SIDE), "Each equation's right side.")
    size: int = key(readers.whole(2, 4), "How many equations a drawn system has.", 3, steers=True)
    solutions: str | None = key(readers.one_of(*COUNTS), "How many a drawn system has, else one.", None, steers=True)


def _reduced(given: Keys) -> tuple[Array, list[Stage]]:
    start = matrix((*row, b) for row, b in zip(given.matrix, given.right, strict=True))
    return start, list(reduce_rows(start, len(given.matrix[0])))


def _count(given: Keys) -> str:
    return count_solutions(*_reduced(given))


def settle(asked: Keys) -> Keys:
    sizes = [] if is_drawn(asked.matrix) else [*matrix(asked.matrix).shape]
    if 1 in sizes or (not is_drawn(asked.right) and len(asked.right) == 1):
        raise InputError("a system needs 2 equations and 2 unknowns, or more. Give `matrix` as a list of rows.")
    if is_drawn(asked.matrix) or is_drawn(asked.right):
        return asked
    if len(asked.matrix) != len(asked.right):
        raise InputError(f"`matrix` has {len(asked.matrix)} rows, but `right` has {len(asked.right)}. Give one a row.")
    start, stages = _reduced(asked)
    if not all(map(fits_a_line, [start, *(stage.result for stage in stages)])):
        raise InputError("the row operations lead to fractions too long to print. Give shorter numbers.")
    if asked.solutions not in (None, count := count_solutions(start, stages)):
        raise InputError(f'`solutions` is "{asked.solutions}", but this system has {count}. Leave `solutions` out.')
    return asked


def draw(asked: Keys, random: Random) -> Keys | None:
    size = asked.size if is_drawn(asked.right) else len(asked.right)
    wanted = asked.solutions or "one"
    rows = systems.draw_system(size, random, singular=wanted != "one") if is_drawn(asked.matrix) else asked.matrix
    solution = random.sample((-5, -4, -3, -2, -1, 1, 2, 3, 4, 5), len(rows[0]))
    right = [Fraction(dot(row, solution)) for row in rows]
    right[-1] += random.choice((-2, -1, 1, 2)) * (wanted == "none")
    given = fill(asked, matrix=rows, right=tuple(right))
    return given if _count(given) == wanted or not (asked.solutions or is_drawn(asked.matrix)) else None


def calculate(given: Keys, settings: Settings) -> Lines:
    (now, stages), unknowns = _reduced(given), [X.at(j + 1) for j in range(len(given.matrix[0]))]
    for stage in stages:
        wrong = {mistake: stage_formula(stage, now, mistake) for mistake in ROW_MISTAKES}
        about = phrase("linear-system.about", column=stage.column + 1)
        now = yield Line(_M.at(stage.column + 1), stage_formula(stage, now), wrong=wrong, about=about, type=_STAGE)
    solution = vector(row[-1] for row in now.rows[: len(unknowns)]) if (count := _count(given)) == "one" else count
    form = SolutionAnswer(variables=names_of(unknowns))
    yield Found(X, solution, answer="solution", prompt=phrase("linear-system.prompt"), type=form)


def write(given: Keys, working: Working, lines: WorkedLines) -> None:
    (start, stages), a = _reduced(given), matrix(given.matrix)
    working.question.say("question")
    systems.ask_equations(working, start)
    working.question.say("or-words")
    working.mean(A, a)
    working.mean(B, column(given.right))
    i = Name("i")
    working.steps.say("augmented", system=working.notation(A * X, "=", B), M=_M.at(0), R=Name("R").at(i), i=i)
    show_row_operations(working, start, stages, bar=a.shape[1])
    systems.show_solutions(working, a, stages[-1].result if stages else start, stages)
    if count_solutions(start, stages) == "none":
        lines.state("solution", working.phrase("answer-none"))


KIND = Kind(
    name="linear-system",
    summary="Solve a linear system by row reduction, or find that it has no solution or many.",
    example="matrix = [[1, 2, -1], [2, 5, 1], [-1, 1, 2]]\nright = [2, 15, 7]",
    keys=Keys,
    settle=settle,
    draw=draw,
    workload=_count,
    calculate=calculate,
    write=write,
    mistakes=ROW_MISTAKES,
)
