"""Reads LaTeX."""

import re

from workbook.proofread.readers.delimiters import find_maths
from workbook.proofread.readers.reading import Reading, blanked

# An escaped backslash or percent sign is matched first, so that it opens no comment.
_NOT_TYPESET = re.compile(
    r"(?P<kept>\\[\\%])|%[^\n]*"
    r"|\\begin\{(?P<name>[vV]erbatim\*?|lstlisting|minted|comment|alltt)\}.*?(?:\\end\{(?P=name)\}|\Z)"
    r"|\\(?:verb\*?|lstinline)(?P<mark>[^\w\s{])[^\n]*?(?P=mark)",
    re.DOTALL,
)
_SECTION = re.compile(
    r"\\(?:part|chapter|(?:sub)*section|paragraph|exercise|problem|question)(?![A-Za-z])"
    r"|\\begin\{(?:example|exercise|problem|question|theorem|lemma|proposition|definition)"
)


def read_latex(text: str) -> Reading:
    text = _NOT_TYPESET.sub(lambda match: match["kept"] or blanked(match[0]), text)
    return Reading(text, find_maths(text), [found.start() for found in _SECTION.finditer(text)])
