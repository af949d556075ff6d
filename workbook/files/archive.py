"""Zips files, with the same bytes at any time and on any system, and opens a user's zip within limits."""

import zlib
from collections.abc import Iterator, Mapping
from io import BytesIO
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile, ZipInfo

from workbook import limits
from workbook.errors import InputError
from workbook.files.decoding import read_bytes

# Markup repeats itself so much that a harder search for repeats gains little.
_EFFORT = 2
_DAMAGE = (BadZipFile, zlib.error, EOFError, OSError, OverflowError, RuntimeError, ValueError)


def zipped(files: Mapping[str, bytes]) -> bytes:
    with ZipFile(packed := BytesIO(), "w") as archive:
        for name, content in files.items():
            # A ZipInfo has a fixed date.
            entry = ZipInfo(name)
            entry.create_system = 0
            archive.writestr(entry, content, ZIP_DEFLATED, _EFFORT)
    return packed.getvalue()


class Unzipped(Mapping[str, bytes]):
    """A zip's files by name, each unpacked when it is asked for. `kind` names the format, as in "an EPUB book"."""

    def __init__(self, path: Path, kind: str) -> None:
        self._damaged = InputError(f"this is not {kind}, or it is damaged or encrypted. Save it again as one.")
        self._room = limits.UNZIPPED_BYTES
        try:
            self._archive = ZipFile(BytesIO(read_bytes(path, limits.ZIP_BYTES)))
        except _DAMAGE:
            raise self._damaged from None
        self._entries = {entry.filename: entry for entry in self._archive.infolist()}

    def __getitem__(self, name: str) -> bytes:
        entry = self._entries[name]
        self._room -= entry.file_size
        if self._room < 0:
            raise InputError(f"the file unpacks to more than {limits.UNZIPPED_BYTES:,} bytes. Split it.")
        return self._unpacked(entry)

    def at_most(self, name: str, most_bytes: int) -> bytes:
        """Returns a file that has a limit of its own, and so takes none of the others' room."""
        if (entry := self._entries[name]).file_size > most_bytes:
            raise InputError(f"the file has more than {most_bytes:,} bytes. Split it.")
        return self._unpacked(entry)

    def _unpacked(self, entry: ZipInfo) -> bytes:
        # Only these methods stop at the size that is asked for, whatever the entry really holds.
        if entry.compress_type not in (ZIP_STORED, ZIP_DEFLATED):
            raise self._damaged
        try:
            with self._archive.open(entry) as file:
                return file.read(entry.file_size)
        except _DAMAGE:
            raise self._damaged from None

    def __contains__(self, name: object) -> bool:
        return name in self._entries

    def __iter__(self) -> Iterator[str]:
        return iter(self._entries)

    def __len__(self) -> int:
        return len(self._entries)

    def needed(self, name: str) -> bytes:
        """Returns a file without which the document is not of its kind."""
        if name not in self:
            raise self._damaged
        return self[name]
