"""Weighs a slip against the chance that its formula was misread. A true slip is seldom far from the truth."""

from itertools import pairwise

from workbook.maths.notation.tokens import NAME, NUMBER, TEXT
from workbook.proofread.claims import Slip
from workbook.proofread.context import Context
from workbook.proofread.lazy_regex import lazy
from workbook.proofread.names.evidence import is_near_miss
from workbook.proofread.splitting.clauses import OPERATORS
from workbook.proofread.statements import Statement

_UNKNOWN_COMMAND = lazy(r"\\(?!checkmark|qed|square|blacksquare|Box|forall|[bp]?mod$)[A-Za-z]+")
_SET_AS_ARGUMENT = lazy(r"(?:[A-Za-z]\(|\\math(?:cal|bb) ?\{?[A-Z]\}? *(?:\\left)?)\\\{")
_SEGMENT = lazy("[A-Z]{2}")
_ONLY_LAYOUT = lazy(r"(?:[\s&]|\\q?quad|\\\\|\\[,;! ])*")


def misreading(context: Context, slips: list[Slip], before: Statement) -> str:
    """Returns why the statement may not say what it was read to say. `before` is the one before it."""
    statement = context.statement
    after = context.upcoming[0] if context.upcoming else statement
    loose = [other for other in (before, after) if other.region is statement.region and not other.relations]
    # A remark with an unknown command could name a modulus, say.
    if after in loose and after.sides[0].tree is None and any(map(_is_unknown, _texts(after))):
        return "a command that is not known follows it"
    if any(_SET_AS_ARGUMENT.search(context.text, *side.span) for side in statement.sides if side.tokens):
        return "its braces may hold a set or an argument"
    has_segment = any(_SEGMENT.fullmatch("".join(token.text for token in side.tokens)) for side in statement.sides)
    if has_segment and context.example_says("geometry") and not all(_is_in_numbers(s, statement) for s in slips):
        return "two capitals may name a length"
    if any(is_near_miss(slip, context) for slip in slips):
        return ""
    if any(_is_cut_off(other, context) for other in loose):
        return "a part of its formula may belong to it"
    return ""


def _is_in_numbers(slip: Slip, statement: Statement) -> bool:
    """Whether it is in a side that follows from another, with no name in either."""
    return any(
        right.span[0] <= slip.span[0] < right.span[1]
        for left, right in pairwise(statement.sides)
        if left.tokens and right.tokens and not any(token.kind is NAME for token in (*left.tokens, *right.tokens))
    )


def _texts(statement: Statement) -> list[str]:
    return [token.text for token in statement.sides[0].tokens]


def _is_unknown(text: str) -> bool:
    return bool(_UNKNOWN_COMMAND.fullmatch(text))


def _is_cut_off(piece: Statement, context: Context) -> bool:
    """Whether maths with no sign of its own is parted from the statement by nothing but layout."""
    tokens = piece.sides[0].tokens
    if not tokens or tokens[0].kind is TEXT or tokens[0].text == "(":
        return False
    (_, end), (start, _) = sorted([piece.span, context.statement.span])
    is_maths = any(token.kind is NUMBER or token.text in OPERATORS for token in tokens)
    return is_maths and bool(_ONLY_LAYOUT.fullmatch(context.text, end, start))
