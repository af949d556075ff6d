"""Lists the digits, round brackets and signs that a Word equation prints, so that it can be held to its LaTeX."""

import re
from collections.abc import Iterator
from functools import lru_cache
from xml.etree.ElementTree import Element, fromstring

from workbook.render.html_marks import marks_of_text

_OPENING = re.compile(r"<m:oMath\b")


@lru_cache(maxsize=8192)
def marks_of_word(source: str) -> str:
    root = fromstring(f'<source xmlns:m="m" xmlns:w="w">{source}</source>')
    return marks_of_text(" ".join(_printed(root)), binomial='"noBar"' in source)


def count_omml(source: str) -> int:
    return len(_OPENING.findall(source))


def _printed(node: Element) -> Iterator[str]:
    if node.tag == "{m}d":
        yield _bracket(node, "begChr", "(")
    yield node.text or ""
    for child in node:
        yield from _printed(child)
    if node.tag == "{m}d":
        yield _bracket(node, "endChr", ")")


def _bracket(delimited: Element, end: str, default: str) -> str:
    stated = delimited.find("{m}dPr/{m}" + end)
    return default if stated is None else stated.get("{m}val", "")
