"""Explains two values that differ: the result is wrong, or an edit elsewhere is far likelier."""

from collections.abc import Sequence
from fractions import Fraction
from functools import partial
from math import log2

from workbook.maths.expr import Expr, Number, Power, Product, Quotient
from workbook.maths.failures import Undecidable
from workbook.maths.notation.calculator import to_calculator
from workbook.maths.notation.plain import to_plain
from workbook.maths.rounding import places_needed, significant, write_each, write_rounded
from workbook.maths.scope import Scope
from workbook.maths.values import Array, Exact, Scalar, Value, as_fraction, is_exact
from workbook.proofread.blame.digits import POINT, likely_cause, typos
from workbook.proofread.blame.edits import Edit, swapped
from workbook.proofread.blame.evidence import TELLING_FIGURES
from workbook.proofread.blame.ranking import Case, culprit
from workbook.proofread.blame.search import Trial
from workbook.proofread.blame.wording import blamed, quoted, sides_differ
from workbook.proofread.claims import Claim, Mend, Slip
from workbook.proofread.excuses.units import as_a_share
from workbook.proofread.numerals import is_result, numeral, written_like
from workbook.proofread.precision import Comparison, Precision

_RULE = "wrong-result"
_WHOLE_PERCENTAGES_FROM = 10
_USUAL_PLACES = 4
_MISCALCULATED, _MISTYPED, _WRONG_SIGN, _COPIED = 4.5, 1, 3, 6


def explain_values(claim: Claim, precision: Precision, comparison: Comparison) -> Slip:
    # In `12 = 3 × 5` the calculation is on the right, and the result is still the one to mend.
    is_turned = claim.first == 0 and is_result(claim.left) and not is_result(claim.right)
    question, answer = (claim.right, claim.left) if is_turned else claim.sides
    true, given = (comparison.right, comparison.left) if is_turned else (comparison.left, comparison.right)
    entries = [(m.left_tree, m.right) if is_turned else (m.right_tree, m.left) for m in comparison.mismatches]
    (tree, value), *more = entries
    operands = [found.value for node in question.walk() if (found := numeral(node))]
    edit, seen = None, [*claim.context.ledger.results, *operands]
    if tree and not more and is_result(tree):
        edit = _wrong_result(tree, value, seen)
    elif is_result(answer) and not is_result(question):
        cost = sum(_wrong_result(entry, value, ()).cost for entry, value in entries[:4] if entry)
        edit = Edit(answer, _written(true, tree or answer), cost, "")
    old, new = (edit.old, edit.new) if edit else (answer, _written(true, tree or answer))
    if (share := as_a_share(question)) and (printed := numeral(old)):
        if not printed.is_decimal and not numeral(new):
            new = write_rounded(value, 0 if abs(value) >= _WHOLE_PERCENTAGES_FROM else 1)
        fact = f"{quoted(share)} is {to_plain(new)}%, not {quoted(old)}%"
    elif new == question:
        fact = f"{quoted(question)} is not {quoted(answer)}"
    elif edit:
        place = "this entry of " if isinstance(true, Array) and old is not answer else ""
        fact = f"{place}{quoted(question)} is {to_plain(new)}, not {quoted(old)}"
    else:
        one, other = new, _written(given, new)
        # Two values that differ must not be printed alike.
        for places in (places for places in (_USUAL_PLACES, 8, 12) if one == other):
            one, other = (write_each(side, partial(write_rounded, places=places)) for side in (true, given))
        fact = f"{_with_value('one side', question, one)}, but {_with_value('the other', answer, other)}"
    trial = _trial(precision, question, answer)
    if numeral(answer) and not share and _is_percentage(claim, trial, question, answer, value):
        message = f"{quoted(question)} is {quoted(old)}%, not {quoted(old)}"
        return Slip(_RULE, old.span, f"{to_calculator(old)}%", message, "a percent sign looks lost")
    case = Case(claim, trial, question, answer, edit)
    if not (suspect := culprit(case)):
        return sides_differ(claim, _RULE, new if old is answer else _written(true, answer), fact)
    if suspect.side is not answer or (more and suspect.edit is not edit) or not (edit or suspect.edit.new is question):
        return blamed(case, suspect, _RULE, fact, in_numbers=True)
    cause = likely_cause(to_calculator(old), to_calculator(new), seen)
    return Slip(_RULE, old.span, to_calculator(new), fact, cause, Mend(answer, swapped(answer, old, new)))


def _wrong_result(tree: Expr, value: Scalar, seen: Sequence[Exact]) -> Edit:
    """Prices a wrong result: as a slip of the pen if it is one, and otherwise by how many values are as far out."""
    new, printed = _written(value, tree), numeral(tree)
    if not printed:
        digits = sum(len(node.digits) for node in tree.walk() if isinstance(node, Number))
        return Edit(tree, new, _MISCALCULATED + 2 * digits, "")
    true, size = as_fraction(value), printed.size
    gap = abs(true - printed.value)
    units = max(1, int(min(gap, size) / printed.rough_unit))
    is_far = 2 * gap > max(size, abs(true))
    is_too_round = not printed.is_decimal and is_exact(value) and true.denominator > 1 and abs(true) < 10
    ways = [(_MISCALCULATED + log2(units) + 2 * is_far + 2 * is_too_round, new)]
    if printed.figures >= TELLING_FIGURES and printed.value in seen:
        ways.append((_COPIED, new))
    written, same_sign = to_calculator(printed.tree).lstrip("-"), (true < 0) == (printed.value < 0)
    if to_calculator(new).lstrip("-") == written:
        ways.append((_WRONG_SIGN, new))
    # The cure has as many places as the result or, if the point slipped, as many figures.
    for meant in (new, *(write_rounded(value, printed.places + shift) for shift in (1, 2, 3) if printed.places > 0)):
        cost, cause = typos(written).get(to_calculator(meant).lstrip("-"), (0, ""))
        if same_sign and (cause == POINT or (cause and meant is new)):
            ways.append((_MISTYPED + cost, meant))
    cost, new = min(ways, key=lambda way: way[0])
    return Edit(printed.tree, new, cost, "")


def _written(value: Value, model: Expr) -> Expr:
    """Writes a value like the model, but with no long tail of zeros, nor of places that the model does not have."""

    def entry(number: Scalar) -> Expr:
        tree, wanted = written_like(number, model), numeral(model)
        if wanted and number and wanted.tree.has(Power):
            power = significant(number, wanted.figures).adjusted()
            mantissa = write_rounded(as_fraction(number) / Fraction(10) ** power, wanted.figures - 1)
            return Product((mantissa, Number("10") ** power), "×")
        printed = numeral(tree)
        if not printed or printed.places <= _USUAL_PLACES or not is_exact(number):
            return tree
        if not (wanted and wanted.is_decimal):
            return write_rounded(number, _USUAL_PLACES) if abs(number) >= 1 else tree
        needed = places_needed(number)
        return write_rounded(number, needed) if needed is not None and needed < printed.places else tree

    return write_each(value, entry)


def _with_value(name: str, side: Expr, value: Expr) -> str:
    return f"{name} is {quoted(side)}" if is_result(side) else f"{quoted(side)} is {quoted(value)}"


def _is_percentage(claim: Claim, trial: Trial, question: Expr, answer: Expr, value: Scalar) -> bool:
    is_share = 0 < value <= 1 and (isinstance(question, Quotient) or "%" in claim.context.nearby_text())
    return is_share and trial.agree(question * 100, answer, trial.scope)


def _trial(precision: Precision, question: Expr, answer: Expr) -> Trial:
    def agree(left: Expr, right: Expr, scope: Scope) -> bool:
        # Only a number that the text showed to be rounded is allowed its last digit.
        is_rounded = any(isinstance(node, Number) and node.value in precision.ledger.rounded for node in left.walk())
        try:
            return not precision._replace(scope=scope).compare(left, right, widen=is_rounded).mismatches
        except Undecidable:
            return False

    # More than any rounding can put between two sides that agree.
    units = [
        max(found.rough_unit, Fraction(not found.is_decimal))
        for found in filter(None, map(numeral, (question, answer)))
    ]
    return Trial(precision.scope, agree, lambda value: max(units, default=abs(value) / 100))
