"""A list of numbers or labels whose length the student must find, or "none"."""

import re
from collections.abc import Sequence

from workbook.answers.grid import Grid, grid_of, numbers_of
from workbook.answers.handler import Asked, Reading
from workbook.answers.quiz.gaps import Gaps, InQuiz, menus
from workbook.answers.vector import VectorHandler
from workbook.exercise.answer_types import Answer, ListAnswer
from workbook.exercise.steps import phrase
from workbook.frozen import replace

_NONE = "none"
_COUNTED = re.compile(r"\b(?:row|point|sample)s? (?=\d)", re.IGNORECASE)


class ListHandler(VectorHandler[ListAnswer]):
    def write(self, answer: Answer) -> str:
        return super().write(answer or _NONE)

    def read_key(self, text: str, words: frozenset[str]) -> Grid:
        is_labels = self.type.choices or text == _NONE
        return grid_of(text.strip("()").split(", ")) if is_labels else super().read_key(text, words)

    def read(self, cell: str, asked: Asked) -> Reading:
        from workbook.answers.reading.cells import read_labels

        has_labels = self.type.choices and asked.key.entries != [_NONE]
        reading = read_labels(cell, asked.key) if has_labels else super().read(cell, asked)
        if not self.type.any_order or (grid := reading.grid).is_words or grid.is_formula or not grid.flat:
            return reading
        ranked = sorted(zip(numbers_of(grid), grid.entries, strict=True), key=lambda pair: pair[0])
        return replace(reading, grid=Grid((tuple(entry for _, entry in ranked),)))

    def read_text(self, text: str, asked: Asked) -> Reading:
        return super().read_text(_COUNTED.sub("", text), asked)

    def in_gaps(self, answer: Answer) -> Grid:
        """Returns the first and last items, and for numbers the count. A gap for each would give the count away."""
        items = grid_of(answer).entries
        if self.type.choices:
            return grid_of([items[0], items[-1]])
        return grid_of([0, 0, 0] if items == [_NONE] else [len(items), items[0], items[-1]])

    def gaps(self, answers: Sequence[Answer], quiz: InQuiz) -> Gaps:
        if self.type.choices:
            return menus(self.in_gaps(answers[0]), (*self.type.choices, _NONE), quiz, phrase("quiz.end-words"))
        gaps = super().gaps(answers, quiz)
        hint = "quiz.count-and-ends" if self.type.is_sorted else "quiz.count-first-last"
        return gaps if gaps.at else replace(gaps, hint=phrase(hint))
