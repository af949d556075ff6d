"""Translates other formats into the Markdown that the checker reads. A converter knows nothing of what formulas say."""

from importlib import import_module
from pathlib import Path

from workbook.checking.converters.translation import Translation

# The module for each suffix. It has `convert(path, jobs)`, and is loaded only when such a file is met.
CONVERTERS: dict[str, str] = {}


def translated(path: Path, suffix: str, jobs: int | None) -> Translation:
    """Raises InputError if the file cannot be read. `jobs` is the most processes to use."""
    translation: Translation = import_module(f"{__name__}.{CONVERTERS[suffix]}").convert(path, jobs)
    return translation
