"""A linear system's one solution, or the word "none" or "many"."""

from collections.abc import Sequence

from workbook.answers.grid import Grid, grid_of
from workbook.answers.handler import Asked, Reading, Unreadable
from workbook.answers.quiz.gaps import Gaps, InQuiz
from workbook.answers.vector import VectorHandler
from workbook.exercise.answer_types import Answer, SolutionAnswer
from workbook.exercise.steps import phrase
from workbook.frozen import replace

_COUNTS = {"none": 0, "many": 2}


class SolutionHandler(VectorHandler[SolutionAnswer]):
    def read_key(self, text: str, words: frozenset[str]) -> Grid:
        return grid_of(text) if text in _COUNTS else super().read_key(text, words)

    def worked_out(self, reading: Reading, asked: Asked) -> Grid | None:
        grid = super().worked_out(reading, asked)
        # A general solution is for a person to mark.
        if (grid or reading.grid).is_formula:
            raise Unreadable
        return grid

    def in_gaps(self, answer: Answer) -> Grid:
        """Returns the number of solutions and each unknown, so that the gaps look the same whatever that number is."""
        if isinstance(answer, str):
            return grid_of([_COUNTS[answer], *[0] * len(self.type.variables)])
        return grid_of([1, *grid_of(answer).entries])

    def gaps(self, answers: Sequence[Answer], quiz: InQuiz) -> Gaps:
        return replace(super().gaps(answers, quiz), hint=phrase("linear-system.count-first"))
