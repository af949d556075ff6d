"""A vector of which any multiple but 0 is right. A quiz asks for the one whose first entry other than 0 is 1."""

from collections.abc import Sequence
from fractions import Fraction

from workbook.answers.grid import Grid, grid_of, numbers_of, places_of
from workbook.answers.handler import Asked, Reading, Unreadable
from workbook.answers.quiz.gaps import Gaps, InQuiz
from workbook.answers.vector import VectorHandler
from workbook.exercise.answer_types import Answer, DirectionAnswer
from workbook.exercise.steps import phrase
from workbook.frozen import replace

# Entries that were rounded to fewer places than the first cannot tell directions apart, and are held to the second.
_FEWEST_PLACES, _EXACT_PLACES = 2, 4


class DirectionHandler(VectorHandler[DirectionAnswer]):
    def worked_out(self, reading: Reading, asked: Asked) -> Grid | None:
        grid = super().worked_out(reading, asked)
        # A whole family, such as (2t, t) or k(2, 1), may well be right.
        if grid.is_formula if grid else len(reading.grid.entries) == 1:
            raise Unreadable
        return grid

    def agrees(self, grid: Grid, answers: Sequence[Grid], asked: Asked, slack: Sequence[Fraction] = ()) -> bool:
        if grid.is_words or grid.is_formula:
            return False
        is_rounded = asked.places >= _FEWEST_PLACES and any(map(places_of, grid.entries))
        tolerance = Fraction(2, 10 ** (asked.places if is_rounded else max(asked.places, _EXACT_PLACES)))
        return any(_parallel(numbers_of(grid), numbers_of(one), tolerance) for one in answers if grid.fits(one))

    def in_gaps(self, answer: Answer) -> Grid:
        entries = numbers_of(grid_of(answer))
        first = next(filter(None, entries), 1)
        return grid_of([entry / first for entry in entries])

    def gaps(self, answers: Sequence[Answer], quiz: InQuiz) -> Gaps:
        return replace(super().gaps(answers, quiz), hint=phrase("eigen.scaled"))


def _parallel(given: Sequence[Fraction], wanted: Sequence[Fraction], tolerance: Fraction) -> bool:
    """Scales both by the place of the largest entry, so that a tiny vector is not near to every other."""
    size, scale = max(zip(wanted, given, strict=True), key=lambda pair: abs(pair[0]))
    return bool(size and scale) and all(
        abs(a / scale - b / size) <= tolerance for a, b in zip(given, wanted, strict=True)
    )
