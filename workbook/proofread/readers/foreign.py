"""Recognises text in a format that has no reader. Read as Markdown, it would show no maths and so look clean."""

from workbook.proofread.lazy_regex import lazy
from workbook.proofread.readers import LATEX_SUFFIXES, NOTEBOOK_SUFFIX

_OPENINGS = {
    "HTML": lazy(r"(?i)\s*+<(?:!doctype html|html[\s>])"),
    "XML": lazy(r"\s*+<(?:\?xml|!DOCTYPE|(?:pretext|book|chapter)[\s>]|(?!svg|math)\w+\s[^<>]{0,500}xml(?:ns|:id))"),
    "RTF": lazy(r"\{\\rtf"),
    "a notebook under another suffix": lazy(r'\s*+\{\s*+"cells"\s*:'),
}
_MATHS = {
    "reStructuredText": lazy(r"(?m)^\.\. math::|(?<![`\w]):math:`[^`\s]"),
    "AsciiDoc": lazy(r"(?m)^\[(?:stem|latexmath)\]$|(?<![`\w])(?:stem|latexmath):\["),
}
_MAY_HAVE_MATHS = ("math:", "stem:", "math]", "stem]")


def foreign_format(text: str, suffix: str) -> str | None:
    """Returns the name of the format."""
    if suffix == NOTEBOOK_SUFFIX:
        return None
    if opened := next((name for name, opening in _OPENINGS.items() if opening.match(text)), None):
        return opened
    # A page with fenced code is Markdown, and only quotes the other format.
    if suffix in LATEX_SUFFIXES or "```" in text or not any(mark in text for mark in _MAY_HAVE_MATHS):
        return None
    return next((name for name, maths in _MATHS.items() if maths.search(text)), None)
