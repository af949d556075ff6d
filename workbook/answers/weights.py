"""A linear model's weights, which may be typed as its equation."""

from workbook.answers.grid import Grid
from workbook.answers.handler import Asked, Reading
from workbook.answers.vector import VectorHandler
from workbook.exercise.answer_types import WeightsAnswer
from workbook.maths.expr import Number


class WeightsHandler(VectorHandler[WeightsAnswer]):
    def read_text(self, text: str, asked: Asked) -> Reading:
        from workbook.answers.reading.models import read_model

        weights = read_model(text, self.type, len(asked.key.entries))
        return Reading(weights) if weights else super().read_text(text, asked)

    def completed(self, grid: Grid, key: Grid) -> Grid:
        """Puts an intercept of 0 before weights that are one too few, as they are if it is forgotten."""
        is_one_short = 1 in grid.shape and len(grid.entries) == len(key.entries) - 1 and not grid.is_words
        return Grid(((Number("0"), *grid.entries),)) if self.type.intercept and is_one_short else grid
