"""The arrow between two stages of a row reduction, with whatever is written over, under or beside it."""

from typing import NamedTuple

from workbook.maths.notation.tokens import NAME, SYMBOL, Token

ROW_LETTERS, COLUMN_LETTERS = frozenset({"R", "r", "rho", "L", "E", "F", "Z"}), frozenset("Cc")
_IMPLYING = {r"\Rightarrow", r"\Longrightarrow", r"\implies", "⇒", "⟹"}
_ARROWS = {"→", "⟶", "⇝", "∼", r"\sim", r"\longrightarrow", r"\rightsquigarrow", r"\leadsto", *_IMPLYING}
_STRETCHING = {r"\xrightarrow", r"\xlongrightarrow", r"\xRightarrow"}
# Each command, with the number of its arguments.
_WRAPPERS = {r"\overset": 2, r"\underset": 2, r"\stackrel": 2, r"\mathrel": 1, r"\mathop": 1, r"\ensuremath": 1}
_WRAPPERS |= dict.fromkeys(_STRETCHING, 1)
_SPACES = {"&", "\\\\", "…", r"\quad", r"\qquad"}
_NESTING = 8


class Arrow(NamedTuple):
    """`end` is the index after it. `margin` is a column of notes, one beside each row."""

    end: int
    signs: list[str]
    labels: list[list[Token]]
    margin: list[Token]


def with_plain_arrows(tokens: list[Token]) -> list[Token]:
    """Makes one token of each arrow that leads to a matrix. Its span covers the labels."""
    if not any(token.text in _ARROWS or token.text in _STRETCHING for token in tokens):
        return tokens
    result: list[Token] = []
    index, has_equals = 0, any(token.text == "=" for token in tokens)
    while index < len(tokens):
        arrow = arrow_at(tokens, index)
        ahead = (token.text for token in tokens[arrow.end : arrow.end + 4] if token.text not in ("(", "[", "{", r"\{"))
        is_implication = has_equals and not arrow.labels and not _IMPLYING.isdisjoint(arrow.signs)
        end = max(arrow.end, index + 1)
        if arrow.signs and not is_implication and is_grid(next(ahead, r"\begin{array}")):
            result.append(Token(SYMBOL, "→", tokens[index].start, tokens[end - 1].end))
        else:
            result += tokens[index:end]
        index = end
    return result


def is_grid(text: str) -> bool:
    return text.startswith(r"\begin") and ("matrix" in text or "array" in text or "cases" in text)


def arrow_at(tokens: list[Token], index: int, depth: int = 0) -> Arrow:
    """Reads as much as may belong to an arrow. With no `signs`, it is none."""
    signs: list[str] = []
    labels: list[list[Token]] = []
    margin: list[Token] = []
    while index < len(tokens) and depth < _NESTING:
        text, count = tokens[index].text, 0
        if text in _WRAPPERS or (text in ("^", "_") and signs):
            count = _WRAPPERS.get(text, 1)
            count += text in _STRETCHING and [token.text for token in tokens[index + 1 : index + 2]] == ["["]
        elif text == r"\hspace":
            index = past(tokens, index + 1) - 1
        elif text.startswith(r"\begin") and not signs and _is_margin(tokens, index):
            margin = tokens[index : past(tokens, index)]
            index += len(margin) - 1
        elif text not in _ARROWS and text not in _SPACES:
            break
        signs += [text] * (text in _ARROWS or text in _STRETCHING)
        index += 1
        for _ in range(count):
            end = past(tokens, index)
            argument = tokens[index + 1 : end - 1] if end > index + 1 else tokens[index:end]
            inner = arrow_at(argument, 0, depth + 1)
            is_arrow = inner.end == len(argument)
            signs += inner.signs if is_arrow else []
            labels += inner.labels if is_arrow else [argument]
            index = end
    return Arrow(min(index, len(tokens)), signs, labels, margin)


def past(tokens: list[Token], index: int) -> int:
    """Returns the index after the group or environment that opens here, or else after this token."""
    depth = 0
    for place in range(index, len(tokens)):
        text = tokens[place].text
        depth += (text in ("{", "[") or text.startswith(r"\begin")) - (text in ("}", "]") or text.startswith(r"\end"))
        if depth <= 0:
            return place + 1
    return len(tokens)


def _is_margin(tokens: list[Token], index: int) -> bool:
    """Whether a bare column follows a matrix, and names rows or leaves some blank."""
    if index and not tokens[index - 1].text.startswith((r"\end", "]", ")")):
        return False
    if tokens[index].text not in (r"\begin{matrix}", r"\begin{array}", r"\begin{aligned}"):
        return False
    block = tokens[index : past(tokens, index)]
    return any(token.text == "·" or (token.kind is NAME and token.text in ROW_LETTERS) for token in block)
