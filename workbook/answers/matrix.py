"""Rows of entries. A list stands for a column, and a row does not."""

from collections.abc import Sequence

from workbook.answers.grid import Grid, grid_of
from workbook.answers.vector import VectorHandler
from workbook.answers.writing import write_answer
from workbook.exercise.answer_types import Answer, MatrixAnswer


class MatrixHandler(VectorHandler[MatrixAnswer]):
    def write(self, answer: Answer) -> str:
        if isinstance(rows := write_answer(answer), list) and isinstance(rows[0], list):
            return "[" + ", ".join(f"[{', '.join(row)}]" for row in rows) + "]"
        return super().write(answer)

    @property
    def stated_matrices(self) -> Sequence[tuple[str, ...]]:
        return self.type.stated

    def fits(self, grid: Grid, key: Grid) -> bool:
        return grid.fits(key) and not (key.flat and not grid.flat and grid.shape[1] > 1)

    def in_gaps(self, answer: Answer) -> Grid:
        """Returns the entries, with a column's on one line."""
        grid = grid_of(answer)
        return Grid((tuple(grid.entries),)) if grid.shape[1] == 1 else grid
