"""Statements that are false on purpose: questions, options to choose from, and mistakes that the text puts right."""

from collections.abc import Callable

from workbook.maths.expr import Call, Name, variables_of
from workbook.proofread.claims import Claim, Holds, Outcome
from workbook.proofread.lazy_regex import lazy
from workbook.proofread.names.roles import read_sides

_NEAR = 120
# A question mark, or brackets that hold a cross or wait for one.
_ASKED = lazy(r"[^.。!！;；:：?？$\n]{0,40}[?？]|[ 。.]*[(（][\s×]+[)）]")
_OPTION_LABEL = lazy(r"(?:^|[\s(（)）$;；])[A-D][.．、)）]\s*$|\\(?:wrong)?choice(?!\[correct|[a-z])[^\n]*$")
_OPTION_LABELS = lazy(r"(?<![A-Za-z])[A-D][.．、)）]\s*[$\\]|\\(?:wrong)?choice")
_QUOTE_MARKS = ('"', "“", "``", "「")
_STRESSED_NOT = lazy(r"(?:\\(?:textbf|emph|textit)\{|[*_])not[}*_]+\s(?:\w+\s){0,3}$")
_WORDS_IN_A_PARAGRAPH = lazy(r"(?s)(?!.*\n\s*\n).*(?:(?<!\\)\b[A-Za-z]{3}|[一-鿿])")


def is_false_on_purpose(claim: Claim, decide: Callable[[Claim], Outcome]) -> bool:
    context = claim.context
    region = context.statement.region
    before = context.text[max(0, region.opens - _NEAR) : region.opens]
    # A chain that works out a named number, as `D = 6 − 6 = 0` does, is no equation that was tried.
    is_tried = claim.stands_alone or not isinstance(context.trees[0], Name | Call) or bool(variables_of(claim.left))
    return bool(
        _ASKED.match(context.text, region.closes)
        or _STRESSED_NOT.search(before)
        or (claim.stands_alone and _is_only_mentioned(claim, before))
        or context.nearby_says("denial")
        or context.example_says("to-be-judged")
        or context.precedes("verdict")
        or (is_tried and context.nearby_says("unsolvable"))
        or context.lead_in_says("denial")
        or context.first_row_says("false-column")
        or _is_put_right(claim, decide)
    )


def _is_only_mentioned(claim: Claim, before: str) -> bool:
    """Whether it is quoted, supposed, or one of a question's options."""
    context = claim.context
    opens, closes = context.statement.region.opens, context.statement.region.closes
    round_it = context.text[max(0, opens - 3 * _NEAR) : closes + 3 * _NEAR]
    is_option = _OPTION_LABEL.search(before) and len(_OPTION_LABELS.findall(round_it)) > 1
    return bool(is_option) or (not context.is_prose and (before.endswith(_QUOTE_MARKS) or context.follows("supposed")))


def _is_put_right(claim: Claim, decide: Callable[[Claim], Outcome]) -> bool:
    """Whether the text goes straight on to deny it with ≠, or to give the same calculation its right value."""
    context = claim.context
    end, lead = context.statement.span[1], context.statement.sides[0].tree
    if not claim.stands_alone or context.is_prose or lead is None:
        return False
    for later in context.upcoming:
        if not later.relations or later.span[0] > end + _NEAR or later.sides[0].tree != lead:
            continue
        if later.relations[0].text == "≠":
            return True
        is_retold = _WORDS_IN_A_PARAGRAPH.match(context.text[end : later.span[0]]) and later.relations[0].text == "="
        if is_retold and (value := read_sides(later, context.ledger)[-1]):
            return isinstance(decide(claim._replace(right=value)), Holds)
    return False
