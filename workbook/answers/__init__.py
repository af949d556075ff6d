"""How each type of answer is printed, read, marked and asked in a quiz.

A type is a record in exercise/answer_types.py, and the module here that its tag names. Every build prints answers, so
those modules import `reading` and `marking` only inside their methods.
"""

from functools import cache
from importlib import import_module
from typing import Any

from workbook.answers.handler import Handler
from workbook.exercise.answer_types import AnswerType


def handler_of(answer_type: AnswerType) -> Handler[Any]:
    return _handler_class(answer_type.__struct_config__.tag)(answer_type)


@cache
def _handler_class(tag: str) -> type[Handler[Any]]:
    found: type[Handler[Any]] = getattr(import_module(f"{__name__}.{tag}"), f"{tag.title()}Handler")
    return found
