"""Cuts a formula's tokens into rows, and each row into clauses, at what stands outside every bracket."""

from collections.abc import Iterator
from typing import NamedTuple

from workbook.maths.notation.tokens import NAME, NUMBER, SYMBOL, TEXT, Token
from workbook.proofread.cues import cue
from workbook.proofread.lazy_regex import lazy

OPERATORS = {"+", "-", "·", "×", "/"}
_RELATIONS = {"=", "≈", "≠", "<", "≤", ">", "≥", "←", "→", ":=", r"\in", r"\equiv", r"\sim", r"\propto", "∈", "≡"}
_RELATIONS |= {r"\coloneqq", r"\triangleq", r"\simeq", r"\cong", r"\doteq", r"\ll", r"\gg", r"\mapsto", r"\subset"}
_SEPARATORS = {",", ";", "；", "。", r"\implies", r"\iff", r"\therefore", r"\because", "⇒", "⟹", "⇔", "∴"}
_SEPARATORS |= {
    rf"\{length}{way}arrow" for length in ("", "Long") for way in ("Right", "right", "Leftright", "leftright")
}
_GAPS = {r"\quad", r"\qquad"}
_MAY_PART = {*_RELATIONS, *_SEPARATORS, *_GAPS, "&", "."}
_ALIGNMENTS = ("align", "aligned", "alignat", "alignedat", "gather", "gathered", "split", "eqnarray", "equation")
_LAYOUT = {
    rf"\{edge}{{{name}{star}}}"
    for edge in ("begin", "end")
    for name in (*_ALIGNMENTS, "multline")
    for star in ("", "*")
}
_OPENERS, _CLOSERS = {"(", "[", "{", r"\{", r"\langle"}, {")", "]", "}", r"\}", r"\rangle"}
_BRACKETS = {"(", "[", r"\{"}
_BREAKS = {*_GAPS, "&", "\\\\"}
_NO_OPERAND = {*OPERATORS, *_RELATIONS, *_BRACKETS, ",", "&", "|"}
_NO_ENTRY = {*OPERATORS, *_RELATIONS, *_CLOSERS, ",", "|"} - {"-"}
_UNKNOWNS = set("abcnstuvxyzC")
_CONDITION = lazy(
    r"\([^()$]{1,30}(?:[<>≤≥≠]|\\(?:[lgn]eq?|[lg]eqslant|in)(?![a-z]))[^()$]{1,40}\)\s*(?:[$,.，。]|\\[\\\])])"
)
_EVENT_NAME = lazy(r"(?:Pr?|[pEI]|\{1\})\}?(?:_(?:\w|\{[^{}]*\}))?\s*(?:\\left)?\Z")
_WIDE_SPACE = lazy(r"\\[ ;]|[~\n]")
# Before anything else a full stop may be a product, as in 2 . 3.
_REMARK = lazy(r"&|\(\\#|\\(?:q?quad|hs[kp]|qed|checkmark|(?:black)?square|Box|\w*break)")
_GROUPED_DIGITS = lazy(r"\d,\d")


class Clause(NamedTuple):
    """`relations[i]` stands between `pieces[i]` and `pieces[i + 1]`. A piece may be empty."""

    pieces: list[list[Token]]
    relations: list[Token]


def rows_of(tokens: list[Token], text: str) -> Iterator[list[Clause]]:
    row: list[Token] = []
    # The places in the row of the tokens that may relate two sides, or end a clause.
    joints: list[int] = []
    opened: list[str] = []
    skip_to = ""
    for index, token in enumerate(tokens):
        symbol = token.text if token.kind is SYMBOL else ""
        if skip_to:
            skip_to = "" if symbol == skip_to else skip_to
            continue
        if not symbol or symbol in _MAY_PART:
            if not opened and (symbol or token.kind is TEXT):
                if symbol == "=" and _assigns_afresh(row, text):
                    joints.append(len(row) - 1)
                    row.insert(-1, Token(SYMBOL, ";", row[-1].start, row[-1].start))
                joints.append(len(row))
            elif symbol in _GAPS or (symbol == "&" and opened[-1] in _BRACKETS):
                if opened[-1] not in _BRACKETS or _is_layout(row[-1], tokens, index):
                    continue
                token = Token(SYMBOL, "," if symbol != "&" and tokens[index + 1].text != "-" else "&", *token.span)
        elif symbol in _OPENERS:
            if symbol == "(" and joints and not opened and _is_condition(token, row[-1], text):
                joints.append(len(row))
                row.append(Token(SYMBOL, ";", token.start, token.start))
            opened.append(symbol)
        elif symbol in _CLOSERS:
            del opened[-1:]
        elif symbol in _LAYOUT:
            skip_to = "}" if symbol.startswith((r"\begin{alignat", r"\begin{alignedat")) else ""
            continue
        elif symbol == "\\\\" and opened:
            if opened[-1] in _BRACKETS and _is_layout(row[-1], tokens, index):
                continue
        elif symbol == "\\\\":
            yield _clauses(row, joints, text)
            row, joints = [], []
            following = tokens[index + 1 : index + 2]
            skip_to = "]" if following and following[0].text == "[" and following[0].start == token.end else ""
            continue
        elif symbol.startswith(r"\begin"):
            opened.append(symbol)
        elif symbol.startswith(r"\end"):
            del opened[-1:]
        row.append(token)
    yield _clauses(row, joints, text)


def _is_layout(last: Token, tokens: list[Token], index: int) -> bool:
    """Whether a gap or a new line between brackets is only layout. Otherwise it parts the entries of a vector."""
    following = next((token for token in tokens[index : index + 9] if token.text not in _BREAKS), None)
    if following is None or last.text in _NO_OPERAND or following.kind is TEXT:
        return True
    is_aligned = {"&", "\\\\"} <= {token.text for token in tokens[max(0, index - 4) : index + 4]}
    # A minus may be the sign of an entry, except in a line that is lined up with the one above.
    return following.text in _NO_ENTRY or (following.text == "-" and is_aligned)


def _is_condition(opener: Token, last: Token, text: str) -> bool:
    """Whether a bracket is a remark such as (a > 0). After P or an indicator it is an event."""
    is_operand = last.kind is NUMBER or last.text in (")", "}") or (last.kind is NAME and last.text in _UNKNOWNS)
    found = is_operand and _CONDITION.match(text, opener.start)
    return bool(found) and not _EVENT_NAME.search(text, max(0, opener.start - 24), opener.start)


def _assigns_afresh(row: list[Token], text: str) -> bool:
    """Whether the name before an equals sign starts a statement, as in `a = 1 \\ b = 2` with a space for a comma."""
    is_listed = len(row) > 3 and row[-1].kind is NAME and row[-2].kind is NUMBER and row[-3].text in ("=", "-")
    return is_listed and bool(_WIDE_SPACE.search(text, row[-2].end, row[-1].start))


def _clauses(row: list[Token], joints: list[int], text: str) -> list[Clause]:
    """Splits a row at commas, gaps, words and columns, and drops the remarks among them."""
    clauses: list[Clause] = []
    piece: list[Token] = []
    clause, reached = Clause([piece], []), 0
    for index in joints:
        token = row[index]
        piece += row[reached:index]
        reached = index + 1
        if _is_relation(token):
            clause.relations.append(token)
            clause.pieces.append(piece := [])
            continue
        following = row[reached] if reached < len(row) else None
        # Several columns may stand between a side and its sign.
        sign = next((later for later in row[reached : reached + 6] if later.text not in _BREAKS), following)
        is_empty = not piece and not clause.relations
        if token.kind is TEXT:
            is_remark = is_empty and index > 0 and not (sign and _is_relation(sign))
            ends = is_remark or _is_connective(token) or (following is None and token.text.lstrip()[:1] in "(.,（")
        elif token.text == "&" or token.text in _GAPS:
            joins = any(x and (x.text in OPERATORS or x.text in _RELATIONS) for x in (following, sign) if x)
            joins &= following is sign or (sign is not None and sign.text != "-")
            # In `= x & -1 ≤ x` the minus starts a condition in the next column.
            joins &= not (clause.relations and sign and sign.text == "-" and _has_bound(row[reached : reached + 6]))
            dangles = piece[-1].text in OPERATORS if piece else not is_empty
            if joins or dangles or (token.text == "&" and not clause.relations):
                continue
            ends = True
        elif token.text == ".":
            ends = following is None or following.kind is TEXT or bool(_REMARK.match(text, following.start))
        else:
            ends = not (token.text == "," and _GROUPED_DIGITS.match(text, token.start - 1) and _is_grouping(row, index))
        if not ends:
            piece.append(token)
        elif not is_empty:
            clauses.append(clause)
            clause = Clause([piece := []], [])
    piece += row[reached:]
    return [*clauses, clause] if piece or clause.relations else clauses


def _has_bound(tokens: list[Token]) -> bool:
    return any(token.text in ("<", "≤") for token in tokens)


def _is_relation(token: Token) -> bool:
    return token.text in _RELATIONS and token.kind is SYMBOL


def _is_grouping(row: list[Token], index: int) -> bool:
    """Whether a comma between digits may be part of a number. It is not in `x=1,2y=4`."""
    after = row[index + 1 : index + 3]
    return len(after) < 2 or after[1].kind is not NAME or len(after[0].text) == 3


def _is_connective(token: Token) -> bool:
    return bool(cue("connective").match(token.text.strip(" ,.;:，")) or not token.text.strip(" ,.;:，。"))
