"""Respells ways of writing numbers and operations that the parser does not know, as ones that it does."""

import re
from collections.abc import Callable
from fractions import Fraction

from workbook.maths.notation.tokens import FUNCTION, NUMBER, TEXT, Token, tokenize
from workbook.proofread.lazy_regex import lazy

_DIGITS = r"\d{1,30}"
_BLOCK = rf"\\(?:overline|bar)\s*\{{?({_DIGITS})\}}?|\\dot\s*\{{?(\d)\}}?(?:(\d{{0,30}})\\dot\s*\{{?(\d)\}}?)?"
_REPEATING = lazy(rf"({_DIGITS})\.(\d{{0,30}})(?:{_BLOCK})")
_RUNNING_ON = lazy(rf"({_DIGITS}\.{_DIGITS})\s*(?:…|\.\.\.|\\[lc]?dots)(?!\s*(?:[\d(+]|\\cdot\b|\\times))")
_IN_A_BASE = lazy(rf"(?:({_DIGITS})|\(({_DIGITS})\))_(?:(\d)|\{{(\d\d?)\}})")
_INNER_PRODUCT = lazy(r"\\langle([^,()]{1,40}),([^,()]{1,40}?)(?:\\right)?\\rangle")
_UPRIGHT_UNIT = lazy(r"(?:\\mathrm\s*\{|\{\\rm\b\s*)([A-Za-z/\\,~ ]{1,12})\}")
_MAY_HAVE_ANY = lazy(r"[\d.)](?:_|\\(?:overline|bar|dot)|\s*(?:…|\.\.\.|\\[lc]?dots))|\\(?:langle|mathrm|rm)")
_OPENING = ("(", r"\langle")


def respelled(tokens: list[Token], text: str) -> list[Token]:
    if not tokens or not _MAY_HAVE_ANY.search(text, tokens[0].start, tokens[-1].end):
        return tokens
    result: list[Token] = []
    for token in tokens:
        if result and token.start < result[-1].end:
            continue
        previous = result[-1] if result else None
        follows_number = previous is not None and previous.kind is NUMBER
        may_be_unit = follows_number and (token.kind is not FUNCTION or token.text in ("sec", "min"))
        if (
            may_be_unit
            and (unit := _UPRIGHT_UNIT.match(text, token.start))
            and unit[1] not in ("e", "i")
            and token.text != "d"
        ):
            result.append(Token(TEXT, unit[1], *unit.span()))
            continue
        is_script = previous is not None and (previous.text in ("^", "_") or token.start == token.end)
        may_open = not is_script and (token.kind is NUMBER or token.text in _OPENING)
        result += _spelled_from(token, text) if may_open else [token]
    return result


def _spelled_from(token: Token, text: str) -> list[Token]:
    for pattern, spell in _SPELLINGS:
        if (found := pattern.match(text, token.start)) and (spelling := spell(found)):
            return [new.at(*found.span()) for new in tokenize(spelling)]
    return [token]


def _repeating(found: re.Match[str]) -> str:
    whole, fixed, *parts = found.groups("")
    block = "".join(parts)
    value = Fraction(f"{whole}.{fixed}0") + Fraction(int(block), (10 ** len(block) - 1) * 10 ** len(fixed))
    return rf"{{\frac{{{value.numerator}}}{{{value.denominator}}}}}"


def _in_a_base(found: re.Match[str]) -> str | None:
    digits, base = found[1] or found[2], int(found[3] or found[4])
    return str(int(digits, base)) if int(max(digits)) < base and 1 < base <= 36 else None


_SPELLINGS: list[tuple[re.Pattern[str], Callable[[re.Match[str]], str | None]]] = [
    (_REPEATING, _repeating),
    (_RUNNING_ON, lambda found: found[1]),
    (_IN_A_BASE, _in_a_base),
    (_INNER_PRODUCT, lambda found: None if re.search(r"\d", found[0]) else f"(({found[1]}) · ({found[2]}))"),
]
