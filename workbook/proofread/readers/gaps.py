r"""Writes each wide space as \quad, which parts two equations that stand side by side."""

from workbook.proofread.lazy_regex import lazy
from workbook.proofread.readers.tracing import Piece, Traced

_WIDE_SPACE = lazy(
    r"\\(?<!\\\\)(?:[;: ] *+(?:\\[;: ] *+){2,}+(?!\\text|\\mathrm)|, *+(?:\\, *+){3,}+|hfill(?![A-Za-z])"
    r"|hspace\*?\{(?:[\d.]{1,6} ?(?:em|cm|in)|[1-9]\d ?(?:pt|mm|px))\})"
)


def with_plain_gaps(document: Traced) -> Traced:
    return document.edited(Piece(r"\quad ", *found.span()) for found in _WIDE_SPACE.finditer(document.text))
