"""Writes values for answers.json, in strict calculator syntax."""

from decimal import Decimal
from fractions import Fraction

from workbook.exercise.answer_types import Answer
from workbook.maths.compute import compute
from workbook.maths.expr import Expr, variables_of
from workbook.maths.notation.calculator import to_calculator
from workbook.maths.rounding import significant, write_exact
from workbook.maths.values import Array

_LONGEST_EXACT = 200
_DIGITS = 20
# Past this a number is surely too long, and `str` might refuse it.
_MOST_BITS = 4 * _LONGEST_EXACT


def write_answer(answer: Answer) -> object:
    """Returns an answer with its shape kept and each value as a string."""
    match answer:
        case bool() | str():
            return answer
        case int() | Fraction():
            return write_number(answer)
        case Decimal():
            return _write_decimal(answer)
        case Expr():
            return _write_tree(answer)
    return [write_answer(item) for item in answer]


def write_number(value: int | Fraction) -> str:
    if max(value.numerator.bit_length(), value.denominator.bit_length()) <= _MOST_BITS:
        text = to_calculator(write_exact(value))
        if len(text) <= _LONGEST_EXACT:
            return text
    return _write_decimal(significant(value, _DIGITS))


def _write_tree(tree: Expr) -> str:
    text = to_calculator(tree)
    if len(text) <= _LONGEST_EXACT or variables_of(tree) or isinstance(value := compute(tree), Array):
        return text
    return _write_decimal(significant(value, _DIGITS))


def _write_decimal(value: Decimal) -> str:
    if not value:
        return "0"
    size = value.adjusted()
    return f"{value:.{_DIGITS - 1 - size}f}" if -7 < size < _DIGITS - 1 else f"{value:.{_DIGITS - 1}e}"
