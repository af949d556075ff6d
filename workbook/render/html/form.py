"""Lays a sheet out as a form, with a field for each part."""

from base64 import b64encode
from string import ascii_uppercase
from typing import Literal

from workbook import limits
from workbook.exercise import answer_types as types
from workbook.exercise.paper import Exercise, Paper
from workbook.exercise.steps import Part, phrase
from workbook.frozen import Frozen
from workbook.maths.expr import Expr, Matrix, Tuple
from workbook.render.answer_words import in_language
from workbook.render.layout.pages import lettered
from workbook.render.layout.view import Line
from workbook.render.phrasebook import Phrasebook, phrasebook

Control = Literal["line", "grid", "radio", "checkbox", "area"]


class Field(Frozen):
    """`help` names the phrase that says what may be typed. Each of `choices` is a value and its wording."""

    label: str
    prompt: Line
    control: Control
    help: str
    choices: tuple[tuple[str, str], ...] = ()
    shape: tuple[int, int] = (1, 1)


def form_values(paper: Paper) -> dict[str, object]:
    """Returns what html/form.jinja needs, besides the sheet."""
    book = phrasebook(paper.language)
    return {
        "paper": paper,
        "fields": [_fields(exercise, book) for exercise in paper.exercises],
        "data": [
            [(file.name, b64encode(file.content).decode()) for file in exercise.solution.data_files(worked=False)]
            for exercise in paper.exercises
        ],
        "say": lambda key, **arguments: book.line(phrase(f"form.{key}", **arguments)),
        "most_bytes": limits.SAVED_BYTES,
    }


def _fields(exercise: Exercise, book: Phrasebook) -> list[Field]:
    parts, fields = exercise.solution.parts, []
    # The grids of two matrices could show whether they are equal.
    hides_shapes = any(isinstance(part.answer, bool) for part in parts)
    for label, letter, part in zip(exercise.labels, exercise.letters, parts, strict=True):
        asks = phrase("form.your-answer") if part.model else part.prompt
        prompt = lettered(letter, book, asks, " =" * isinstance(asks, Expr))
        fields.append(_field(label, prompt, part, book.language, hides_shapes))
    return fields


def _field(label: str, prompt: Line, part: Part, language: str, hides_shapes: bool) -> Field:
    name = str(part.type.__struct_config__.tag)
    match part.type:
        case types.LabelAnswer(choices=words):
            return Field(label, prompt, "radio", "option", tuple((one, in_language(one, language)) for one in words))
        case types.OptionAnswer(options=options) | types.TicksAnswer(options=options):
            letters = tuple((letter, letter) for letter in ascii_uppercase[: len(options)])
            return Field(label, prompt, "radio" if name == "option" else "checkbox", name, letters)
        case types.OpenAnswer():
            return Field(label, prompt, "area", name)
        case types.MatrixAnswer() if hides_shapes:
            return Field(label, prompt, "area", "rows")
        case types.MatrixAnswer():
            return Field(label, prompt, "grid", name, shape=_shape(part.answer))
        case types.ListAnswer(choices=words) if words:
            return Field(label, prompt, "line", "words", tuple((one, in_language(one, language)) for one in words))
        case types.NumberAnswer(variables=variables) if variables:
            # To ask for a number would say that a derivative is constant.
            name = "formula"
        case types.ShapeAnswer(may_be_undefined=True):
            name = "shape-if-any"
        case types.VectorAnswer() | types.WeightsAnswer():
            name = "number" if _shape(part.answer) == (1, 1) else "vector"
    return Field(label, prompt, "line", name)


def _shape(answer: types.Answer) -> tuple[int, int]:
    """A list is a column."""
    rows = answer.rows if isinstance(answer, Matrix) else answer.items if isinstance(answer, Tuple) else answer
    if not isinstance(rows, list | tuple):
        return 1, 1
    return len(rows), len(rows[0]) if isinstance(rows[0], list | tuple) else 1
