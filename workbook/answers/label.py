"""One word out of a few, in any of the product's languages. A quiz offers them in a menu."""

import json
import re
import unicodedata
from collections.abc import Sequence

from workbook.answers.grid import Grid, grid_of
from workbook.answers.handler import Asked, Handler, Reading, Unreadable
from workbook.answers.quiz.gaps import Gaps, InQuiz, menus
from workbook.exercise.answer_types import Answer, LabelAnswer

_NAMED = re.compile(r"^\w+\s*[=:]\s*|^(?:class|feature) ", re.IGNORECASE)


def _folded(text: str) -> str:
    return (
        " ".join(unicodedata.normalize("NFKC", text).replace("−", "-").casefold().split()).rstrip(".。").strip("\"'“”+")
    )


class LabelHandler(Handler[LabelAnswer]):
    def write(self, answer: Answer) -> str:
        return json.dumps(answer) if isinstance(answer, bool) else str(answer)

    def read_key(self, text: str, words: frozenset[str]) -> Grid:
        return grid_of(text == "true" if text in ("true", "false") and text not in self.type.choices else text)

    def read(self, cell: str, asked: Asked) -> Reading:
        from workbook.answers.reading.cells import cleaned, read_labels
        from workbook.answers.reading.words import as_words

        choices = self.type.choices
        if all(as_words(choice) == (choice,) for choice in choices):
            return read_labels(cell, asked.key)
        # The labels are an author's own. Capitals count only if they tell two apart.
        typed = cleaned(cell, asked.key)
        for meaning in (str.strip, _folded, as_words):
            for text in (cell, typed, _NAMED.sub("", typed)):
                found = [choice for choice in choices if meaning(text) and meaning(choice) == meaning(text)]
                if len(found) == 1:
                    return Reading(grid_of(found[0]))
        raise Unreadable

    def gaps(self, answers: Sequence[Answer], quiz: InQuiz) -> Gaps:
        return menus(self.in_gaps(answers[0]), self.type.choices, quiz)
