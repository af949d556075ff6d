"""Finds where each value of a TOML text is, which tomllib does not tell."""

import re
import tomllib
from typing import Any

_TOKEN = re.compile(
    r'''\#[^\n]*|[\n,=\[\]{}]
    |(?P<word>"""(?:\\.|[^\\])*?"{3,5}|\'\'\'.*?'{3,5}|"(?:\\.|[^\\"])*"|'[^']*'
    |(?:\d{4}-\d\d-\d\d\ (?=\d))?[^\s,=\[\]{}\#"']+)''',
    re.VERBOSE | re.DOTALL,
)


def value_places(text: str) -> dict[str, Any]:
    """Returns a valid text's tables and lists, with a `slice` of the text in place of each plain value."""
    brackets: list[str] = []
    after_equals = False

    def placed(token: re.Match[str]) -> str:
        nonlocal after_equals
        is_value = after_equals or brackets[-1:] == ["["]
        after_equals = token[0] == "="
        if token["word"] and is_value:
            return f"{token.start()}.{token.end()}"
        if token[0] in "[{" and is_value:
            brackets.append(token[0])
        elif token[0] in "]}" and brackets:
            brackets.pop()
        return token[0]

    # Each value becomes the float `start.end`, so that tomllib itself says which key it belongs to.
    return tomllib.loads(_TOKEN.sub(placed, text), parse_float=lambda span: slice(*map(int, span.split("."))))
