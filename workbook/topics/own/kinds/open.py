"""An instructor's own question that is answered in words, and marked by a person."""

from collections.abc import Mapping
from dataclasses import dataclass

from workbook import limits
from workbook.exercise.keys import key
from workbook.exercise.kind import Kind
from workbook.exercise.lines import Lines
from workbook.exercise.open_parts import open_line, open_part
from workbook.exercise.settings import Settings
from workbook.exercise.worked_lines import WorkedLines
from workbook.exercise.working import Working
from workbook.topics.own.drawn_texts import DrawnTexts, TextKeys, draw_values, settle_values
from workbook.topics.own.texts import Text, list_of_texts, read_text, require_keys

_read_rubric = list_of_texts(read_text, limits.RUBRIC_LINES)


@dataclass(frozen=True, kw_only=True)
class Keys(TextKeys):
    answer: Text | None = key(read_text, "Required. A model answer, which only the key prints.", None)
    rubric: tuple[Text, ...] | None = key(
        _read_rubric, "What earns credit. By default each line is worth a point.", None
    )

    def true_texts(self) -> Mapping[str, Text | tuple[Text, ...] | None]:
        return {"prompt": self.prompt, "answer": self.answer, "rubric": self.rubric}


def settle(asked: Keys) -> Keys:
    require_keys(asked, "open", "prompt", "answer")
    return settle_values(asked)


def calculate(given: Keys, settings: Settings) -> Lines:
    yield from DrawnTexts(given).givens()
    yield open_line("answer")


def write(given: Keys, working: Working, lines: WorkedLines) -> None:
    texts = DrawnTexts(given, working.settings.decimals)
    [prompt], [answer], rubric = map(texts.blocks, given.true_texts())
    working.question.add(prompt)
    working.add_part(open_part("answer", answer, rubric))


KIND = Kind(
    name="open",
    summary="Ask your own question that is answered in words, with a model answer and a rubric for the marker.",
    example="""
        prompt = 'A model has a low training error and a high test error. What is wrong, and what would you try?'
        answer = 'It overfits. Add a penalty on the weights, or train on more rows.'
        rubric = ['Names overfitting.', 'Gives a remedy that suits it.']
    """,
    keys=Keys,
    settle=settle,
    draw=draw_values,
    calculate=calculate,
    write=write,
    wording=("prompt", "answer", "rubric"),
)
