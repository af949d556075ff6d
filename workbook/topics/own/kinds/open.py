"""An instructor's own question that is answered in words, and marked by a person."""

from collections.abc import Mapping
from dataclasses import dataclass

from workbook import limits
from workbook.errors import InputError
from workbook.exercise import readers
from workbook.exercise.keys import key
from workbook.exercise.kind import Kind
from workbook.exercise.lines import Lines
from workbook.exercise.open_parts import open_line, open_part
from workbook.exercise.settings import Settings
from workbook.exercise.worked_lines import WorkedLines
from workbook.exercise.working import Working
from workbook.topics.own.drawn_texts import TextKeys, Texts, draw_values, settle_values
from workbook.topics.own.texts import Text, listed, read_text


@readers.reads(readers.ListOf(read_text, limits.RUBRIC_LINES))
def _rubric(raw: object) -> tuple[Text, ...]:
    return tuple(map(read_text, listed(raw, limits.RUBRIC_LINES)))


@dataclass(frozen=True, kw_only=True)
class Keys(TextKeys):
    answer: Text | None = key(read_text, "Required. A model answer, which only the key prints.", None)
    rubric: tuple[Text, ...] | None = key(_rubric, "What earns credit. By default each line is worth a point.", None)

    def true_texts(self) -> Mapping[str, Text | tuple[Text, ...] | None]:
        return {"prompt": self.prompt, "answer": self.answer, "rubric": self.rubric}


def settle(asked: Keys) -> Keys:
    for name in ("prompt", "answer"):
        if not getattr(asked, name):
            raise InputError(f"`{name}` is needed. `workbook kinds open` shows an example.")
    return settle_values(asked)


def calculate(given: Keys, settings: Settings) -> Lines:
    # A list cannot be sent the values back, so this is no `yield from`.
    for line in Texts(given).givens():  # noqa: UP028
        yield line
    yield open_line("answer")
    return None


def write(given: Keys, working: Working, lines: WorkedLines) -> None:
    texts = Texts(given, working.settings.decimals)
    [prompt], [answer], rubric = (texts.blocks(*named) for named in given.true_texts().items())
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
