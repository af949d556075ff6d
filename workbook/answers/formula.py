"""One formula, in any equivalent form. A quiz asks for its value at a point."""

from workbook.answers.grid import Grid
from workbook.answers.number import NumberHandler, T
from workbook.maths.notation.formula import read_formula


class FormulaHandler(NumberHandler[T]):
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
