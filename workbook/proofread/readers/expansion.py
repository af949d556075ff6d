"""Reads a document with its macros and escapes written out."""

from collections.abc import Iterable

from workbook.proofread.readers import CELL_BREAK, LATEX_SUFFIXES, format_of
from workbook.proofread.readers.escapes import unescaped
from workbook.proofread.readers.gaps import with_plain_gaps
from workbook.proofread.readers.macros import Surroundings, expanded
from workbook.proofread.readers.reading import Reading
from workbook.proofread.readers.siunitx import with_plain_quantities
from workbook.proofread.readers.tracing import Traced


def read_expanded(cells: Iterable[str], suffix: str, surroundings: Surroundings) -> tuple[Reading, Traced]:
    """The trace leads back to the joined cells."""
    form, is_latex = format_of(suffix), suffix.lower() in LATEX_SUFFIXES
    document = Traced(CELL_BREAK.join(map(form.typeset, cells)))
    if not is_latex:
        document = unescaped(document)
    if "\\" in document.text:
        document, _ = expanded(document, surroundings.macros, surroundings.load, scoped=is_latex)
        document = with_plain_gaps(with_plain_quantities(document))
    return form.read(document.text), document
