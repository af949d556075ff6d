"""A document's own conventions. One line that leaves off a percent sign has a slip, but several show a habit."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from fractions import Fraction

from workbook.maths.expr import Call, Expr, Number, as_expr
from workbook.proofread.claims import Doubt, Tally
from workbook.proofread.excuses.closeness import value_of
from workbook.proofread.excuses.conventions import everywhere, in_base, with_argument
from workbook.proofread.numerals import Numeral, numeral
from workbook.proofread.readers.reading import Reading, Region
from workbook.proofread.statements import statements_of

# How many different lines show a habit. Two that fit one modulus or base hardly do so by chance.
_LINES, _TELLING_LINES = 3, 2
_LARGEST_MODULUS = 60


def excuse_habits(readings: Sequence[Reading], tallies: Sequence[Tally]) -> None:
    """Moves the slips that share a convention to what was not decided. Each reading is one tally's passage."""
    if sum(len(tally.slips) for tally in tallies) < _TELLING_LINES:
        return
    lines: dict[tuple[str, int], list[tuple[Expr, Tally, int]]] = defaultdict(list)
    for reading, tally in zip(readings, tallies, strict=True):
        for index, (slip, opens) in enumerate(tally.slips):
            for worked, printed in _calculation_at(reading, opens, slip.span[1]):
                for habit in _habits(worked, printed):
                    lines[habit].append((worked, tally, index))
    reasons = {
        (id(tally), index): f"the document seems to {habit}"
        for (habit, least), found in lines.items()
        if len({worked for worked, _, _ in found}) >= least
        for _, tally, index in found
    }
    for tally in tallies:
        slips, tally.slips = tally.slips, []
        for index, (slip, opens) in enumerate(slips):
            if reason := reasons.get((id(tally), index)):
                tally.doubts.append(Doubt(slip.span, (min(opens, slip.span[0]), slip.span[1]), reason))
            else:
                tally.slips.append((slip, opens))


def _calculation_at(reading: Reading, opens: int, end: int) -> Iterator[tuple[Expr, Numeral]]:
    """Yields the calculation and the result that a slip is in. Only the few lines with slips are read again."""
    inside = (region for region in reading.regions if region.start <= opens < region.closes)
    for statement in statements_of(reading.text, [next(inside, Region(opens, opens, end, end, display=False))]):
        for left, sign, right in zip(statement.sides, statement.relations, statement.sides[1:], strict=False):
            is_here = sign.text == "=" and left.tree and right.tree and left.span[0] < end <= right.span[1]
            if is_here and left.tree and right.tree and (printed := numeral(right.tree)):
                yield left.tree, printed


def _habits(worked: Expr, printed: Numeral) -> Iterator[tuple[str, int]]:
    """Yields each convention that would make a line right, with the number of lines that it takes to show it."""
    if (value := value_of(worked)) is None:
        return

    def gives(other: Fraction | None) -> bool:
        return other is not None and abs(other - printed.value) <= printed.unit / 2

    if 0 < value <= 1 and gives(100 * value):
        yield "leave off percent signs", _LINES
    if not printed.is_decimal and abs(value - printed.value) < 1:
        yield "round its results to whole numbers", _LINES
    if any(isinstance(node, Call) and node.function == "ln" for node in worked.walk()):
        bases = (base for base in (2, 10) if gives(value_of(_with_ln_in(worked, base))))
        yield from ((f"write ln for base {base}", _LINES) for base in bases)
    numbers = [node for node in (*worked.walk(), printed.tree) if isinstance(node, Number)]
    if value.denominator == 1 and all(number.digits.isdigit() for number in numbers):
        moduli = range(int(max(number.value for number in numbers)) + 1, _LARGEST_MODULUS + 1) if numbers else ()
        # A digit that is lost from the front would fit modulo 10.
        fitting = (modulus for modulus in moduli if (value - printed.value) % modulus == 0 and modulus != 10)
        yield from ((f"work modulo {modulus}", _TELLING_LINES) for modulus in fitting)
        is_binary = all(set(number.digits) <= {"0", "1"} for number in numbers)
        if is_binary and value_of(everywhere(worked - printed.tree, in_base(2))) == 0:
            yield "work in binary", _TELLING_LINES


def _with_ln_in(tree: Expr, base: int) -> Expr:
    return everywhere(tree, with_argument(as_expr(base), "log", ("ln",)))
