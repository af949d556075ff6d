"""Reads a formula's shape from its Typst. render/shape.py says what a shape is."""

import re
from collections.abc import Iterator
from functools import lru_cache

from workbook.render.shape import normalised, with_bar

_SETTING = (
    r'#h\([^)]*\)|, (?:size|limits): #[\w.]+|delim: #none, |(?<=class\()"\w+", '
    r'|(?<=said\()"(?:[^"\\]++|\\.)*+", '
)
# A semicolon with a space before it ends a matrix's row.
_MARKUP = r'#reason\[|#(?=")|wide\b|\\\n|(?<! );|[$\]]'
_PRINTED = r'(?:[^"\\#(),&;$\]a-z]++|\\.)++|"(?:[^"\\]++|\\.)*+"|, \w+: |#?[a-z]+\(|.'
# Settings and markup are matched only to be passed over.
_TOKEN = re.compile(rf"{_SETTING}|{_MARKUP}|(cells\(augment: #\(hline: \(\), vline: \(\d+, \)\), |{_PRINTED})")
_SCRIPTS = {", br: ": "_{", ", b: ": "_{", ", tr: ": "^{", ", t: ": "^{"}
_ONLY_A_LOOK = {"attach(", "limits(", "lr(", "cells(", "class(", "op(", "upright(", "bold(", "display(", "stretch("}
_ONLY_A_LOOK |= {"#symbol(", "#strong(", "#box(", "#tall(", "said("}


@lru_cache(maxsize=2048)
def shape_of_typst(source: str) -> str:
    tokens = filter(None, _TOKEN.findall(source))
    # Outside a call, an ampersand only lays a display out.
    shape = "".join([_piece(token, tokens) for token in tokens if token != "&"])
    return normalised(shape.replace("\\\\", "∖").replace("\\", ""))


def count_dollars(source: str) -> int:
    """Counts the dollars that open or close maths."""
    parts = source.replace("\\\\", "").replace('\\"', "").replace("\\$", "").split('"')
    # Every other part is a string, but a last quotation mark with no partner opens none.
    return "".join(parts[:-1:2]).count("$") + parts[-1].count("$")


def _piece(token: str, tokens: Iterator[str]) -> str:
    if token[0] == '"':
        return token[1:-1]
    if token.startswith("cells(augment"):
        return with_bar(_arguments(tokens), int(re.sub(r"\D", "", token)))
    if token in _ONLY_A_LOOK:
        return _arguments(tokens)
    if token[-1] == "(" and token[-2:-1].isalpha():
        return f"{token[:-1]}{{{_arguments(tokens)}}}"
    return token


def _arguments(tokens: Iterator[str]) -> str:
    """Reads to the end of a call."""
    shape, script_end = "", ""
    for token in tokens:
        if token == ")":
            break
        if token in _SCRIPTS:
            shape, script_end = shape + script_end + _SCRIPTS[token], "}"
        else:
            shape += "&" if token == "," else _piece(token, tokens)
    return shape + script_end
