"""Equalities in which i is √−1. It is usually an index, so a slip needs evidence that it is not."""

from typing import Any

from workbook.maths.expr import Call, E, Expr, Matrix, Name, Neg, Number, Power, Product, Sum, variables_of
from workbook.maths.failures import Undecidable
from workbook.maths.notation.calculator import to_calculator
from workbook.maths.notation.plain import to_plain
from workbook.proofread.claims import Claim, Holds, Outcome, Slip
from workbook.proofread.lazy_regex import lazy
from workbook.proofread.numerals import entries_written, numeral
from workbook.proofread.subjects.linear_algebra import numbers
from workbook.proofread.subjects.linear_algebra.numbers import UNIT
from workbook.proofread.subjects.linear_algebra.special import text_before

_OTHER_UNIT = Name("j")
_COMPLEX = lazy(r"(?i)complex (?:number|conj|plane|eigen|root)|imaginary|复数|虚[数部]")


def complex_equality(claim: Claim, nodes: list[Expr]) -> Outcome | None:
    sides, ledger = claim.sides, claim.context.ledger
    plain = [Name(node.text, node.sub) for node in nodes if isinstance(node, Name) and node.accent == "bar"]
    entries = ledger.reached_by((*sides, *plain))
    formulas = [entry.meaning for entry in entries.values() if isinstance(entry.meaning, Expr)]
    units = {name for tree in (*sides, *formulas) for name in tree.names() if name in (UNIT, _OTHER_UNIT)}
    if len(units) != 1 or not units.isdisjoint(entries):
        return None
    (unit,) = units
    # A letter that may itself be complex cannot be tried with a real value.
    is_open = any(isinstance(x, Call) and x.function in ("conj", "Re", "Im") for x in nodes) and Name("z") in nodes
    free = {name: x for name, x in numbers.any_values(*sides, *formulas).items() if name.accent != "bar"}
    free = {name: x for name, x in free.items() if name not in entries and name != unit}
    names: dict[Name, Any] = {**free, **{name: entry.meaning for name, entry in entries.items()}, unit: 1j}
    try:
        left, right = (numbers.rows_of(side, names) for side in sides)
    except Undecidable:
        return None
    if right == [[0]]:
        right = [[0j] * len(left[0])] * len(left)
    if numbers.shape(left) != numbers.shape(right) or (is_open and free):
        return None
    slack = numbers.rounding_of(claim.right) * 1.5 * (not free)
    if not (wrong := numbers.differences(left, right, slack)):
        return Holds(rounded=bool(numbers.differences(left, right)))
    is_sure = ledger.is_sure(entries, claim.context.position) and not any(entry.others for entry in entries.values())
    if free or not is_sure or claim.is_rough or numbers.rounding_of(*sides) or not _is_worked_out(claim, unit):
        return None
    (row, column), printed = wrong[0], entries_written(claim.right)
    expected = numbers.written(left[row][column])
    if expected is None or len(printed) != len(left) * len(left[0]) or len(wrong) > 1:
        return None
    expected, entry = expected.substitute({UNIT: unit}), printed[row * len(left[0]) + column]
    subject = "this entry" if len(printed) > 1 else to_plain(claim.left)
    message = f"{subject} is {to_plain(expected)}, not {to_plain(entry)}"
    slip = Slip("wrong-result", entry.span, to_calculator(expected), message)
    return numbers.fault(claim.context, claim.first, slip, left[row][column], right[row][column])


def _is_worked_out(claim: Claim, unit: Name) -> bool:
    """Whether the left is a calculation with one value, and the line can be no equation in an index."""
    nodes = claim.left.walk()
    calls = {node.function for node in nodes if isinstance(node, Call)}
    inside = (node for node in nodes if isinstance(node, Call) and node.function == "sqrt")
    if any(not isinstance(root.arguments[0], Number) for root in inside) or any(map(_is_root, nodes)):
        return False
    pairs = [node for node in nodes[1:] if _is_pair(node, unit)]
    if _is_pair(claim.left, unit) or numeral(claim.left) or isinstance(claim.left, Matrix):
        return False
    if _COMPLEX.search(text_before(claim)):
        return bool(pairs) or unit in variables_of(claim.right)
    return bool(pairs) and (unit in claim.right.names() or bool(calls & {"conj", "Re", "Im"}))


def _is_root(node: Expr) -> bool:
    return isinstance(node, Power) and node.base != E and not numeral(node.exponent)


def _is_pair(node: Expr, unit: Name) -> bool:
    """Whether it is written as a + bi."""
    match node:
        case Sum((real, Neg(term) | term)) if numeral(real):
            return term == unit or (isinstance(term, Product) and len(term.factors) == 2 and unit in term.factors)
    return False
