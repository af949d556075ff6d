"""Reads LaTeX."""

import re

from workbook.proofread.lazy_regex import lazy
from workbook.proofread.readers.delimiters import find_maths
from workbook.proofread.readers.reading import Reading, blanked, blanked_at

# An escaped backslash or percent sign is matched first, so that it opens no comment.
_NOT_TYPESET = lazy(
    r"(?P<kept>\\[\\%])|%[^\n]*"
    r"|\\begin\{(?P<name>[vV]erbatim\*?|lstlisting|minted|comment|alltt|filecontents\*?)\}.*?(?:\\end\{(?P=name)\}|\Z)"
    r"|\\(?:verb\*?|lstinline)(?P<mark>[^\w\s{])[^\n]{0,500}?(?P=mark)"
    r"|\\(?:url|lstinline|[sx]out)\{[^{}\n]{0,500}\}|(?<=\n\\end\{document\}).*",
    re.DOTALL,
)
# \iff and the tests that take arguments have no \fi, and a conditional that is only being defined opens nothing.
_CONDITIONAL = lazy(
    r"\\(?:newif|let\s*\\[A-Za-z@]+\s*=?)\s*\\[A-Za-z@]+"
    r"|\\(?P<word>if0|if(?!f\b|thenelse|toggle|bool|str|def(?!ined))[A-Za-z@]*|(?:else|fi)(?![A-Za-z]))"
)
SECTION = lazy(
    r"\\(?:part|chapter|(?:sub)*section|paragraph|exercise|problem|question|input|include|subfile)(?![A-Za-z])"
    r"|\\begin\{(?:example|exercise|problem|question|theorem|lemma|proposition|definition)"
)


def typeset_latex(text: str) -> str:
    """Blanks comments, verbatim text, and the branches that \\iffalse and \\iftrue switch off."""
    text = _NOT_TYPESET.sub(lambda match: match["kept"] or blanked(match[0]), text)
    opened: list[str] = []
    spans, start, level = [], 0, 0
    for found in _CONDITIONAL.finditer(text):
        word = found["word"] or ""
        if word.startswith("if"):
            opened.append(word)
        if not word or not opened:
            continue
        if level == len(opened) and word in ("else", "fi"):
            spans.append((start, found.end()))
            level = 0
        elif not level and (word in ("iffalse", "if0") or (word, opened[-1]) == ("else", "iftrue")):
            start, level = found.start(), len(opened)
        if word == "fi":
            opened.pop()
    return blanked_at([*spans, (start, len(text))] if level else spans, text)


def read_latex(text: str) -> Reading:
    return Reading(text, find_maths(text), [found.start() for found in SECTION.finditer(text)])
