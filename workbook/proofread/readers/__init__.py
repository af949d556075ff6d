"""One reader for each format. A reader finds the formulas and knows nothing of what they say."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass

from workbook.proofread.readers.escapes import unescaped
from workbook.proofread.readers.gaps import with_plain_gaps
from workbook.proofread.readers.latex import read_latex, typeset_latex
from workbook.proofread.readers.macros import Surroundings, expanded
from workbook.proofread.readers.markdown import read_markdown, typeset_markdown
from workbook.proofread.readers.plain import read_plain, typeset_plain
from workbook.proofread.readers.reading import Reading
from workbook.proofread.readers.siunitx import with_plain_quantities
from workbook.proofread.readers.tracing import Traced


@dataclass(frozen=True, slots=True)
class _Format:
    """`typeset` blanks what a reader of the page does not see, and `read` finds the formulas in the rest."""

    typeset: Callable[[str], str]
    read: Callable[[str], Reading]


NOTEBOOK_SUFFIX = ".ipynb"
LATEX_SUFFIXES = (".tex", ".ltx")
CELL_BREAK = "\n\n"
_MARKDOWN, _LATEX = _Format(typeset_markdown, read_markdown), _Format(typeset_latex, read_latex)
_FORMATS = {
    **dict.fromkeys([".md", ".markdown", ".rmd", ".qmd", ".myst", NOTEBOOK_SUFFIX], _MARKDOWN),
    **dict.fromkeys(LATEX_SUFFIXES, _LATEX),
    ".txt": _Format(typeset_plain, read_plain),
}
SUFFIXES = frozenset(_FORMATS)


def read(text: str, suffix: str) -> Reading:
    """Reads a document letter for letter, by its file's suffix, or as Markdown when that is not known."""
    form = _FORMATS.get(suffix.lower(), _MARKDOWN)
    return form.read(form.typeset(text))


def read_expanded(cells: Iterable[str], suffix: str, surroundings: Surroundings) -> tuple[Reading, Traced]:
    """Reads a document with its macros and escapes written out. The trace leads back to the joined cells."""
    form = _FORMATS.get(suffix.lower(), _MARKDOWN)
    document = Traced(CELL_BREAK.join(map(form.typeset, cells)))
    if form is not _LATEX:
        document = unescaped(document)
    document, _ = expanded(document, surroundings.macros, surroundings.load, scoped=form is _LATEX)
    document = with_plain_gaps(with_plain_quantities(document))
    return form.read(document.text), document
