"""wrong-cell: a cell is not what its heading or a recurrence makes it, or a total is not the sum of its column."""

from collections import Counter
from dataclasses import dataclass, field
from fractions import Fraction
from functools import partial

from workbook.frozen import Frozen
from workbook.maths.expr import Apply, Expr, Name, Number
from workbook.maths.failures import Undecidable
from workbook.maths.notation.calculator import to_calculator
from workbook.maths.notation.plain import to_plain
from workbook.maths.rounding import write_each, write_rounded
from workbook.maths.values import Array, Value, as_fraction, is_exact
from workbook.proofread.claims import Slip
from workbook.proofread.names.ledger import Entry, Ledger, readings
from workbook.proofread.numerals import entries_written, is_result, numeral, written_like
from workbook.proofread.precision import Comparison, Precision
from workbook.proofread.tables.derived import Derived, derived
from workbook.proofread.tables.layout import Cell, Column, Table
from workbook.proofread.tables.links import Links, Place, Working

_SURELY_GIVEN_PLACES = 1
_MAY_BE_CUT_PLACES = 3
_ROUNDED_COEFFICIENT = Fraction(1, 200)


@dataclass(slots=True)
class Verdicts:
    """`slips` are by cell. The `doubted` columns mostly disagree with their formulas, and so were misread."""

    slips: dict[Place, Slip] = field(default_factory=dict)
    cures: dict[Place, Value] = field(default_factory=dict)
    agreeing: set[Place] = field(default_factory=set)
    doubted: set[int] = field(default_factory=set)
    has_rounding: bool = False


def wrong_cells(links: Links, means: dict[Name, Entry]) -> Verdicts:
    """Recomputes the cells. A 0.4 is exact in a table whose work is all exact, and otherwise may be rounded."""
    workings = {
        (column, row): found
        for column in range(len(links.table.columns))
        for row, found in enumerate(links.workings(column))
        if found
    }
    strict = _Recount(links.table, links.ledger, workings, means, is_strict=True).verdicts()
    is_clear = not strict.cures or (len(strict.slips) == 1 and not strict.has_rounding and not strict.doubted)
    verdicts = strict if is_clear else _Recount(links.table, links.ledger, workings, means, is_strict=False).verdicts()
    for place in sorted({*range(len(links.table.columns))} - {column for column, _ in workings}):
        if found := derived(links.table, place):
            _add_derived(verdicts, links.table.columns[place], place, found)
    return verdicts


def _add_derived(verdicts: Verdicts, column: Column, place: int, found: Derived) -> None:
    for row, (cell, value) in enumerate(zip(column.cells, found.values, strict=True)):
        if not cell or cell.shows_working:
            continue
        if row not in found.wrong:
            verdicts.agreeing.add((place, row))
            verdicts.has_rounding |= value != cell.value
            continue
        verdicts.cures[place, row] = value
        if all(row != other for _, other in verdicts.slips):
            is_whole = column.is_percent and not any(each and each.places for each in column.cells)
            verdicts.slips[place, row] = _cell_slip(cell, round(value) if is_whole else value, found.description)


def _cell_slip(cell: Cell, value: Value, formula: str) -> Slip:
    models = iter(entries_written(cell.tree))
    expected = write_each(value, lambda entry: written_like(entry, next(models, cell.tree)))
    message = f"{' '.join(formula.split())} is {to_plain(expected)} here, not {to_plain(cell.tree)}"
    tree = found.tree if (found := numeral(cell.tree)) else cell.tree
    return Slip("wrong-cell", tree.span, to_calculator(expected), message)


def _is_long(meaning: object) -> bool:
    """Whether a number has two or more decimal places, and is no round one such as 0.25 or 0.05."""
    return isinstance(meaning, Fraction) and 20 % meaning.denominator != 0


def _as_fitted(entry: Entry) -> Entry:
    return entry._replace(slack=entry.slack or _ROUNDED_COEFFICIENT) if _is_long(entry.meaning) else entry


class _Recount(Frozen):
    table: Table
    ledger: Ledger
    workings: dict[Place, list[Working]]
    means: dict[Name, Entry]
    is_strict: bool

    def verdicts(self) -> Verdicts:
        found = Verdicts()
        failing: dict[Place, tuple[Working, Comparison]] = {}
        for place in sorted(self.workings, key=lambda place: place[::-1]):
            if tried := self._tried(place, {}):
                if tried[1].mismatches:
                    failing[place], found.cures[place] = tried, tried[1].left
                else:
                    found.agreeing.add(place)
                    found.has_rounding |= not tried[1].exact
        # A cell that draws on a wrong one is never a second finding, and it bears the cure out if it agrees with it.
        later = {
            place
            for place in failing
            if any(operand in failing for working in self.workings[place] for operand in working.operands.values())
        }
        # The second round is for a column that draws on one to its right.
        for place in [place for place in failing if place in later] * 2:
            if place in found.cures and (tried := self._tried(place, found.cures)):
                found.cures[place] = tried[1].left
                if not tried[1].mismatches:
                    found.agreeing.add(place)
                    del found.cures[place]
        right, wrong = (Counter(column for column, _ in places) for places in (found.agreeing, found.cures))
        for column, count in wrong.items():
            is_borne_out = count == right[column] == 1 and len(found.agreeing) > 2
            if right[column] > 1 and (
                pair := self._swapped([place for place in found.cures if place[0] == column], found)
            ):
                later.add(pair[1])
            elif count * 2 > right[column] and not is_borne_out:
                found.doubted.add(column)
        for place, (working, comparison) in failing.items():
            cell = self._cell(place)
            # When a given is misprinted, every cell of its row that uses it fails.
            is_repeat = any(row == place[1] for _, row in found.slips)
            if cell and not (place in later or place[0] in found.doubted or cell.shows_working or is_repeat):
                found.slips[place] = _cell_slip(cell, comparison.left, working.written)
        return found

    def _swapped(self, places: list[Place], found: Verdicts) -> list[Place]:
        """Returns the places, if they are two and each has the other's value."""
        cures = dict(zip(places, (found.cures[place] for place in reversed(places)), strict=True))
        printed = {place: numeral(cell.tree) for place in places if (cell := self._cell(place))}
        fit = (each and not isinstance(cures[at], Array) and each.stands_for(cures[at]) for at, each in printed.items())
        return places if len(places) == 2 and all(fit) else []

    def _cell(self, place: Place) -> Cell | None:
        return self.table.columns[place[0]].cells[place[1]]

    def _tried(self, place: Place, cures: dict[Place, Value]) -> tuple[Working, Comparison] | None:
        """Returns a working that agrees with the cell, or else the first that has a value."""
        cell, failure = self._cell(place), None
        if cell is None:
            return None
        for working in self.workings[place]:
            entries = self.ledger.reached_by([working.tree])
            is_fitted = self._is_fitted(place, working, entries)
            if is_fitted:
                entries = {name: _as_fitted(entry) for name, entry in entries.items()}
            entries |= {name: entry for name, entry in self.means.items() if working.tree.depends_on(name)}
            entries |= {name: self._operand(operand, cures) for name, operand in working.operands.items()}
            for scope in readings(entries):
                try:
                    precision = Precision(scope, entries, self.ledger, False, partial(bool, is_fitted))
                    comparison = precision.compare(working.tree, cell.tree)
                    if comparison.mismatches and (rounded := self._as_rounded(place, cell, comparison.left)):
                        comparison = precision._replace(rough=True).compare(working.tree, rounded)
                except Undecidable:
                    continue
                if not comparison.mismatches:
                    return working, comparison
                failure = failure or (working, comparison)
        return failure

    def _is_fitted(self, place: Place, working: Working, entries: dict[Name, Entry]) -> bool:
        """Whether the formula is like ŷ = 0.67x + 1.33, whose cells may come from unrounded coefficients."""
        numbers = [node.value for node in working.tree.walk() if isinstance(node, Number)]
        long = sum(map(_is_long, [*numbers, *(entry.meaning for entry in entries.values())]))
        is_prediction = any(name.accent == "hat" for name in self.table.columns[place[0]].sides[0].names())
        return long > (not is_prediction)

    def _operand(self, place: Place, cures: dict[Place, Value]) -> Entry:
        cell = self._cell(place)
        assert cell
        is_given = self.is_strict or (place[0] == 0 and place not in self.workings)
        is_exact = (is_given and cell.places <= _SURELY_GIVEN_PLACES) or not cell.places
        slack = Fraction(0) if is_exact else self.table.columns[place[0]].rounding_of(cell)
        slack *= 1 + (cell.places >= _MAY_BE_CUT_PLACES)
        return Entry(cures.get(place, cell.value), 0, slack=slack)

    def _as_rounded(self, place: Place, cell: Cell, value: Value) -> Expr | None:
        """Returns the cell as the rounded number that it may be: 1 among four-place decimals, or 22,000 for e¹⁰."""
        printed = numeral(cell.tree)
        if printed is None or printed.is_decimal or isinstance(value, Array):
            return None
        places = min(
            (other.places for other in self.table.columns[place[0]].cells if other and other.places), default=0
        )
        is_whole = as_fraction(value).denominator == 1
        if printed.size >= (10_000 if is_whole else 100) or not (places or is_whole):
            return cell.tree
        if not places or not is_result(cell.tree):
            return None
        padded = write_rounded(printed.size, places)
        return -padded if printed.value < 0 else padded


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
        elif 0 <= min(values) <= stated <= max(values) or (column.is_percent and (stated == 100 or not is_worked)):
            # Within the range of its column, it would be an overall rate or the end of a running sum.
            # Percentages may overlap or compound.
            unexplained += 1
        else:
            wrong.append((_cell_slip(total, sum(values), "the sum"), is_worked, is_formula))
    if len(wrong) != 1:
        return right, []
    slip, is_worked, is_formula = wrong[0]
    is_sure = is_worked or exact > 1 + unexplained or (not table.is_turned and (exact > unexplained or is_formula))
    return right, [slip] if is_sure else []


def _is_symbol(side: object) -> bool:
    name = side.function if isinstance(side, Apply) else side
    return isinstance(name, Name) and len(name.text) == 1


def _slack(column: Column, *, is_rounded: bool, is_formula: bool) -> Fraction:
    """Returns how far a total may be off. Whole numbers under a worded heading may have been rounded."""
    cells = [cell for cell in column.cells if cell]
    if any(cell.places for cell in cells):
        return sum((cell.half_unit for cell in cells), Fraction(0)) if is_rounded else Fraction(0)
    return Fraction(0 if is_formula and not column.is_percent else len(cells), 2)
