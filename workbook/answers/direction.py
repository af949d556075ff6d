"""A vector of which any multiple but 0 is right. A quiz asks for the one whose first entry other than 0 is 1."""

from collections.abc import Iterable, Sequence
from fractions import Fraction

from workbook.answers.grid import Grid, grid_of, numbers_of, places_of
from workbook.answers.handler import Asked, Reading, Unreadable
from workbook.answers.quiz.gaps import Gaps, InQuiz
from workbook.answers.vector import VectorHandler
from workbook.exercise.answer_types import Answer, DirectionAnswer
from workbook.exercise.steps import phrase
from workbook.frozen import replace
from workbook.maths.spans import gap_to_span

# Entries that were rounded to fewer places than the first cannot tell directions apart, and are held to the second.
_FEWEST_PLACES, _EXACT_PLACES = 2, 4
_ROOT_ERROR = Fraction(1, 10**40)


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
        return any(
            self._is_in_space(grid, asked)
            if self.type.space and not gap_to_span(numbers_of(one), self.type.space)
            else _parallel(numbers_of(grid), numbers_of(one), _tolerance(grid, asked))
            for one in answers
            if grid.fits(one)
        )

    def repeats(self, grid: Grid, earlier: Iterable[Grid], asked: Asked) -> bool:
        if not self._is_in_space(grid, asked):
            return False
        taken = [one for one in earlier if self._is_in_space(one, asked)]
        # Once the earlier vectors span the space, there is no other to give.
        if len(taken) >= len(self.type.space):
            return False
        blur = max(_blur(one, asked) for one in (grid, *taken))
        return gap_to_span(numbers_of(grid), map(numbers_of, taken)) <= blur

    def _is_in_space(self, grid: Grid, asked: Asked) -> bool:
        return bool(self.type.space) and gap_to_span(numbers_of(grid), self.type.space) <= _blur(grid, asked)

    def in_gaps(self, answer: Answer) -> Grid:
        entries = numbers_of(grid_of(answer))
        first = next(filter(None, entries), 1)
        return grid_of([entry / first for entry in entries])

    def gaps(self, answers: Sequence[Answer], quiz: InQuiz) -> Gaps:
        return replace(super().gaps(answers, quiz), hint=phrase("eigen.scaled"))


def _tolerance(grid: Grid, asked: Asked) -> Fraction:
    is_rounded = asked.places >= _FEWEST_PLACES and any(map(places_of, grid.entries))
    return Fraction(2, 10 ** (asked.places if is_rounded else max(asked.places, _EXACT_PLACES)))


def _blur(grid: Grid, asked: Asked) -> Fraction:
    """A space has whole vectors, so only decimals, and the digits of a root, may miss it."""
    return _tolerance(grid, asked) if any(map(places_of, grid.entries)) else _ROOT_ERROR


def _parallel(given: Sequence[Fraction], wanted: Sequence[Fraction], tolerance: Fraction) -> bool:
    """Scales both by the place of the largest entry, so that a tiny vector is not near to every other."""
    size, scale = max(zip(wanted, given, strict=True), key=lambda pair: abs(pair[0]))
    return bool(size and scale) and all(
        abs(a / scale - b / size) <= tolerance for a, b in zip(given, wanted, strict=True)
    )
