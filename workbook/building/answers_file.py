"""Writes answers.json: each variant's givens, answers and parts, in strict calculator syntax."""

import json
from collections.abc import Iterable, Mapping
from decimal import Decimal
from fractions import Fraction

from workbook.expr import Expr, variables_of
from workbook.judge.evaluator import evaluate
from workbook.notation.calculator import to_calculator
from workbook.paper import Document, Exercise, Paper
from workbook.rounding import significant, write_exact
from workbook.steps import Answer
from workbook.values import Array

ANSWERS_FILE = "answers.json"
_FORMAT = 1
_LONGEST_EXACT = 200
_DIGITS = 20
# Past this a number is surely too long, and `str` might refuse it.
_MOST_BITS = 4 * _LONGEST_EXACT

Record = dict[str, object]


def answers_document(title: str, seed: int, language: str, variants: Iterable[Record]) -> Record:
    return {"format": _FORMAT, "title": title, "seed": seed, "lang": language, "variants": list(variants)}


def variant_record(paper: Paper, files: Mapping[Document, Mapping[str, str]]) -> Record:
    exercises = [exercise_record(exercise) for exercise in paper.exercises]
    return {"id": paper.variant, "student": None, "student_id": None, "files": files, "exercises": exercises}


def exercise_record(exercise: Exercise) -> Record:
    parts, opens = exercise.solution.parts, exercise.opens
    return {
        "kind": exercise.kind,
        **({} if exercise.title is None else {"title": exercise.title}),
        **({"section": opens.title} if opens and opens.title else {}),
        **({"intro": opens.intro.source} if opens and opens.intro else {}),
        "given": exercise.given,
        "answers": {name: write_answer(answer) for name, answer in exercise.solution.answers.items()},
        "parts": [
            {"label": label, "answer": write_blank(part.answer), "points": _as_number(exercise.points / len(parts))}
            for label, part in zip(exercise.labels, parts, strict=True)
        ],
    }


def to_json(value: object, indent: str = "") -> str:
    """Writes JSON with a line for each key, and a list of values on one line."""
    inner = indent + "  "
    if isinstance(value, Mapping) and value:
        lines = (f"{inner}{json.dumps(name)}: {to_json(item, inner)}" for name, item in value.items())
        return "{\n" + ",\n".join(lines) + f"\n{indent}}}"
    if isinstance(value, list) and value and isinstance(value[0], Mapping):
        return "[\n" + ",\n".join(inner + to_json(item, inner) for item in value) + f"\n{indent}]"
    return json.dumps(value, ensure_ascii=False)


def write_answer(answer: Answer) -> object:
    """Returns an answer with its shape kept and each value as a string."""
    match answer:
        case bool() | str():
            return answer
        case int() | Fraction():
            return _write_number(answer)
        case Decimal():
            return _write_decimal(answer)
        case Expr():
            return _write_tree(answer)
    return [write_answer(item) for item in answer]


def write_blank(answer: Answer) -> str:
    """Returns what a student would fill in: `3`, `(0.8, 2.4)` or `[[1, 2], [3, 4]]`."""
    written = write_answer(answer)
    if not isinstance(written, list):
        return json.dumps(written) if isinstance(written, bool) else str(written)
    if written and isinstance(written[0], list):
        return "[" + ", ".join(f"[{', '.join(row)}]" for row in written) + "]"
    return str(written[0]) if len(written) == 1 else f"({', '.join(written)})"


def _write_number(value: int | Fraction) -> str:
    if max(value.numerator.bit_length(), value.denominator.bit_length()) <= _MOST_BITS:
        text = to_calculator(write_exact(value))
        if len(text) <= _LONGEST_EXACT:
            return text
    return _write_decimal(significant(value, _DIGITS))


def _write_tree(tree: Expr) -> str:
    text = to_calculator(tree)
    if len(text) <= _LONGEST_EXACT or variables_of(tree) or isinstance(value := evaluate(tree), Array):
        return text
    return _write_decimal(significant(value, _DIGITS))


def _write_decimal(value: Decimal) -> str:
    if not value:
        return "0"
    size = value.adjusted()
    return f"{value:.{_DIGITS - 1 - size}f}" if -7 < size < _DIGITS - 1 else f"{value:.{_DIGITS - 1}e}"


def _as_number(points: Fraction) -> int | float:
    return points.numerator if points.denominator == 1 else float(points)
