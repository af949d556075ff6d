"""wrong-result: two sides that both have a value do not agree."""

from workbook.maths.expr import Expr, Name, variables_of
from workbook.maths.failures import Misfit, Undecidable
from workbook.maths.judge.comparison import paired
from workbook.maths.judge.evaluator import Evaluator
from workbook.maths.judge.scalars import as_real, is_real
from workbook.maths.scope import Shaped
from workbook.maths.values import DIGITS, Value, entries_of, reals
from workbook.proofread.blame.values import explain_values
from workbook.proofread.claims import Claim, Fails, Holds, Outcome, Undecided
from workbook.proofread.names.ledger import Entry, readings
from workbook.proofread.precision import Precision
from workbook.proofread.rules.doubts import are_numbers, doubt_of

_SIDES_BACK = 3
# What is left of a true 0, such as sin π, is smaller than this.
_NOISE = 10.0 ** (-4 * DIGITS)


def arithmetic(claim: Claim) -> Outcome | None:
    ledger = claim.context.ledger
    entries = ledger.reached_by(claim.sides)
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
    if all(_is_algebra(side, entries) for side in claim.sides):
        return None
    if _lost_its_digits(claim.left, comparison.left, precision) or _lost_its_digits(
        claim.right, comparison.right, precision
    ):
        return Undecided("its terms cancel to more digits than are worked")
    return Fails(lambda: explain_values(claim, precision, comparison), lambda: doubt_of(claim, entries))


def _lost_its_digits(side: Expr, value: Value, precision: Precision) -> bool:
    """Whether a real comes out otherwise with many more digits, as ln(52! − 1) − ln 52! does."""
    if not any(map(is_real, entries_of(value))):
        return False
    try:
        with reals().workdps(5 * DIGITS):
            pairs = paired(Evaluator(precision.scope).run(side), value)
    except Undecidable:
        return False
    both = ((as_real(finer), as_real(first)) for finer, first in pairs)
    return any(abs(finer) > _NOISE and abs(finer - first) > abs(finer) / 1000 for finer, first in both)


def _is_algebra(side: Expr, entries: dict[Name, Entry]) -> bool:
    return bool(variables_of(side)) and are_numbers(entries)
