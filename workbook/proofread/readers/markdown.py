"""Reads Markdown, with R Markdown, Quarto and MyST, and plain text, such as a web page saved as text."""

import re

from workbook.proofread.lazy_regex import lazy
from workbook.proofread.readers.code import without_code
from workbook.proofread.readers.delimiters import find_maths
from workbook.proofread.readers.reading import Reading, blanked

_FRONT_MATTER = lazy(r"\A---[ \t]*\n[\w\"'-]+:.*?\n(?:---|\.\.\.)[ \t]*$", re.DOTALL | re.MULTILINE)
# A definition under `header-includes` is kept, for the macro that it gives.
_METADATA = lazy(r"(\\(?:(?:re)?newcommand|def|DeclareMathOperator|usepackage)\b[^\n]*)|[^\n]")
_QUOTE_MARKS = lazy(r"^(?: {0,3}>)+", re.MULTILINE)
_HEADING = lazy(
    r"^ {0,3}#{1,6}[ \t]|^[^\n$\\]++\n(?:={3,}|-{3,})[ \t]*$"
    r"|^ {0,3}:{3,}+ *+\{? *+(?:#(?:exm|exr|thm|lem|def)-|(?:\.|prf:)?(?:example|exercise|theorem|lemma|definition)\b)",
    re.MULTILINE,
)
# A short line by itself that does not end as a sentence or a lead-in does.
_TITLE = lazy(r"\n\n(?=\w)[^\n$=\\]{2,50}(?<=[\w)）])(?=\n\n)")
_PLAIN_HEADING = lazy(r"#(?<![^\n]#)#{0,2}[ \t]")


def typeset_markdown(text: str) -> str:
    text = _FRONT_MATTER.sub(lambda head: _METADATA.sub(lambda found: found[1] or blanked(found[0]), head[0]), text)
    return _QUOTE_MARKS.sub(lambda marks: blanked(marks[0]), without_code(text, indented=True))


def read_markdown(text: str) -> Reading:
    return Reading(text, find_maths(text), [found.start() for found in _HEADING.finditer(text)])


def typeset_plain(text: str) -> str:
    return without_code(text, indented=False)


def read_plain(text: str) -> Reading:
    sections = [found.start() for found in _PLAIN_HEADING.finditer(text)]
    return Reading(text, find_maths(text), sections, tuple(found.start() + 2 for found in _TITLE.finditer(text)))
