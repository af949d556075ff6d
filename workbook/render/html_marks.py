"""Lists the digits, round brackets and signs that MathML prints, so that it can be held to its LaTeX."""

import re
from collections.abc import Iterator
from functools import lru_cache
from xml.etree.ElementTree import Element, fromstring

from workbook.render.typst_marks import marks_of_latex

_BOLD_DIGITS = str.maketrans("𝟎𝟏𝟐𝟑𝟒𝟓𝟔𝟕𝟖𝟗", "0123456789")
_OPENING = re.compile(r"<math\b")


@lru_cache(maxsize=8192)
def marks_of_html(source: str) -> str:
    return marks_of_text(" ".join(_printed(fromstring(source))), binomial='linethickness="0"' in source)


def marks_of_text(printed: str, *, binomial: bool) -> str:
    marks = marks_of_latex(printed.translate(_BOLD_DIGITS))
    # LaTeX does not spell out a binomial coefficient's brackets.
    return marks.replace("(", "").replace(")", "") if binomial else marks


def count_mathml(source: str) -> int:
    return len(_OPENING.findall(source))


def _printed(node: Element) -> Iterator[str]:
    yield node.text or ""
    # A root's index is read first, but stored last.
    for child in reversed(node) if node.tag == "mroot" else node:
        yield from _printed(child)
        yield child.tail or ""
