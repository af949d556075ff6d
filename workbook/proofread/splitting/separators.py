"""Joins the tokens of a number that is written with separators: 1,250 and 12\\,500, or 0,5 with a decimal comma."""

import re

from workbook.maths.notation.tokens import NAME, NUMBER, SYMBOL, Token
from workbook.proofread.lazy_regex import lazy

_COMMA = r"(?:\{,\}|,(?:\\!)?)"
_SEPARATOR = rf"(?:{_COMMA}|\\[,;: ]|[~ \u2009\u202f\xa0])\s?"
_GROUPED = lazy(rf"(?<![\d.])[1-9]\d{{0,2}}(?:{_SEPARATOR}\d{{3}}(?!\d))+(?:\.\d+)?")
_DECIMAL_COMMA = lazy(rf"(?<![\d.])(?<!\d,)(?:\d{{1,3}}(?:\.\d{{3}})+|\d+){_COMMA}\d+(?![.,]?\d)")
_SURELY_DECIMAL = lazy(
    rf"(?<![\d.,])(?:0{_COMMA}\d|\d{{1,3}}\.\d{{3}}{_COMMA}\d|\d+{_COMMA}(?:\d{{1,2}}|\d{{4,}})(?![.,]?\d))"
)
_MAY_BE_SEPARATED = lazy(rf"\d(?:{_COMMA}\d|{_SEPARATOR}\d{{3}})")
_BRACKETS = {"(": 1, "[": 1, r"\{": 1, r"\langle": 1, ")": -1, "]": -1, r"\}": -1, r"\rangle": -1}


def with_whole_numbers(tokens: list[Token], text: str) -> list[Token]:
    """Makes one token of each such number. Between brackets a bare comma stays, since (1,250) is a point."""
    if not tokens or not _MAY_BE_SEPARATED.search(text, tokens[0].start, tokens[-1].end):
        return tokens
    places = _bracket_depths(tokens)
    outside = (token for token, depth in places if token.kind is NUMBER and not depth)
    has_decimal_commas = any(_SURELY_DECIMAL.match(text, token.start) for token in outside)
    # In `a = 1,3` the comma may as well part two solutions.
    if has_decimal_commas and len(tokens) > 4 and _is_lone_pair(tokens, text):
        return [*tokens[:-3], Token(SYMBOL, "?", tokens[-3].start, tokens[-1].end)]
    joined: list[Token] = []
    for token, depth in places:
        if joined and token.start < joined[-1].end:
            continue
        is_number = token.kind is NUMBER and not _starts_index(joined)
        found = _whole_number(text, token, has_decimal_commas) if is_number else None
        is_list = found and (", " in found[0] or (depth and re.search(r"\d,\d", found[0]) and _is_item(joined, found)))
        joined.append(Token(NUMBER, _digits(found), *found.span()) if found and not is_list else token)
    return joined


def _is_lone_pair(tokens: list[Token], text: str) -> bool:
    name, sign, first, comma, last = tokens[-5:]
    is_pair = sign.text == "=" and comma.text == "," and len(first.text + last.text) == 2 and first.text != "0"
    is_named = name.kind is NAME or (name.text == "&" and len(tokens) > 5 and tokens[-6].kind is NAME)
    return is_pair and is_named and len(_SURELY_DECIMAL.findall(text, tokens[0].start, last.end)) == 1


def _starts_index(before: list[Token]) -> bool:
    texts = [token.text for token in before[-2:]]
    return texts[-1:] in (["_"], ["^"]) or texts == ["_", "{"]


def _whole_number(text: str, token: Token, has_decimal_commas: bool) -> re.Match[str] | None:
    grouped = _GROUPED.match(text, token.start)
    if has_decimal_commas or (not grouped and text.startswith("{,}", token.end)):
        return _DECIMAL_COMMA.match(text, token.start) or grouped
    return grouped


def _digits(found: re.Match[str]) -> str:
    if found.re.pattern == _GROUPED.pattern:
        return re.sub(r"[^\d.]", "", found[0])
    whole, fraction = re.split(_COMMA, found[0])
    return f"{whole.replace('.', '')}.{fraction}"


def _is_item(before: list[Token], found: re.Match[str]) -> bool:
    """Whether a bracket could hold a list here. It does not when a sign stands next to the number."""
    follows_sign = before[-1].text in ("+", "·", "×", "/") or (before[-1].text == "-" and before[-2].text not in "(,[")
    after = found.string[found.end() : found.end() + 9]
    return not follows_sign and not re.match(r"\s*(?:[-+*/×]|\\times|\\cdot)", after)


def _bracket_depths(tokens: list[Token]) -> list[tuple[Token, int]]:
    placed, depth = [], 0
    for token in tokens:
        if token.text in _BRACKETS and token.kind is SYMBOL:
            depth = max(0, depth + _BRACKETS[token.text])
        placed.append((token, depth))
    return placed
