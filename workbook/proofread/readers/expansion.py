"""Reads a document with its macros and escapes written out."""

import re
from collections.abc import Iterable

from workbook.proofread.lazy_regex import lazy
from workbook.proofread.readers import CELL_BREAK, LATEX_SUFFIXES, format_of
from workbook.proofread.readers.escapes import unescaped
from workbook.proofread.readers.macros import Surroundings, expanded
from workbook.proofread.readers.reading import Reading
from workbook.proofread.readers.siunitx import with_plain_quantities
from workbook.proofread.readers.tracing import Piece, Traced

_WIDE_SPACE = lazy(
    r"\\(?<!\\\\)(?:[;: ] *+(?:\\[;: ] *+){2,}+(?!\\text|\\mathrm)|, *+(?:\\, *+){3,}+|hfill(?![A-Za-z])"
    r"|hspace\*?\{(?:[\d.]{1,6} ?(?:em|cm|in)|[1-9]\d ?(?:pt|mm|px))\})"
)
# A star only lets a matrix say how its columns are lined up.
_STARRED = lazy(r"(\\(?:begin|end)\{[pbBvV]?(?:small)?matrix)\*\}(?:\s*\[[lcr]\])?")
# These print nothing in a formula. The last is a label of bookdown.
_SETTING = lazy(
    r"\\(?:(?:set|addto)(?:length|counter)|newcolumntype)\s*(?:\\[A-Za-z]+|\{[^{}]{1,40}\})\s*"
    r"\{(?:[^{}]|\{[^{}]{0,40}\}){0,80}\}|\\(?:ref)?stepcounter\{\w{1,40}\}"
    r"|\\rule(?:\[[^\]]{1,20}\])?\{0[a-z]{2}\}\{[^{}]{1,20}\}"
    r"|\\(?:arraycolsep|tabcolsep|jot|[a-z]{0,12}penalty) *=? *-?[\d.]{1,8}(?: ?(?:pt|em|ex|mm|cm|in))?"
    r"|\(\\#eq:[\w/-]{1,80}\)"
)


def read_expanded(cells: Iterable[str], suffix: str, surroundings: Surroundings) -> tuple[Reading, Traced]:
    """Returns the reading, and the trace from its text back to the joined cells."""
    form, is_latex = format_of(suffix), suffix.lower() in LATEX_SUFFIXES
    cells = list(cells)
    document = Traced(typeset := CELL_BREAK.join(map(form.typeset, cells)))
    if not is_latex:
        document = unescaped(document)
    if "\\" in document.text:
        document = expanded(document, surroundings.macros, surroundings.load, scoped=is_latex)
        document = _with_plain_gaps(with_plain_quantities(document))
        document = document.edited(Piece(" ", *found.span()) for found in _SETTING.finditer(document.text))
        document = document.edited(Piece(m[1] + "}", *m.span()) for m in _STARRED.finditer(document.text))
    reading = form.read(document.text)
    if names := "|".join(map(re.escape, surroundings.examples)):
        opener = re.compile(
            rf"(?m)\\(?:begin\{{(?:{names})\*?\}}|(?:{names})(?![A-Za-z]))"
            rf"|^[ \t>]*+(?:`{{3,}}+|~{{3,}}+|:{{3,}}+) *+\{{?(?:#[\w-]+ +)?\.?(?:{names})(?![\w-])"
        )
        # A macro may write an example's opener or be one, and typesetting blanks a fence.
        written = [found.span() for found in opener.finditer(typeset if is_latex else CELL_BREAK.join(cells))]
        spans = [*document.from_source(written), *(found.span() for found in opener.finditer(document.text))]
        reading = reading._replace(sections=sorted({*reading.sections, *(start for start, _ in spans)}))
    return reading, document


def _with_plain_gaps(document: Traced) -> Traced:
    r"""Writes each wide space as \quad, which parts two equations that stand side by side."""
    return document.edited(Piece(r"\quad ", *found.span()) for found in _WIDE_SPACE.finditer(document.text))
