"""Zips files, with the same bytes at any time and on any system."""

from collections.abc import Mapping
from io import BytesIO
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

# Markup repeats itself so much that a harder search for repeats gains little.
_EFFORT = 2


def zipped(files: Mapping[str, bytes]) -> bytes:
    with ZipFile(packed := BytesIO(), "w") as archive:
        for name, content in files.items():
            # A ZipInfo has a fixed date.
            entry = ZipInfo(name)
            entry.create_system = 0
            archive.writestr(entry, content, ZIP_DEFLATED, _EFFORT)
    return packed.getvalue()
