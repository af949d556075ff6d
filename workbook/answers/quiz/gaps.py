"""Gaps that each take one number or one word."""

from collections.abc import Iterable, Sequence
from fractions import Fraction

from workbook.answers.grid import Grid, numbers_of
from workbook.answers.quiz.points import AtPoint, Unaskable, at_a_point
from workbook.exercise.steps import Part, Phrase, Solution, listing, phrase
from workbook.exercise.tolerance import places_held, window, windows
from workbook.frozen import Frozen, replace
from workbook.maths.compute import compute
from workbook.maths.expr import Expr, Matrix, point
from workbook.maths.failures import Undecidable
from workbook.maths.rounding import places_to_show, write_exact
from workbook.maths.values import Array, Value, as_fraction
from workbook.render.answer_words import in_language
from workbook.render.quiz.view import Gap, Menu, Mistake, Numeric

# A quiz holds its numbers as floats.
_LARGEST = 10**300


class InQuiz(Frozen):
    """A part to be asked, and what the quiz knows of it. If it `is_strict`, exact answers are held as in `grade`."""

    part: Part
    solution: Solution
    decimals: int
    language: str
    is_strict: bool = False


class Gaps(Frozen):
    """`hint` says what to type where the sheet would take something else. `places` are those that are typed."""

    rows: tuple[tuple[Gap, ...], ...]
    places: int
    hint: Phrase | None = None
    at: AtPoint | None = None

    @property
    def numeric(self) -> list[Numeric]:
        return [gap for row in self.rows for gap in row if isinstance(gap, Numeric)]

    def with_mistakes(self, mistaken: Iterable[tuple[str, Grid]]) -> tuple[tuple[Gap, ...], ...]:
        """Returns the rows. `mistaken` has the feedback for each wrong answer, and that answer."""
        typed = [(feedback, numbers) for feedback, grid in mistaken if (numbers := self._typed(grid))]
        return tuple(
            tuple(
                _with_values(gap, [(feedback, numbers[row][column]) for feedback, numbers in typed])
                for column, gap in enumerate(line)
            )
            for row, line in enumerate(self.rows)
        )

    def _typed(self, grid: Grid) -> list[list[Fraction]] | None:
        """Returns what a student with this answer would type in each gap, or None if it does not fit them."""
        if grid.is_words:
            return None
        try:
            typed = _numbers(compute(_as_tree(grid), self.at.scope.meanings)) if self.at else _values(grid)
        except Undecidable:
            return None
        fits = list(map(len, typed)) == list(map(len, self.rows))
        return typed if fits and all(_is_held(value) for row in typed for value in row) else None


def menus(words: Grid, choices: Sequence[str], quiz: InQuiz, hint: Phrase | None = None) -> Gaps:
    options = tuple(in_language(choice, quiz.language) for choice in choices)
    return Gaps((tuple(Menu(options, choices.index(str(word))) for word in words.entries),), quiz.decimals, hint)


def numeric_gaps(grids: Sequence[Grid], quiz: InQuiz) -> Gaps:
    """Returns a gap for each entry of `grids`, which differ by rounding mode. A formula is asked at a point."""
    if grids[0].trees and (at := at_a_point(_as_tree(grids[0]), quiz.part, quiz.solution, quiz.decimals)):
        key = "quiz.at-radians" if at.has_angles else "quiz.at"
        hint = phrase(key, point=listing(at.settings), count=at.places) if at.settings else None
        powers = iter(at.powers)
        rows = tuple(tuple(_numeric([value], at.places, next(powers)) for value in row) for row in _numbers(at.value))
        return Gaps(rows, at.places, hint, at)

    def gap(*values: Fraction) -> Gap:
        places = places_to_show(values[0], quiz.decimals) if quiz.part.keeps_small else quiz.decimals
        return replace(_numeric(values, places_held(values, places) if quiz.is_strict else places), places=places)

    modes = [_values(grid) for grid in grids if grid.shape == grids[0].shape]
    return Gaps(tuple(tuple(map(gap, *twins)) for twins in zip(*modes, strict=True)), quiz.decimals)


def _as_tree(grid: Grid) -> Expr:
    rows = [[entry if isinstance(entry, Expr) else write_exact(Fraction(entry)) for entry in row] for row in grid.rows]
    return point(rows[0]) if len(rows) == 1 else Matrix(tuple(map(tuple, rows)))


def _values(grid: Grid) -> list[list[Fraction]]:
    return [numbers_of(Grid((row,))) for row in grid.rows]


def _numbers(value: Value) -> list[list[Fraction]]:
    rows = [[value]] if not isinstance(value, Array) else [value.entries] if value.is_vector else value.rows
    return [list(map(as_fraction, row)) for row in rows]


def _with_values(gap: Gap, values: Iterable[tuple[str, Fraction]]) -> Gap:
    """Leaves out a value that could be taken for the right one, or for a mistake that is already there."""
    if not isinstance(gap, Numeric):
        return gap
    taken, mistakes = list(gap.right), []
    for feedback, value in values:
        wrong = window(value, gap.places)
        if not any(other.admits(wrong.centre, wrong.tolerance) for other in taken):
            taken.append(wrong)
            mistakes.append(Mistake(wrong, feedback))
    return replace(gap, mistakes=tuple(mistakes))


def _numeric(values: Sequence[Fraction], places: int, power: int = 0) -> Numeric:
    if not _is_held(values[0]):
        raise Unaskable("the answer is too large for a quiz to hold")
    return Numeric(windows(list(filter(_is_held, values)), places + power), places + power, power)


def _is_held(value: Fraction) -> bool:
    return abs(value.numerator) < _LARGEST * value.denominator
