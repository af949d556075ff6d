"""Lists the digits, round brackets and signs that MathML prints, so that it can be held to its LaTeX."""

import re
from functools import lru_cache
from xml.etree.ElementTree import fromstring

from workbook.render.pdf.typst_marks import marks_of_latex
from workbook.render.xml_stencils import BOLD_DIGITS, DIGITS

_UNBOLD = str.maketrans(BOLD_DIGITS, DIGITS)
_OPENING = re.compile(r"<math\b")


@lru_cache(maxsize=8192)
def marks_of_html(source: str) -> str:
    maths = fromstring(source)
    for root in list(maths.iter("mroot")):
        # A root's index is read first, but stored last.
        root[:] = root[::-1]
    return marks_of_text(" ".join(maths.itertext()), binomial='linethickness="0"' in source)


def marks_of_text(printed: str, *, binomial: bool) -> str:
    marks = marks_of_latex(printed.translate(_UNBOLD))
    # LaTeX does not spell out a binomial coefficient's brackets.
    return marks.replace("(", "").replace(")", "") if binomial else marks


def count_mathml(source: str) -> int:
    return len(_OPENING.findall(source))
