"""An answer in the student's own words, which a person marks."""

from collections.abc import Sequence

from workbook.answers.handler import Asked, Handler, Reading, Unreadable
from workbook.answers.quiz.gaps import Gaps, InQuiz
from workbook.exercise.answer_types import Answer, OpenAnswer
from workbook.render.quiz.view import Essay


class OpenHandler(Handler[OpenAnswer]):
    def read(self, cell: str, asked: Asked) -> Reading:
        raise Unreadable

    def gaps(self, answers: Sequence[Answer], quiz: InQuiz) -> Gaps:
        return Gaps(((Essay(),),), quiz.decimals)
