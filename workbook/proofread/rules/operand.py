"""wrong-operand: the result is right, and a number that went into it is not the one that the text had."""

from collections.abc import Iterable
from contextlib import suppress
from fractions import Fraction

from workbook.maths.expr import Expr, Group, Name
from workbook.maths.failures import Undecidable
from workbook.maths.judge.evaluator import Evaluator, evaluate
from workbook.maths.notation.calculator import to_calculator
from workbook.maths.notation.plain import to_plain
from workbook.maths.rounding import write_exact, write_fraction
from workbook.maths.values import Exact, as_fraction, is_exact
from workbook.proofread.back_solve import BackSolver
from workbook.proofread.causes import likely_cause
from workbook.proofread.claims import Claim, Slip
from workbook.proofread.numerals import Numeral, is_result, numeral, written_like
from workbook.proofread.precision import Precision
from workbook.proofread.repairs import swapped

# With fewer figures than this, some recent number would fit by chance.
_TELLING_FIGURES = 3
_MOST_OPERANDS = 24


def wrong_operand(claim: Claim, precision: Precision, blamed: Expr, other: Expr) -> Slip | None:
    if not is_result(blamed):
        return _misquoted_name(claim, precision, blamed, other)
    result = numeral(blamed)
    if not result or result.figures < _TELLING_FIGURES:
        return None
    recent = [
        value for value in reversed(claim.context.ledger.results) if value.denominator > 1 or not -100 < value < 100
    ]
    # A 0 is seldom stale, and any number may be added in its place.
    if not (found := _replacement(precision, other, blamed, dict.fromkeys(recent))) or not found[0].value:
        return None
    operand, value = found
    right = write_exact(value)
    message = (
        f"the result {to_plain(blamed)} is right, but the operand {to_plain(operand.tree)} should be "
        f"{to_plain(right)}, as worked out before"
    )
    cause = likely_cause(to_calculator(operand.tree), to_calculator(right), claim.context.ledger.results)
    return Slip("wrong-operand", operand.tree.span, to_calculator(right), message, cause or "a stale operand")


def _misquoted_name(claim: Claim, precision: Precision, numbers: Expr, formula: Expr) -> Slip | None:
    """Finds the number that was put in for a name and is not its value."""
    values: dict[Exact, Name] = {}
    for name in formula.names():
        with suppress(Undecidable):
            if name in precision.entries and isinstance(value := evaluate(name, precision.scope), int | Fraction):
                values[value] = name
    if not (found := _replacement(precision, numbers, formula, values)):
        return None
    operand, value = found
    name, right = values[value], write_exact(value)
    if len(to_calculator(right)) > 12:
        right = written_like(value, operand.tree)
    stale = is_exact(earlier := precision.entries[name].earlier) and operand.stands_for(earlier)
    cause = likely_cause(to_calculator(operand.tree), to_calculator(right), claim.context.ledger.results)
    message = f"{to_plain(name)} is {to_plain(right)} here, not {to_plain(operand.tree)}"
    cause = f"a stale operand: that is an earlier value of {to_plain(name)}" if stale else cause
    return Slip("wrong-operand", operand.tree.span, to_calculator(right), message, cause)


def _replacement(precision: Precision, side: Expr, goal: Expr, values: Iterable[Exact]) -> tuple[Numeral, Exact] | None:
    operands = [found for node in side.walk() if not isinstance(node, Group) and (found := numeral(node))]
    solver = BackSolver(side, goal, Evaluator(precision.scope).run, lambda value: _reach(side, goal, value))
    for value in values:
        for operand in operands[:_MOST_OPERANDS]:
            if not solver.allows(operand.tree, value):
                continue
            mended = swapped(side, operand.tree, write_fraction(as_fraction(value)))
            with suppress(Undecidable):
                if operand.tree is not side and not precision.compare(mended, goal, widen=False).mismatches:
                    return operand, value
    return None


def _reach(side: Expr, goal: Expr, value: Fraction) -> Fraction:
    """Returns more than any rounding can put between two sides that agree."""
    printed = filter(None, map(numeral, (side, goal)))
    return max((max(found.rough_unit, Fraction(not found.is_decimal)) for found in printed), default=abs(value))
