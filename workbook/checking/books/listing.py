"""Lists the documents to check: those that are named, those in folders, and those that a book's files include."""

# Paths are kept as text: `Path` is slow over thousands of files, and raises on a name that is too long.
# ruff: noqa: PTH112, PTH114, PTH116, PTH120, PTH122

import os
import stat
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from workbook import limits
from workbook.checking.books.project import PretextProjects, Projects
from workbook.checking.books.settings import Settings, SettingsFinder, relative
from workbook.checking.books.sites import Sites
from workbook.checking.converters import CONVERTERS, PRETEXT_SUFFIXES, TRANSLATORS
from workbook.errors import InputError, WorkbookError
from workbook.files.decoding import read_stream
from workbook.proofread.readers import LATEX_SUFFIXES, SUFFIXES
from workbook.proofread.readers.macros import Surroundings

SPEC_SUFFIX = ".toml"
KNOWN_SUFFIXES = SUFFIXES | {SPEC_SUFFIX, *CONVERTERS, *TRANSLATORS}
_STANDARD_INPUT = "-"
# Office keeps a lock file beside each document that is open.
_HIDDEN = (".", "~$")
_SAVE_AS = dict.fromkeys((".doc", ".odt", ".rtf", ".pages"), ".docx") | dict.fromkeys((".ppt", ".pps", ".odp"), ".pptx")


class Document(NamedTuple):
    """Its file is read unless `text` is given. `error` is why there is nothing to read."""

    name: str
    suffix: str
    size: int = 0
    text: str | None = None
    error: WorkbookError | None = None
    is_named: bool = True
    surroundings: Surroundings | None = None


class Listing:
    """Has each file once, with its settings. `excluded` are the files that their settings leave out."""

    def __init__(self, finder: SettingsFinder) -> None:
        self.documents: list[Document] = []
        self.settings: list[Settings] = []
        self.excluded: list[str] = []
        self._unread: list[str] = []
        self._finder = finder
        self._seen: set[str] = set()
        self._sites = Sites()
        self._projects = dict.fromkeys(LATEX_SUFFIXES, Projects()) | dict.fromkeys(PRETEXT_SUFFIXES, PretextProjects())

    @property
    def passed_over(self) -> list[str]:
        """What was met in a folder or included by a file, and is not among the documents under any name."""
        unread = {self._finder.real(name): name for name in self._unread}
        return [name for real, name in unread.items() if real not in self._seen and not self._finder.excludes(name)]

    def add(self, document: Document, settings: Settings | None = None) -> None:
        settings = settings or self._finder.of(document.name)
        if settings.macros or settings.examples:
            macros, loaded, _ = document.surroundings or Surroundings({}, {})
            surroundings = Surroundings({**macros, **dict(settings.macros)}, loaded, settings.examples)
            document = document._replace(surroundings=surroundings)
        self.documents.append(document)
        self.settings.append(settings)

    def add_named(self, name: str, input_suffix: str) -> None:
        if name == _STANDARD_INPUT:
            self.add(_standard_input(input_suffix))
            return
        if not os.path.isdir(name):
            self._add_file(name, is_named=True)
            return
        refusals: list[OSError] = []
        paths = list(_entries_in(name, refusals))
        if not paths and self._finder.excludes(name):
            self.excluded.append(name)
        documents = {path for path in paths if _is_document(path)}
        # Among other documents, PDFs are mostly their figures and their printed copies.
        documents = {path for path in documents if not path.lower().endswith(".pdf")} or documents
        for path in paths:
            if path in documents or self._finder.excludes(path):
                self._add_file(path, is_named=False)
            else:
                self._unread.append(path)
        for refusal in refusals:
            if not self._finder.excludes(refusal.filename):
                error = InputError(f"the folder cannot be read ({refusal.strerror}). Check its permissions.")
                self.add(Document(refusal.filename, "", error=error))

    def _add_file(self, name: str, *, is_named: bool) -> None:
        """Adds a file and, if it is LaTeX or PreTeXt, those that it includes."""
        if not self._is_new(name):
            return
        suffix, size = os.path.splitext(name)[1].lower(), _size(name)
        document = Document(name, suffix, size, is_named=is_named)
        if suffix and suffix not in KNOWN_SUFFIXES:
            document = document._replace(error=unknown_format(suffix))
        if suffix not in self._projects or not size:
            macros = self._sites.macros_in(os.path.dirname(self._finder.real(name)))
            self.add(document._replace(surroundings=Surroundings(macros, {})))
            return
        (_, own), *included = self._projects[suffix].files_of(Path(name))
        self.add(document._replace(surroundings=own))
        for file, surroundings in included:
            inner = str(file) if Path(name).is_absolute() else relative(file, Path())
            if surroundings is None:
                self._unread.append(inner)
            elif self._is_new(inner):
                kind = file.suffix.lower()
                is_text = is_named and kind in LATEX_SUFFIXES
                self.add(Document(inner, kind, _size(inner), is_named=is_text, surroundings=surroundings))

    def _is_new(self, name: str) -> bool:
        """Whether a file is to be checked, and has not been met under any name."""
        if self._finder.excludes(name):
            self.excluded.append(name)
            return False
        if (real := self._finder.real(name)) in self._seen:
            return False
        self._seen.add(real)
        return True


def unknown_format(suffix: str) -> InputError:
    cure = (
        f"Save it as {_SAVE_AS[suffix]}" if suffix in _SAVE_AS else f"Choose from {', '.join(sorted(KNOWN_SUFFIXES))}"
    )
    return InputError(f"`{suffix}` is not a format that can be checked. {cure}.")


def _size(name: str) -> int:
    """Returns a plain file's size, or else 0. What is wrong with the file is reported when it is read."""
    try:
        status = os.stat(name)
    except (OSError, ValueError):
        return 0
    return status.st_size if stat.S_ISREG(status.st_mode) else 0


def _entries_in(top: str, refusals: list[OSError]) -> Iterator[str]:
    """Yields the files, and the links to folders, which are not followed."""
    for folder, inner, names in os.walk(top, onerror=refusals.append):
        inner[:] = sorted(name for name in inner if not _is_skipped(folder, name))
        links = [name for name in inner if os.path.islink(f"{folder}/{name}")]
        yield from (str(Path(folder, name)) for name in sorted(names + links) if not name.startswith(_HIDDEN))


def _is_document(path: str) -> bool:
    # Reading a named pipe would wait for ever.
    return os.path.splitext(path)[1].lower() in KNOWN_SUFFIXES and not Path(path).is_fifo()


def _is_skipped(folder: str, name: str) -> bool:
    if name.startswith(".") or name == "node_modules":
        return True
    return any(os.path.lexists(f"{folder}/{name}/{mark}") for mark in ("pyvenv.cfg", "conda-meta"))


def _standard_input(suffix: str) -> Document:
    try:
        if sys.stdin is None:
            raise InputError("standard input is closed. Name a file.")
        text = read_stream(sys.stdin.buffer, limits.DOCUMENT_BYTES)
    except InputError as error:
        return Document(_STANDARD_INPUT, suffix, error=error)
    return Document(_STANDARD_INPUT, suffix, len(text), text)
