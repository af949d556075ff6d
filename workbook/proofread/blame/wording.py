"""Says where a slip is and what belongs there, or that the sides differ."""

from workbook.maths.expr import Expr, Neg, Number, Sum, terms_of
from workbook.maths.notation.calculator import to_calculator
from workbook.maths.notation.plain import to_plain
from workbook.proofread.blame.digits import ONE_DIGIT
from workbook.proofread.blame.ranking import Case, Suspect
from workbook.proofread.claims import Claim, Mend, Slip
from workbook.proofread.numerals import is_result, numeral

_LONGEST_QUOTE = 90


def quoted(tree: Expr) -> str:
    text = to_plain(tree)
    return text if len(text) <= _LONGEST_QUOTE else f"{text[: _LONGEST_QUOTE // 2]} … {text[-_LONGEST_QUOTE // 4 :]}"


def sides_differ(claim: Claim, rule: str, expected: Expr, how: str) -> Slip:
    """Blames nothing. It marks the whole equality or, if that takes several lines, its sign."""
    statement = claim.context.statement
    span = statement.sides[claim.first].span[0], statement.sides[claim.second].span[1]
    if "\n" in claim.context.text[slice(*span)]:
        span = statement.relations[claim.second - 1].span
    return Slip(rule, span, to_calculator(expected), f"the two sides differ: {how}", blames_nothing=True)


def blamed(case: Case, suspect: Suspect, rule: str, fact: str, *, in_numbers: bool = False) -> Slip:
    """Words an edit. `fact` is how the sides differ. A number in a calculation is marked alone."""
    side, edit, mended, definition = suspect.side, suspect.edit, suspect.mended, suspect.definition
    is_number = bool(numeral(edit.old) and numeral(edit.new))
    changes_a_sign = isinstance(edit.old, Neg) != isinstance(edit.new, Neg) and _is_term(edit.old, side)
    old, new = (edit.old, edit.new) if in_numbers and is_number and not changes_a_sign else (side, mended)
    span, expected = old.span, to_calculator(new)
    if edit.copies:
        span, expected = side.span, to_calculator(edit.applied(side))
    elif old is side and edit.old is not side and "\n" in case.claim.context.text[slice(*span)]:
        # In a side of several lines, the finding belongs on the line that is to be changed.
        is_added = changes_a_sign and isinstance(edit.old, Neg)
        span, expected = edit.old.span, "+" * is_added + to_calculator(edit.new)
    cause = edit.cause
    if isinstance(edit.old, Number) and isinstance(edit.new, Number) and old is side and cause in ("", ONE_DIGIT):
        cause = f"{edit.old.digits} should be {edit.new.digits}" if edit.new.value > 1 else ""
    if definition:
        message = f"{quoted(definition.lead)} looks meant to be {quoted(mended)}: as it stands, {fact}"
        mend = Mend(side, mended, definition.name, definition.meaning_with(mended))
        return Slip(rule, span, expected, message, cause or None, mend)
    if old is not side or edit.copies:
        rule, message = "wrong-operand", f"{fact}; it holds with {quoted(edit.new)} in place of {quoted(edit.old)}"
    elif len(to_plain(side)) > _LONGEST_QUOTE / 2 > len(to_plain(edit.old)) and edit.old.children:
        message = f"{fact}; it holds with {quoted(edit.new)} in place of {quoted(edit.old)}"
    elif side is case.question:
        message = f"{fact}; it holds with {quoted(mended)} in place of {quoted(side)}"
    elif mended == case.question or (in_numbers and is_result(side)):
        message = fact
    else:
        message = f"{quoted(case.question)} is {to_plain(mended)}, not {to_plain(side)}"
    return Slip(rule, span, expected, message, cause or None, Mend(side, edit.applied(side)))


def _is_term(part: Expr, side: Expr) -> bool:
    """Whether a plus or a minus joins it to what stands before it, and so would have to change with its sign."""
    sums = (node for node in side.walk() if isinstance(node, Sum))
    return any(term is part for node in sums for term in terms_of(node)[1:])
