"""A matrix's rows and columns, or "undefined"."""

import re
from collections.abc import Sequence
from fractions import Fraction

from workbook.answers.grid import Grid, grid_of
from workbook.answers.handler import Asked, Reading
from workbook.answers.quiz.gaps import Gaps, InQuiz
from workbook.answers.vector import VectorHandler
from workbook.exercise.answer_types import Answer, ShapeAnswer
from workbook.exercise.steps import phrase
from workbook.frozen import replace
from workbook.maths.expr import Name

_UNDEFINED = "undefined"
_ROWS_BY_COLUMNS = re.compile(
    r"(?i)(^|[=≈≃≒]|\\approx)[ ~]*\(?(\d+|[a-z]) ?(?:[x×*]|by|\\times|行) ?(\d+|[a-z]) ?列?\)?[ ~]*$"
)


class ShapeHandler(VectorHandler[ShapeAnswer]):
    def read_key(self, text: str, words: frozenset[str]) -> Grid:
        return grid_of(text) if text == _UNDEFINED else super().read_key(text, words)

    def read_text(self, text: str, asked: Asked) -> Reading:
        return super().read_text(_ROWS_BY_COLUMNS.sub(r"\1(\2, \3)", text), asked)

    def in_gaps(self, answer: Answer) -> Grid:
        """Returns (0, 0) for "undefined", since a menu in place of two numbers would give the answer away."""
        grid = grid_of((0, 0) if answer == _UNDEFINED else answer)
        sides = (self._sizes.get(side, side) if isinstance(side, Name) else side for side in grid.entries)
        return Grid((tuple(sides),)) if self._sizes else grid

    @property
    def _sizes(self) -> dict[Name, Fraction]:
        """A quiz takes only numbers, so each letter gets one, which is the same in every part."""
        return {Name(letter): Fraction(101 + place) for place, letter in enumerate(self.type.variables)}

    def gaps(self, answers: Sequence[Answer], quiz: InQuiz) -> Gaps:
        gaps = super().gaps(answers, quiz)
        if self._sizes:
            sizes = ", ".join(f"{letter.text} = {size}" for letter, size in self._sizes.items())
            return replace(gaps, hint=phrase("quiz.lettered-shape", sizes=sizes))
        return replace(gaps, hint=phrase("quiz.no-shape")) if self.type.may_be_undefined else gaps
