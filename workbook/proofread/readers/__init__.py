"""One reader for each format. A reader finds the formulas and knows nothing of what they say."""

from workbook.proofread.readers.latex import read_latex
from workbook.proofread.readers.markdown import read_markdown
from workbook.proofread.readers.plain import read_plain
from workbook.proofread.readers.reading import Reading

_READERS = {
    **dict.fromkeys([".md", ".markdown"], read_markdown),
    **dict.fromkeys([".tex", ".ltx"], read_latex),
    ".txt": read_plain,
}
SUFFIXES = frozenset(_READERS)


def read(text: str, suffix: str) -> Reading:
    """Reads a document by its file's suffix, or as Markdown when that is not known."""
    return _READERS.get(suffix.lower(), read_markdown)(text)
