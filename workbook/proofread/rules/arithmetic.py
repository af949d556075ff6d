"""wrong-result: two sides that both have a value do not agree."""

from workbook.maths.expr import Expr, Name, variables_of
from workbook.maths.failures import Misfit, Undecidable
from workbook.maths.notation.calculator import to_calculator
from workbook.maths.notation.plain import to_plain
from workbook.maths.rounding import write_each, write_rounded
from workbook.maths.scope import Shaped
from workbook.maths.values import Array
from workbook.proofread.causes import likely_cause
from workbook.proofread.claims import Claim, Fails, Holds, Outcome, Slip, Undecided
from workbook.proofread.excuses.units import as_a_share
from workbook.proofread.names.ledger import Entry, readings
from workbook.proofread.numerals import is_result, numeral, written_like
from workbook.proofread.precision import Comparison, Precision
from workbook.proofread.rules.doubts import are_numbers, doubt_of
from workbook.proofread.rules.operand import wrong_operand

_LONGEST_QUOTE = 90
_SIDES_BACK = 3
_WHOLE_PERCENTAGES_FROM = 10


def arithmetic(claim: Claim) -> Outcome | None:
    ledger = claim.context.ledger
    entries = ledger.reached_by((claim.left, claim.right))
    if any(isinstance(entry.meaning, Shaped) for entry in entries.values()):
        return None
    failure, earlier = None, [tree for tree in claim.context.trees[: claim.second] if tree][-_SIDES_BACK:]
    for scope in readings(entries):
        precision = Precision(
            scope, entries, ledger, claim.is_rough, lambda: claim.context.nearby_says("hidden-precision"), earlier
        )
        try:
            comparison = precision.compare(claim.left, claim.right)
        except Misfit as error:
            return Undecided(str(error))
        except Undecidable as error:
            has_letters = variables_of(claim.left) or variables_of(claim.right)
            return None if has_letters else Undecided(str(error))
        if not comparison.mismatches:
            if not comparison.exact and precision.has_hidden_digits():
                as_printed = precision._replace(has_hidden_digits=bool)
                if as_printed.compare(claim.left, claim.right).mismatches:
                    return Holds(rounded=True, assuming="if its operands hide digits")
            return Holds(rounded=not comparison.exact)
        failure = failure or (precision, comparison)
    assert failure
    precision, comparison = failure
    if all(_is_algebra(side, entries) for side in (claim.left, claim.right)):
        return None
    return Fails(lambda: _explained(claim, precision, comparison), lambda: doubt_of(claim, entries))


def _is_algebra(side: Expr, entries: dict[Name, Entry]) -> bool:
    return bool(variables_of(side)) and are_numbers(entries)


def _explained(claim: Claim, precision: Precision, comparison: Comparison) -> Slip:
    # In `12 = 3 × 5` the calculation is on the right, and the result is still the one to mend.
    blame_left = claim.first == 0 and is_result(claim.left) and not is_result(claim.right)
    side, other = (claim.left, claim.right) if blame_left else (claim.right, claim.left)
    if slip := wrong_operand(claim, precision, side, other):
        return slip
    first, *more = comparison.mismatches
    tree, value = (first.left_tree, first.right) if blame_left else (first.right_tree, first.left)
    right_value = comparison.right if blame_left else comparison.left
    if tree is None or more:
        tree, expected = side, write_each(right_value, lambda entry: written_like(entry, tree or side))
    else:
        expected = written_like(value, tree)
    if (share := as_a_share(other)) and (printed := numeral(tree)):
        tree = printed.tree
        if not printed.is_decimal and not numeral(expected):
            expected = write_rounded(value, 0 if abs(value) >= _WHOLE_PERCENTAGES_FROM else 1)
        message = f"{_quoted(share)} is {to_plain(expected)}%, not {_quoted(tree)}%"
    elif is_result(tree):
        tree = found.tree if (found := numeral(tree)) else tree
        place = "this entry of " if isinstance(right_value, Array) and not more and tree is not side else ""
        message = f"{place}{_quoted(other)} is {to_plain(expected)}, not {_quoted(tree)}"
    else:
        value = first.left if blame_left else first.right
        gives = (
            f"is {to_plain(written_like(value, expected))}, but it "
            if not isinstance(right_value, Array) or tree is not side
            else ""
        )
        message = f"{_quoted(tree)} {gives}should come to {to_plain(expected)}"
    operands = [found.value for node in other.walk() if (found := numeral(node))]
    cause = likely_cause(to_calculator(tree), to_calculator(expected), [*claim.context.ledger.results, *operands])
    return Slip("wrong-result", tree.span, to_calculator(expected), message, cause)


def _quoted(tree: Expr) -> str:
    text = to_plain(tree)
    return text if len(text) <= _LONGEST_QUOTE else f"{text[: _LONGEST_QUOTE // 2]} … {text[-_LONGEST_QUOTE // 4 :]}"
