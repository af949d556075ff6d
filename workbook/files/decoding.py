"""Reads a user's text file, whichever way their editor saved it."""

import os
from pathlib import Path
from typing import BinaryIO

from workbook.errors import InputError

_FIRST_BYTES = 50_000
# DOS and mainframe code pages would win on a page whose only evidence is a × or a ². Without ISO 8859-9, most Turkish
# passes for Windows-1252.
_ENCODINGS = (
    *("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-be", "utf-16-le", "utf-32"),
    *("gb18030", "big5hkscs", "cp932", "cp949", "euc_jis_2004", "cp874", "koi8-r", "koi8-u", "iso8859-9"),
    *(f"cp{page}" for page in range(1250, 1259)),
)


def read_text(path: Path, most_bytes: int) -> str:
    """Returns a file's text, with every line ending as a newline. The caller puts the file's name on an error."""
    return decoded(read_bytes(path, most_bytes), most_bytes)


def read_bytes(path: Path, most_bytes: int) -> bytes:
    try:
        with path.open("rb") as file:
            return _at_most(file, most_bytes)
    except OSError as error:
        if os.path.isdir(path):  # noqa: PTH112 - `Path.is_dir` raises on a name that is too long
            raise InputError("this is a folder. Name a file in it.") from None
        raise InputError(f"the file cannot be read ({error.strerror}). Check its name and folder.") from None


def read_stream(file: BinaryIO, most_bytes: int) -> str:
    return decoded(_at_most(file, most_bytes), most_bytes)


def _at_most(file: BinaryIO, most_bytes: int) -> bytes:
    # Asking for the limit at once would set that much memory aside for the smallest file.
    data = file.read(_FIRST_BYTES)
    if len(data) == _FIRST_BYTES <= most_bytes:
        data += file.read(most_bytes + 1 - _FIRST_BYTES)
    if len(data) > most_bytes:
        raise InputError(f"the file has more than {most_bytes:,} bytes. Split it.")
    return data


def decoded(data: bytes, most_bytes: int) -> str:
    import chardet

    guess = chardet.detect(data, include_encodings=_ENCODINGS, max_bytes=most_bytes, prefer_superset=True)
    unreadable = InputError("the file is not plain text. Save it as text, in UTF-8.")
    if guess["encoding"] is None:
        raise unreadable
    try:
        return with_newlines(data.decode(guess["encoding"]))
    except UnicodeError:
        raise unreadable from None


def with_newlines(text: str) -> str:
    return text.replace("\r\n", "\n").replace("\r", "\n")
