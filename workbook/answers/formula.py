"""One formula, in any equivalent form. A quiz asks for its value at a point."""

from workbook.answers.grid import Grid
from workbook.answers.handler import Asked, Reading
from workbook.answers.number import NumberHandler, T
from workbook.exercise.answer_types import FormulaAnswer
from workbook.maths.notation.formula import read_formula


class FormulaHandler(NumberHandler[T]):
    def worked_out(self, reading: Reading, asked: Asked) -> Grid | None:
        from workbook.answers.marking.unworked import has_brackets

        if isinstance(self.type, FormulaAnswer) and self.type.expanded and has_brackets(reading.grid, asked.key):
            return None
        return super().worked_out(reading, asked)

    def turns_on_domain(self, grid: Grid, key: Grid, *, is_right: bool) -> bool:
        if not (self.type.function and key.is_formula and grid.fits(key) and len(grid.trees) == len(key.trees)):
            return False
        from workbook.answers.marking.formulas import differs_only_outside, has_edges, lacks_values

        if not any(map(has_edges, (*grid.trees, *key.trees))):
            return False
        function, pairs = read_formula(self.type.function), zip(grid.trees, key.trees, strict=True)
        if is_right:
            return any(lacks_values(given, answer, function) for given, answer in pairs)
        return all(differs_only_outside(given, answer, function) for given, answer in pairs)
