"""Joins the tokens that a reader takes as one, such as Δx, and parts those that only look like one, such as 5e-2x."""

from workbook.maths.notation.tokens import FUNCTION, NAME, NUMBER, SYMBOL, TEXT, Token, tokenize
from workbook.maths.notation.vocabulary import GREEK, OPERATOR_LIKE, SPELLINGS
from workbook.proofread.lazy_regex import lazy
from workbook.proofread.splitting.typesetting import braced, closers_in

_MAY_HAVE_ANY = lazy(
    r"\\(?:(?:var)?Delta|cdot\s*\\cdot|text|mbox|frac\s*\{\\mathrm)|[Δ∆]|arc[}\\ ]|\de[-+−]|'_|[_^]\d\d|\d\s*\\cdots"
)
_NOTHING = Token(SYMBOL, "", 0, 0)
_DELTAS = ("Delta", "∆")
# Nobody writes a power of ten in front of a letter in this way.
_TIMES_E = lazy(r"(?:[2-9]|[1-9]\d+)e[-+−][1-9]\d*(?=\s*(?:[A-Za-z(]|\\(?:sqrt|[dt]?frac|pi|ln|sin|cos|left)\b))")
_ONE_DIGIT = lazy(r"(?<=\^)\d+\^|(?<=\)\^)\d{4}|(?<=\\log_)[2-9]")
_UPRIGHT = r"\{\s*\\(?:text|mathrm|mbox)\s*\{([A-Za-z ]+)\}(?:\^[23])?\s*\}"
_UNIT_FRACTION = lazy(rf"\\[dt]?frac\s*{_UPRIGHT}\s*{_UPRIGHT}")


def as_read(tokens: list[Token], text: str) -> list[Token]:
    if not tokens or not _MAY_HAVE_ANY.search(text, tokens[0].start, tokens[-1].end):
        return tokens
    result: list[Token] = []
    reached = 0
    for token in tokens:
        if token.start < reached:
            continue
        last = result[-1] if result else _NOTHING
        word = SPELLINGS.get(token.text.strip(), token.text.strip())
        if token.kind is TEXT and word in OPERATOR_LIKE and word != "sec":
            token = Token(FUNCTION, word, *token.span)
        if last.text in _DELTAS and token.kind is NAME and (len(token.text) == 1 or token.text.islower()):
            result[-1] = Token(NAME, f"Δ{GREEK.get(token.text, token.text)}", last.start, token.end)
        elif last.text.strip() == "arc" and token.kind is FUNCTION:
            result[-1] = tokenize(f"arc{token.text}")[0].at(last.start, token.end)
        elif token.text == "·" and [before.text for before in result[-2:]] == ["·", "·"]:
            result[-2:] = [Token(SYMBOL, "…", result[-2].start, token.end)]
        elif last.text == "…" and len(result) > 2 and result[-3].text in ("·", "×") and token.kind in (NUMBER, NAME):
            # The dots of 1 · 2 ⋯ n stand for the signs beside them too.
            result[-1:] = result[-3].at(last.start, last.start), last, result[-3].at(last.end, last.end), token
        elif token.kind is NUMBER and (found := _split_at(token, last, text)):
            first = tokenize(text, token.start, found)
            result += (*(first if text[found] == "e" else braced(first)), *tokenize(text, found, token.end))
        elif (last.kind is NUMBER or last.text == "}") and (unit := _unit_fraction(token, text)):
            result.append(unit)
            reached = unit.end
        else:
            result.append(token)
    return _with_primes_last(result)


def _with_primes_last(tokens: list[Token]) -> list[Token]:
    """Reads f′₃ as f₃′."""
    closers = closers_in(tokens)
    for index, token in enumerate(tokens[:-1]):
        if token.text == "_" and index and tokens[index - 1].text == "'":
            first, last = index - 1, closers.get(index + 1, index + 1)
            while first and tokens[first - 1].text == "'":
                first -= 1
            end = tokens[last].end
            tokens[first : last + 1] = *tokens[index : last + 1], *(mark.at(end, end) for mark in tokens[first:index])
    return tokens


def _split_at(number: Token, last: Token, text: str) -> int | None:
    """Returns where the digits part in 5e-2x, and in the `^23^x` and `\\log_28` that TeX reads a digit at a time."""
    if _TIMES_E.match(text, number.start):
        return text.index("e", number.start)
    is_script = last.text in ("^", "_") and last.end == number.start and number.text[1:].isdigit()
    return number.start + 1 if is_script and _ONE_DIGIT.match(text, number.start) else None


def _unit_fraction(token: Token, text: str) -> Token | None:
    found = _UNIT_FRACTION.match(text, token.start) if token.text == r"\frac" else None
    is_unit = found and found[1] != "d" and not found[1].isupper()
    return Token(TEXT, f"{found[1]}/{found[2]}", *found.span()) if found and is_unit else None
