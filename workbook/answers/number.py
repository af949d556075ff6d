"""One number. The other types that are made of numbers or formulas build on it."""

import re
from collections.abc import Sequence
from fractions import Fraction
from functools import lru_cache, partial
from typing import TypeVar

from workbook.answers.grid import Grid, grid_of, numbers_of
from workbook.answers.handler import Asked, Handler, Reading, Unreadable
from workbook.answers.quiz.gaps import Gaps, InQuiz, numeric_gaps
from workbook.answers.writing import write_answer
from workbook.exercise.answer_types import Answer, MathsAnswer
from workbook.maths.notation.formula import read_formula

T = TypeVar("T", bound=MathsAnswer)
_RATIONAL = re.compile(r"-?\d+(\.\d+|/[1-9]\d*)?")


class NumberHandler(Handler[T]):
    def write(self, answer: Answer) -> str:
        return str(write_answer(answer))

    def read_key(self, text: str, words: frozenset[str]) -> Grid:
        return _stored_grid(text, words)

    def read(self, cell: str, asked: Asked) -> Reading:
        from workbook.answers.reading.cells import read_cell

        return read_cell(cell, asked, self.type, partial(self.read_text, asked=asked))

    def read_text(self, text: str, asked: Asked) -> Reading:
        """Reads a response once its layout, its unit and the words around it are gone."""
        from workbook.answers.reading.cells import read_last_side
        from workbook.answers.reading.lines import solved_for_height

        line = solved_for_height(text, asked.key, asked.words)
        return Reading(grid_of(line), rearranged=True) if line else read_last_side(text, asked)

    def worked_out(self, reading: Reading, asked: Asked) -> Grid | None:
        from workbook.answers.marking import unworked

        grid, key = unworked.multiplied_out(reading.grid, self.stated_matrices), asked.key
        if unworked.has_operator(grid, key):
            return None
        if not (grid.is_formula or grid.is_words):
            # What has no value is for a person to see, even where its form would earn nothing.
            numbers_of(grid)
        if reading.rearranged or not unworked.has_arithmetic(grid) or unworked.has_arithmetic(key):
            return grid
        if unworked.has_only_powers(grid) and self.agrees(grid, [key], asked):
            raise Unreadable("power")
        return None

    @property
    def stated_matrices(self) -> Sequence[tuple[str, ...]]:
        """The entries of each matrix whose multiple would be the question typed back."""
        return ()

    def agrees(self, grid: Grid, answers: Sequence[Grid], asked: Asked, slack: Sequence[Fraction] = ()) -> bool:
        from workbook.answers.marking.agreement import agrees

        return agrees(grid, answers, asked, slack)

    def gaps(self, answers: Sequence[Answer], quiz: InQuiz) -> Gaps:
        return numeric_gaps(list(map(self.in_gaps, answers)), quiz)


@lru_cache(maxsize=4096)
def _stored_grid(text: str, words: frozenset[str]) -> Grid:
    rows = [row.split(", ") for row in text.strip("()[]").split("], [")]
    if all(_RATIONAL.fullmatch(item) for row in rows for item in row):
        return Grid(tuple(tuple(map(Fraction, row)) for row in rows), flat=not text.startswith("[["))
    return grid_of(read_formula(text, words))
