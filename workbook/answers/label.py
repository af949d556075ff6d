"""One word out of a few, in any of the product's languages. A quiz offers them in a menu."""

import json
from collections.abc import Sequence

from workbook.answers.grid import Grid, grid_of
from workbook.answers.handler import Asked, Handler, Reading
from workbook.answers.quiz.gaps import Gaps, InQuiz, menus
from workbook.exercise.answer_types import Answer, LabelAnswer


class LabelHandler(Handler[LabelAnswer]):
    def write(self, answer: Answer) -> str:
        return json.dumps(answer) if isinstance(answer, bool) else str(answer)

    def read_key(self, text: str, words: frozenset[str]) -> Grid:
        return grid_of(text == "true" if text in ("true", "false") and text not in self.type.choices else text)

    def read(self, cell: str, asked: Asked) -> Reading:
        from workbook.answers.reading.cells import read_labels

        return read_labels(cell, asked.key)

    def gaps(self, answers: Sequence[Answer], quiz: InQuiz) -> Gaps:
        return menus(self.in_gaps(answers[0]), self.type.choices, quiz)
