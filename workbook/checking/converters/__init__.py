"""Translates other formats into the Markdown that the checker reads. A converter knows nothing of what formulas say."""

from importlib import import_module
from pathlib import Path

from workbook.checking.converters.translation import Translation
from workbook.errors import InputError

PRETEXT_SUFFIXES = (".ptx", ".xml")
# The module for each suffix of a text file. It has `translate(text)`, and is loaded only when such a file is met.
TRANSLATORS = {
    **dict.fromkeys([".html", ".htm", ".xhtml"], "html"),
    **dict.fromkeys([*PRETEXT_SUFFIXES, ".cnxml"], "xml_books"),
    ".rst": "rst",
}
# The same for other files. It has `convert(path, jobs)`.
CONVERTERS: dict[str, str] = {".epub": "epub", ".pdf": "pdf"}
CONVERTERS |= dict.fromkeys([".docx", ".docm"], "office.word")
CONVERTERS |= dict.fromkeys([".pptx", ".pptm", ".ppsx"], "office.slides")


def translated(path: Path, suffix: str, jobs: int | None) -> Translation:
    """Raises InputError if the file cannot be read. `jobs` is the most processes to use."""
    translation: Translation = import_module(f"{__name__}.{CONVERTERS[suffix]}").convert(path, jobs)
    return translation


def translated_text(text: str, suffix: str) -> Translation:
    try:
        translation: Translation = import_module(f"{__name__}.{TRANSLATORS[suffix]}").translate(text)
    except RecursionError:
        raise InputError("the text is nested too deeply to be read. Close what is left open.") from None
    return translation
