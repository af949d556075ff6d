"""The pictures in an instructor's Markdown.

Reading a spec points each link at the copy that a build will keep. That name comes from the file's content, so a text
then says which picture it shows wherever it goes: into a worker, answers.json, a reprint or a feedback page.
"""

import re
from collections.abc import Mapping
from contextlib import suppress
from hashlib import sha256
from os.path import realpath
from pathlib import Path
from typing import Any
from urllib.parse import unquote

from workbook import limits
from workbook.errors import InputError, errors_in
from workbook.files.decoding import read_bytes
from workbook.files.images import Pixels, read_image
from workbook.frozen import Frozen

COPY_NAME = re.compile(r"sources/[0-9a-f]{12}/picture\.(?:png|jpe?g|svg)")
_LINK = re.compile(
    r"`[^`\n]*`|<!--(?s:.*?)-->|(?<!\\)!\[(?P<alt>(?:[^\[\]]|\[[^\[\]]*\])*+)\]"
    r"\(\s*<?(?P<path>[^<>\n\"]{1,400}?\.[A-Za-z]{3,4}|https?:[^\s)]+)>?(?P<caption>\s+\"[^\"\n]*\")?\s*\)"
)
_SUFFIXES = (".png", ".jpg", ".jpeg", ".svg")


class OwnPicture(Frozen):
    path: Path
    original: bytes
    pixels: Pixels


_READ: dict[str, OwnPicture] = {}


def own_picture(name: str) -> OwnPicture | None:
    """Returns the picture that has this copy's name, if it has been read."""
    return _READ.get(name)


def with_pictures(value: Any, folder: Path) -> Any:
    """Reads the pictures in every text of a spec's table, and returns the table with their links rewritten."""

    def linked(link: re.Match[str]) -> str:
        if link["path"] is None:
            return link[0]
        with errors_in(f"the picture `{link['path']}`"):
            if not link["alt"].strip():
                raise InputError("it needs alt text for students who cannot see it, as in ![What it shows](plot.png).")
            return f"![{link['alt']}]({_read(link['path'], folder)}{link['caption'] or ''})"

    if isinstance(value, Mapping):
        return {name: with_pictures(item, folder) for name, item in value.items()}
    if isinstance(value, list):
        return [with_pictures(item, folder) for item in value]
    return _LINK.sub(linked, value) if isinstance(value, str) and "![" in value else value


def read_copies(stored: str, folder: Path, *, needed: bool) -> None:
    """Reads the copies that stored text names. Marking can do without one, and a reprint cannot."""
    for name in dict.fromkeys(COPY_NAME.findall(stored)):
        with suppress(*() if needed else (InputError,)), errors_in(f"the picture `{name}`"):
            if _read(name, folder) != name:
                raise InputError("it has been changed. Restore it from a copy, or build again from the spec.")


def _read(link: str, folder: Path) -> str:
    if "://" in link:
        raise InputError("pictures are not fetched. Save it beside the spec, and give its file's name.")
    home, relative = Path(realpath(folder)), link.replace("\\", "/")
    path = Path(realpath(home / (relative if (home / relative).exists() else unquote(relative))))
    if not path.is_relative_to(home):
        raise InputError("it is outside the spec's folder. Copy it into that folder, or one below it.")
    if (suffix := Path(relative).suffix.lower()) not in _SUFFIXES:
        raise InputError("only PNG, JPEG and SVG can be shown. Save it as one of those.")
    if path.is_file() and path.stat().st_size > limits.PICTURE_BYTES:
        raise InputError(f"it has more than {limits.PICTURE_BYTES:,} bytes. Scale it down.")
    original = read_bytes(path, limits.PICTURE_BYTES)
    name = f"sources/{sha256(original).hexdigest()[:12]}/picture{suffix}"
    _READ[name] = OwnPicture(path, original, _READ[name].pixels if name in _READ else read_image(original, suffix))
    return name
