"""Turns a part of an exercise into gaps that each take one number or one word."""

from collections.abc import Sequence
from decimal import Decimal
from fractions import Fraction
from string import ascii_uppercase
from typing import TypeAlias

from workbook.building.quiz.points import AtPoint, Unaskable, at_a_point
from workbook.exercise.answer_types import LabelAnswer, ListAnswer, OptionAnswer, ShapeAnswer
from workbook.exercise.steps import Answer, Part, Phrase, Solution, listing, phrase
from workbook.exercise.tolerance import number_of, windows
from workbook.frozen import Frozen
from workbook.maths.compute import compute
from workbook.maths.expr import Expr, Matrix, Tuple, point
from workbook.maths.failures import Undecidable
from workbook.maths.rounding import places_to_show, write_exact
from workbook.maths.values import Array, Value, as_fraction
from workbook.render.answer_words import in_language, word_of
from workbook.render.quiz.view import Gap, Menu, Numeric

Entry: TypeAlias = int | Fraction | Decimal | Expr | str
# A quiz holds its numbers as floats.
_LARGEST = 10**300


class Gaps(Frozen):
    """`hint` says what to type where the sheet would take something else. `places` are those that are typed."""

    rows: tuple[tuple[Gap, ...], ...]
    places: int
    hint: Phrase | None = None
    at: AtPoint | None = None
    is_summary: bool = False

    @property
    def numeric(self) -> list[Numeric]:
        return [gap for row in self.rows for gap in row if isinstance(gap, Numeric)]

    def numbers(self, answer: Answer) -> list[list[Fraction]] | None:
        """Returns what a student with this answer would type in each gap, or None if it does not fit them."""
        grid = _rows(_summary(answer, of_words=False) if self.is_summary else answer)
        if any(isinstance(entry, str) for row in grid for entry in row):
            return None
        try:
            if self.at:
                typed = _numbers(compute(_as_tree(grid), self.at.scope.meanings))
            else:
                typed = [[number_of(entry) for entry in row if not isinstance(entry, str)] for row in grid]
        except Undecidable:
            return None
        fits = list(map(len, typed)) == list(map(len, self.rows))
        return typed if fits and all(_is_held(value) for row in typed for value in row) else None


def gaps_of(part: Part, answers: Sequence[Answer], solution: Solution, decimals: int, language: str) -> Gaps:
    """`answers` are the part's under each rounding mode."""
    hint, is_summary = None, isinstance(part.type, ListAnswer)
    if part.type == ShapeAnswer(may_be_undefined=True):
        # A menu in place of two numbers would give the answer away.
        answers, hint = [(0, 0) if answer == "undefined" else answer for answer in answers], phrase("quiz.no-shape")
    elif is_summary:
        of_words = bool(_choices(part))
        answers = [_summary(answer, of_words=of_words) for answer in answers]
        hint = phrase("quiz.end-words" if of_words else "quiz.count-and-ends")
    grids = [_rows(answer) for answer in answers]
    trees = [entry for row in grids[0] for entry in row if isinstance(entry, Expr)]
    if trees and (at := at_a_point(_as_tree(grids[0]), part, solution, decimals)):
        key = "quiz.at-radians" if at.has_angles else "quiz.at"
        hint = phrase(key, point=listing(at.settings), count=at.places) if at.settings else None
        powers = iter(at.powers)
        rows = tuple(tuple(_numeric([value], at.places, next(powers)) for value in row) for row in _numbers(at.value))
        return Gaps(rows, at.places, hint, at)
    grids = [grid for grid in grids if list(map(len, grid)) == list(map(len, grids[0]))]
    rows = tuple(
        tuple(_gap(entries, part, decimals, language) for entries in zip(*twins, strict=True))
        for twins in zip(*grids, strict=True)
    )
    return Gaps(rows, decimals, hint, is_summary=is_summary)


def _summary(answer: Answer, *, of_words: bool) -> Answer:
    """A gap for each item would tell how long a list is. So its ends are asked for and, if they are numbers, that."""
    items = list(answer) if isinstance(answer, list | tuple) else []
    if of_words:
        return [items[0], items[-1]] if items else ["none", "none"]
    return [len(items), items[0], items[-1]] if items else [0, 0, 0]


def _rows(answer: Answer) -> list[list[Entry]]:
    """Returns a matrix's rows. Anything else is one row."""
    match answer:
        case bool() | str():
            return [[word_of(answer)]]
        case Matrix(rows):
            return [list(row) for row in rows]
        case Tuple(items):
            return [list(items)]
        case int() | Fraction() | Decimal() | Expr():
            return [[answer]]
    nested = [_rows(item)[0] for item in answer]
    return nested if any(len(row) > 1 for row in nested) else [[row[0] for row in nested]]


def _as_tree(rows: list[list[Entry]]) -> Expr:
    trees = [[entry if isinstance(entry, Expr) else write_exact(Fraction(entry)) for entry in row] for row in rows]
    return point(trees[0]) if len(trees) == 1 else Matrix(tuple(map(tuple, trees)))


def _numbers(value: Value) -> list[list[Fraction]]:
    rows = [[value]] if not isinstance(value, Array) else [value.entries] if value.is_vector else value.rows
    return [list(map(as_fraction, row)) for row in rows]


def _choices(part: Part) -> tuple[str, ...]:
    match part.type:
        case OptionAnswer(options=options):
            return tuple(ascii_uppercase[: len(options)])
        case ListAnswer(choices=choices) if choices:
            return *choices, "none"
        case LabelAnswer(choices=choices):
            return choices
    return ()


def _gap(entries: Sequence[Entry], part: Part, decimals: int, language: str) -> Gap:
    if isinstance(word := entries[0], str):
        if word not in _choices(part):
            raise Unaskable("the answer is free text")
        return Menu(tuple(in_language(choice, language) for choice in _choices(part)), _choices(part).index(word))
    values = [number_of(entry) for entry in entries if not isinstance(entry, str)]
    return _numeric(values, places_to_show(values[0], decimals) if part.keeps_small else decimals)


def _numeric(values: Sequence[Fraction], places: int, power: int = 0) -> Gap:
    if not _is_held(values[0]):
        raise Unaskable("the answer is too large for a quiz to hold")
    return Numeric(windows(list(filter(_is_held, values)), places + power), places + power, power)


def _is_held(value: Fraction) -> bool:
    return abs(value.numerator) < _LARGEST * value.denominator
