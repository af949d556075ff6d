"""Joins the tokens of a number that is written with separators: 1,250 and 12\\,500, or 0,5 with a decimal comma."""

import re

from workbook.notation.tokens import Kind, Token

_COMMA = r"(?:\{,\}|,(?:\\!)?)"
_GROUPED = re.compile(
    rf"(?<![\d.])[1-9]\d{{0,2}}(?:(?:{_COMMA}|\\[,;: ]|[~ \u2009\u202f\xa0])\s?\d{{3}}(?!\d))+(?:\.\d+)?"
)
_DECIMAL_COMMA = re.compile(rf"(?<![\d.])(?<!\d,)(?:\d{{1,3}}(?:\.\d{{3}})+|\d+){_COMMA}\d+(?![.,]?\d)")
_SURELY_DECIMAL = re.compile(
    rf"(?<![\d.,])(?:0{_COMMA}\d|\d{{1,3}}\.\d{{3}}{_COMMA}\d|\d+{_COMMA}(?:\d{{1,2}}|\d{{4,}})(?![.,]?\d))"
)
_MAY_BE_SEPARATED = re.compile(r"\d(?:[,~ \u2009\u202f\xa0]|\{,\}|\\[,;: ])(?:\\!)?\s?\d")
_BRACKETS = {"(": 1, "[": 1, r"\{": 1, r"\langle": 1, ")": -1, "]": -1, r"\}": -1, r"\rangle": -1}


def with_whole_numbers(tokens: list[Token], text: str) -> list[Token]:
    """Between brackets a bare comma is left alone, since (1,250) is a point."""
    if not tokens or not _MAY_BE_SEPARATED.search(text, tokens[0].start, tokens[-1].end):
        return tokens
    places = list(_bracket_depths(tokens))
    outside = (token for token, depth in places if token.kind is Kind.NUMBER and not depth)
    has_decimal_commas = any(_SURELY_DECIMAL.match(text, token.start) for token in outside)
    joined: list[Token] = []
    for token, depth in places:
        if joined and token.start < joined[-1].end:
            continue
        is_index = bool(joined) and (joined[-1].text in ("_", "^") or [t.text for t in joined[-2:]] == ["_", "{"])
        found = None
        if token.kind is Kind.NUMBER and not is_index:
            is_decimal = has_decimal_commas or text.startswith("{,}", token.end)
            found = _DECIMAL_COMMA.match(text, token.start) if is_decimal else None
            if found and (grouped := _GROUPED.match(text, token.start)) and not has_decimal_commas:
                found = grouped
            found = found or _GROUPED.match(text, token.start)
        if (
            found is None
            or ", " in found[0]
            or (depth and re.search(r"\d,\d", found[0]) and _is_item(joined, text, found))
        ):
            joined.append(token)
        elif found.re is _GROUPED:
            joined.append(Token(Kind.NUMBER, re.sub(r"[^\d.]", "", found[0]), *found.span()))
        else:
            whole, fraction = re.split(_COMMA, found[0])
            joined.append(Token(Kind.NUMBER, f"{whole.replace('.', '')}.{fraction}", *found.span()))
    return joined


def _is_item(before: list[Token], text: str, found: re.Match[str]) -> bool:
    """Whether a bracket could hold a list here. It does not when a sign stands next to the number."""
    follows_sign = before[-1].text in ("+", "·", "×", "/") or (before[-1].text == "-" and before[-2].text not in "(,[")
    return not follows_sign and not re.match(r"\s*(?:[-+*/×]|\\times|\\cdot)", text[found.end() : found.end() + 9])


def _bracket_depths(tokens: list[Token]) -> list[tuple[Token, int]]:
    placed, depth = [], 0
    for token in tokens:
        depth = max(0, depth + (_BRACKETS.get(token.text, 0) if token.kind is Kind.SYMBOL else 0))
        placed.append((token, depth))
    return placed
