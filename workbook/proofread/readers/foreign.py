"""Recognises text in another format than its suffix says. Read so, it would show no maths and so look clean."""

from workbook.proofread.lazy_regex import lazy
from workbook.proofread.readers import LATEX_SUFFIXES, NOTEBOOK_SUFFIX

_OPENINGS = {
    "HTML": lazy(r"(?i)\s*+<(?:!doctype html|html[\s>])"),
    "XML": lazy(r"\s*+<(?:\?xml|!DOCTYPE|(?:pretext|book|chapter)[\s>]|(?!svg|math)\w+\s[^<>]{0,500}xml(?:ns|:id))"),
    "a PDF": lazy(r"%PDF-\d"),
    "RTF": lazy(r"\{\\rtf"),
    "a notebook": lazy(r'\s*+\{\s*+"cells"\s*:'),
}
_MATHS = {
    "reStructuredText": lazy(r"(?m)^\.\. math::|(?<![`\w]):math:`[^`\s]"),
    "AsciiDoc": lazy(r"(?m)^\[(?:stem|latexmath)\]$|(?<![`\w])(?:stem|latexmath):\["),
}
_MARKUP = (".html", ".htm", ".xhtml", ".xml", ".ptx", ".cnxml")
# The suffixes under which each is read. The first is the usual one.
_SUFFIXES = {"HTML": _MARKUP, "XML": (".xml", *_MARKUP), "a PDF": (".pdf",), "a notebook": (NOTEBOOK_SUFFIX,)}
_SUFFIXES |= {"reStructuredText": (".rst",), "AsciiDoc": (".adoc", ".asciidoc")}
_MAY_HAVE_MATHS = ("math:", "stem:", "math]", "stem]")


def foreign_format(text: str, suffix: str) -> str | None:
    """Returns what the text is, and what to do about it."""
    name = None if suffix == NOTEBOOK_SUFFIX else _format_in(text, suffix)
    if name is None or suffix in _SUFFIXES.get(name, ()):
        return None
    if name in _SUFFIXES:
        return f"this is {name} under another suffix. Give it the suffix {_SUFFIXES[name][0]}."
    return f"this is {name}, which cannot be checked. Save it as .docx."


def _format_in(text: str, suffix: str) -> str | None:
    if opened := next((name for name, opening in _OPENINGS.items() if opening.match(text)), None):
        return opened
    # A page with fenced code is Markdown, and only quotes the other format.
    if suffix in (*LATEX_SUFFIXES, *_MARKUP) or "```" in text or not any(mark in text for mark in _MAY_HAVE_MATHS):
        return None
    return next((name for name, maths in _MATHS.items() if maths.search(text)), None)
