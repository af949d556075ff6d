"""One reader for each format. A reader finds the formulas and knows nothing of what they say."""

from collections.abc import Callable
from typing import NamedTuple

from workbook.proofread.readers.dialects import typeset_asciidoc, typeset_org, typeset_sweave
from workbook.proofread.readers.latex import read_latex, typeset_latex
from workbook.proofread.readers.markdown import read_markdown, read_plain, typeset_markdown, typeset_plain
from workbook.proofread.readers.reading import Reading


class Format(NamedTuple):
    """`typeset` blanks what a reader of the page does not see, and `read` finds the formulas in the rest."""

    typeset: Callable[[str], str]
    read: Callable[[str], Reading]


NOTEBOOK_SUFFIX = ".ipynb"
LATEX_SUFFIXES = (".tex", ".ltx", ".rnw")
CELL_BREAK = "\n\n"
_MARKDOWN, _LATEX = Format(typeset_markdown, read_markdown), Format(typeset_latex, read_latex)
_FORMATS = {
    **dict.fromkeys([".md", ".markdown", ".rmd", ".qmd", ".myst", NOTEBOOK_SUFFIX], _MARKDOWN),
    **dict.fromkeys([".mdx", ".mdown", ".mkd", ".rmarkdown"], _MARKDOWN),
    **dict.fromkeys(LATEX_SUFFIXES, _LATEX),
    ".rnw": Format(typeset_sweave, read_latex),
    ".org": Format(typeset_org, read_markdown),
    **dict.fromkeys([".adoc", ".asciidoc"], Format(typeset_asciidoc, read_markdown)),
    ".txt": Format(typeset_plain, read_plain),
}
SUFFIXES = frozenset(_FORMATS)


def format_of(suffix: str) -> Format:
    """Returns the format of a file's suffix, or Markdown if it has none."""
    return _FORMATS.get(suffix.lower(), _MARKDOWN)


def read(text: str, suffix: str) -> Reading:
    """Reads a document letter for letter, by its file's suffix."""
    form = format_of(suffix)
    return form.read(form.typeset(text))
