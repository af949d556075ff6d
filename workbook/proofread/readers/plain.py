"""Reads plain text, such as a web page saved as text."""

import re

from workbook.proofread.lazy_regex import lazy
from workbook.proofread.readers.code import without_code
from workbook.proofread.readers.delimiters import find_maths
from workbook.proofread.readers.reading import Reading

# A short line by itself that does not end as a sentence or a lead-in does.
_TITLE = lazy(r"(?<=\n\n)(?=\w)[^\n$=\\]{2,50}(?<=[\w)）])(?=\n\n)")
_HEADING = lazy(r"^#{1,3}[ \t]", re.MULTILINE)


def typeset_plain(text: str) -> str:
    return without_code(text, indented=False)


def read_plain(text: str) -> Reading:
    sections = [found.start() for found in _HEADING.finditer(text)]
    return Reading(text, find_maths(text), sections, tuple(found.start() for found in _TITLE.finditer(text)))
