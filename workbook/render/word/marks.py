"""Lists the digits, round brackets and signs that a Word equation prints, so that it can be held to its LaTeX."""

import re
from functools import lru_cache
from html import unescape

from workbook.render.html.marks import marks_of_text

_OPENING = re.compile(r"<m:oMath\b")
# A pair of brackets that grow states both of them before what it holds.
_PRINTED = re.compile(
    r'<[mw]:t(?: [^>]*)?>([^<]*)|<m:d><m:dPr><m:begChr m:val="([^"]*)"/><m:endChr m:val="([^"]*)"/>|</m:d>'
)


@lru_cache(maxsize=8192)
def marks_of_word(source: str) -> str:
    printed, closings = [], []
    for found in _PRINTED.finditer(source):
        text, opening, closing = found.groups()
        if opening is not None:
            closings.append(closing)
        printed.append(text if text is not None else opening if opening is not None else closings.pop())
    return marks_of_text(unescape(" ".join(printed)), binomial='"noBar"' in source)


def count_omml(source: str) -> int:
    return len(_OPENING.findall(source))
