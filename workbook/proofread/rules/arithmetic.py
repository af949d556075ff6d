"""wrong-result: two sides that both have a value do not agree."""

from workbook.maths.expr import Expr, Name, variables_of
from workbook.maths.failures import Misfit, Undecidable
from workbook.maths.scope import Shaped
from workbook.proofread.blame.values import explain_values
from workbook.proofread.claims import Claim, Fails, Holds, Outcome, Undecided
from workbook.proofread.names.ledger import Entry, readings
from workbook.proofread.precision import Precision
from workbook.proofread.rules.doubts import are_numbers, doubt_of

_SIDES_BACK = 3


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
    return Fails(lambda: explain_values(claim, precision, comparison), lambda: doubt_of(claim, entries))


def _is_algebra(side: Expr, entries: dict[Name, Entry]) -> bool:
    return bool(variables_of(side)) and are_numbers(entries)
