"""wrong-cell: a total is not the sum of the cells above it."""

from fractions import Fraction

from workbook.maths.expr import Apply, Name
from workbook.maths.values import as_fraction, is_exact
from workbook.proofread.claims import Slip
from workbook.proofread.numerals import numeral
from workbook.proofread.rules.table import Verdicts, cell_slip
from workbook.proofread.tables.layout import Column, Table


def wrong_totals(table: Table, verdicts: Verdicts) -> tuple[int, list[Slip]]:
    """Returns how many totals are right, and the slip. Not every Total is a sum, so a slip needs more evidence."""
    right, exact, unexplained, wrong = 0, 0, 0, []
    for place, column in enumerate(table.columns):
        values = [as_fraction(cell.value) for cell in column.cells if cell and is_exact(cell.value)]
        total = column.total
        if not total or total.shows_working or not is_exact(total.value) or not 1 < len(values) == len(column.cells):
            continue
        if any(at == place for at, _ in verdicts.cures):
            continue
        is_worked = any(at == place for at, _ in verdicts.agreeing)
        is_formula = is_worked or any(_is_symbol(side) for side in column.sides)
        slack = _slack(column, is_rounded=verdicts.has_rounding or not is_worked, is_formula=is_formula)
        printed, stated = numeral(total.tree), as_fraction(total.value)
        if abs(sum(values) - stated) <= slack or (printed and printed.stands_for(sum(values), slack)):
            right += 1
            exact += sum(values) == stated or is_formula
        elif 0 <= min(values) <= stated <= max(values):
            # Within the range of its column, it would be an overall rate or the end of a running sum.
            unexplained += 1
        else:
            wrong.append((cell_slip(total, sum(values), "the sum"), is_worked, is_formula))
    if len(wrong) != 1:
        return right, []
    slip, is_worked, is_formula = wrong[0]
    is_sure = is_worked or exact > 1 + unexplained or (not table.is_turned and (exact > unexplained or is_formula))
    return right, [slip] if is_sure else []


def _is_symbol(side: object) -> bool:
    name = side.function if isinstance(side, Apply) else side
    return isinstance(name, Name) and len(name.text) == 1


def _slack(column: Column, *, is_rounded: bool, is_formula: bool) -> Fraction:
    """Whole numbers under a worded heading may be rounded percentages or thousands."""
    cells = [cell for cell in column.cells if cell]
    if any(cell.places for cell in cells):
        return sum((cell.half_unit for cell in cells), Fraction(0)) if is_rounded else Fraction(0)
    return Fraction(0 if is_formula else len(cells), 2)
