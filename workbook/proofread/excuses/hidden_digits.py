"""Results that were worked with more digits than are printed, or with fewer, or by a computer."""

import struct
from fractions import Fraction
from math import ceil, floor

from workbook.maths.expr import CONSTANTS, Call, Expr, Number, Power, Product, Quotient, Sum, ungrouped
from workbook.maths.rounding import round_to, write_fraction
from workbook.proofread.blame.edits import swapped
from workbook.proofread.claims import Claim
from workbook.proofread.excuses.closeness import Miss, value_of
from workbook.proofread.numerals import Numeral, numeral

# A program prints at least this many figures, and a few steps spoil the last of them.
_DOUBLE_FIGURES, _DOUBLE_ERROR = 15, Fraction(1, 10**13)
_SINGLE_FIGURES, _SINGLE_ERROR = 8, Fraction(1, 10**6)
_LARGEST_SINGLE = 10**38
_FULL_FIGURES = 3
_TERMS_OF_A_TOTAL = 4
_ROUNDING_OFF_BY = Fraction(1, 20)
_TABLE_PLACES = (2, 3, 4, 5)


def hidden_digits(claim: Claim, miss: Miss) -> str:
    """Returns how digits that are not shown would account for the printed result, if they would."""
    if _is_a_float(miss):
        return "it may be a program's floating-point output"
    if _is_rounded_to_a_whole(miss):
        return "its result may be rounded"
    if miss.is_quick and miss.is_within(_ROUNDING_OFF_BY):
        if _has_rounded_operands(claim, miss):
            return "its operands may hide digits"
        if _has_rounded_steps(miss):
            return "a step in it may have been rounded"
    return ""


def has_a_rounded_part(claim: Claim) -> bool:
    """Whether a number that is new on the right, as in `1/√7 = 1/2.65`, is all that is out, by its rounding."""
    old = set(claim.left.walk())
    new = (numeral(node) for node in claim.right.walk() if isinstance(node, Number) and node not in old)
    if not (long := [found for found in new if found and found.figures >= _FULL_FIGURES]):
        return False
    left, right = (value_of(side, claim.context.ledger.scope_of(side)) for side in claim.sides)
    if left is None or right is None:
        return False
    slacks = [abs(left) * found.unit / found.size / 2 for found in long if found.is_decimal]
    if any(isinstance(node, Number) and node.places for node in old):
        # Working with decimals may be rounded or cut to a whole number on the way.
        slacks += [min(abs(left) / found.size, Fraction(1, 2)) for found in long if not found.is_decimal]
    return abs(left - right) <= max(slacks, default=0)


def _is_a_float(miss: Miss) -> bool:
    printed = miss.printed
    # Whole numbers are exact in a program, unless it pads a double's figures with zeros.
    if not printed.is_decimal:
        return printed.figures > _DOUBLE_FIGURES and printed.rough_unit > 1 and miss.is_within(_DOUBLE_ERROR)
    size = max([abs(miss.value), *(operand.size for operand in miss.operands)]) or 1
    if miss.gap <= _DOUBLE_ERROR * size and (printed.figures >= _DOUBLE_FIGURES or not miss.value):
        return True
    if printed.figures < _SINGLE_FIGURES or printed.size > _LARGEST_SINGLE or miss.gap > _SINGLE_ERROR * size:
        return False
    single = Fraction(struct.unpack("f", struct.pack("f", printed.value))[0])
    # A calculator's own last figure may be out by one.
    return miss.gap < 2 * printed.unit or abs(single - printed.value) <= printed.unit / 2


def _is_rounded_to_a_whole(miss: Miss) -> bool:
    """Whether a value is given to its significant figures, or a quotient or logarithm is cut to a count."""
    printed, value = miss.printed, miss.value
    if printed.is_decimal or abs(value) < 1:
        return False
    nodes = miss.worked.walk()
    is_whole = value.denominator == 1
    if not is_whole and any(isinstance(x, Quotient) or (isinstance(x, Call) and x.function == "log") for x in nodes):
        is_counted = not any(operand.is_decimal for operand in miss.operands) or abs(value) >= 10
        if is_counted and printed.value in (floor(value), ceil(value)):
            return True
    # An exact result that is one digit out is a slip, and so is one with a single figure left.
    is_typed = is_whole and (miss.mistyped_place() is not None or printed.size < 10 * printed.rough_unit)
    return not is_typed and miss.gap <= printed.rough_unit / 2


def _has_rounded_operands(claim: Claim, miss: Miss) -> bool:
    """Whether half a unit in each operand that looks rounded could move the value as far as the result."""
    decimals = [operand for operand in miss.operands if operand.places > 0]
    place = miss.mistyped_place()
    if (miss.value / miss.printed.unit).denominator == 1 and place is not None:
        # Exact arithmetic with one digit wrong is a slip, unless it totals a column of figures that are not prices.
        has_units = any(side.units for side in claim.context.statement.sides)
        is_total = isinstance(miss.worked, Sum) and len(decimals) >= _TERMS_OF_A_TOTAL and not (has_units or place)
        decimals = decimals if is_total else []
    elif place:
        decimals = []
    # The rate in 1.045¹⁰ is given, and a result that follows from it is very sensitive.
    powers = (node for node in miss.worked.walk() if isinstance(node, Power) and node.exponent != Number("2"))
    rates = [ungrouped(power.base) for power in powers]
    slack = Fraction(0)
    for operand in miss.operands:
        if _looks_recurring(operand) or (operand in decimals and operand.tree not in rates and _looks_rounded(operand)):
            moved = swapped(miss.worked, operand.tree, write_fraction(operand.value + operand.unit / 2))
            slack += abs((value_of(moved, miss.scope) or miss.value) - miss.value)
    return bool(slack) and miss.gap <= slack + miss.printed.is_decimal * miss.printed.unit / 2


def _looks_rounded(operand: Numeral) -> bool:
    """Numbers that are chosen, such as 0.1, 2.5 and 0.75, are short or end in 0 or 5."""
    return operand.figures > _FULL_FIGURES or (operand.figures > 1 and operand.value / operand.unit % 5 != 0)


def _looks_recurring(operand: Numeral) -> bool:
    """Whether it is a number of thirds or sixths, rounded, as 0.67, 15.17 and 33.3 are."""
    sixths = Fraction(round(operand.value * 6), 6)
    is_telling = operand.places > 1 or (operand.places == 1 and operand.figures >= _FULL_FIGURES)
    return is_telling and sixths != operand.value == round_to(sixths, operand.places) and sixths.denominator % 3 == 0


def _has_rounded_steps(miss: Miss) -> bool:
    """Whether it is what comes of taking constants or functions from a table, or of rounding at each step."""

    def rounded(tree: Expr, kinds: tuple[type, ...], places: int) -> Expr:
        is_rounded = tree is not miss.worked and (isinstance(tree, kinds) if kinds else tree in CONSTANTS)
        tree = tree.map(lambda child: rounded(child, kinds, places))
        value = value_of(tree, miss.scope) if is_rounded else None
        return tree if value is None or abs(value) * 10**places < 10 else write_fraction(round_to(value, places))

    printed = miss.printed
    for kinds in ((), (Call, Power), (Call, Power, Quotient), (Call, Power, Quotient, Product)):
        for places in _TABLE_PLACES:
            value = value_of(rounded(miss.worked, kinds, places), miss.scope)
            if value is not None and abs(value - printed.value) <= printed.is_decimal * printed.unit / 2:
                return True
    return False
