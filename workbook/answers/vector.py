"""Numbers or formulas in order. Entries that are named may come in any order."""

from collections.abc import Sequence
from fractions import Fraction

from workbook.answers.formula import FormulaHandler
from workbook.answers.grid import Grid
from workbook.answers.handler import Asked, Reading
from workbook.answers.number import T
from workbook.answers.writing import write_answer
from workbook.exercise.answer_types import Answer


class VectorHandler(FormulaHandler[T]):
    def write(self, answer: Answer) -> str:
        if not isinstance(entries := write_answer(answer), list):
            return str(entries)
        return str(entries[0]) if len(entries) == 1 else f"({', '.join(entries)})"

    def read_text(self, text: str, asked: Asked) -> Reading:
        from workbook.answers.reading.named_entries import read_entries

        is_lone = len(asked.key.entries) == 1
        return super().read_text(text, asked) if is_lone else read_entries(text, asked, self.type.variables)

    def share(self, grid: Grid, answers: Sequence[Grid], asked: Asked, slack: Sequence[Fraction] = ()) -> Fraction:
        from workbook.answers.marking.agreement import share_of_entries

        return share_of_entries(grid, answers, asked, slack)
