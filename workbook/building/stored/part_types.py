"""Stores a part's answer type in answers.json, and reads it back."""

import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from fractions import Fraction
from functools import cache
from typing import Any

import msgspec

from workbook.exercise import answer_types as types
from workbook.exercise.answer_types import AnswerType
from workbook.exercise.readers import with_whole_words
from workbook.maths.notation.formula import with_plain_powers


def type_record(answer_type: AnswerType) -> dict[str, object]:
    """Returns `type`, and those of its fields that are not at their defaults."""
    return dict(msgspec.json.decode(msgspec.json.encode(answer_type)))


def stored_type(exercise: Mapping[str, Any], parts: list[Any], index: int) -> AnswerType:
    """Raises LookupError, TypeError or ValueError if the record is damaged."""
    if "type" not in (part := parts[index]):
        return _released_type(exercise["kind"], exercise["given"], str(part["answer"]), index, len(parts))
    return msgspec.convert(part, _types_by_tag()[part["type"]])


@cache
def _types_by_tag() -> dict[object, type[AnswerType]]:
    records = (one for one in vars(types).values() if isinstance(one, type) and issubclass(one, AnswerType))
    return {record.__struct_config__.tag: record for record in records if record not in (AnswerType, types.MathsAnswer)}


def _released_type(kind: str, given: Mapping[str, Any], answer: str, index: int, parts: int) -> AnswerType:
    """Infers a part's type in a record of release 0.1.0, which stored none. No later kind belongs here."""
    from workbook.topics.own.texts import versions_of
    from workbook.topics.own.units import unit_asked

    if kind == "choice":
        texts = [tuple(versions_of(text).values()) for text in (given["right"], *given["wrong"])]
        return types.OptionAnswer(tuple(texts[number - 1] for number in given["order"]))
    if kind == "learning-rate" and answer.isalpha():
        return types.LabelAnswer(("converges", "oscillates", "diverges"))
    if kind == "matrix-law" and index == 2:
        return types.LabelAnswer(("yes", "no"))
    if kind == "shapes" or (kind == "derivation" and re.fullmatch(r"\(\d+, \d+\)", answer)):
        return types.ShapeAnswer(kind == "shapes")
    if "matrices" in given:
        return types.MatrixAnswer(tuple(tuple(_numbers(rows)) for rows in given["matrices"].values()))
    if "intercept" in given and (index == 0 or "steps" in given):
        return types.WeightsAnswer(bool(given["intercept"]), 0 if given.get("standardize") else given.get("degree", 1))
    shared: dict[str, Any] = {
        "variables": tuple(map(str, given.get("variables", [given.get("variable", "x")]))),
        "function": with_plain_powers(str(with_whole_words(given)["f"])) if "f" in given else None,
        "unit": unit_asked(given.get("prompt", "")) if parts == 1 else None,
    }
    if kind == "stationary-points":
        return types.ListAnswer(("minimum", "maximum", "neither") if index else (), **shared)
    # A vector's handler also reads and marks a lone number or formula, and a matrix that is not among given ones.
    return (types.LineAnswer if kind == "tangent" and index else types.VectorAnswer)(**shared)


def _numbers(given: object) -> Iterator[str]:
    if isinstance(given, list):
        for item in given:
            yield from _numbers(item)
    else:
        with suppress(ValueError):
            yield str(Fraction(str(given)))
