"""Reads an EPUB book's pages in their order."""

import posixpath
from pathlib import Path
from urllib.parse import unquote

from workbook import limits
from workbook.checking.converters.html import read_page
from workbook.checking.converters.translation import Translation
from workbook.errors import InputError
from workbook.files.archive import Unzipped
from workbook.files.decoding import decoded
from workbook.files.xml import Element, parse_xml


def convert(path: Path, jobs: int | None) -> Translation:
    book, made = Unzipped(path, "an EPUB book"), Translation()
    package = next(iter(_values(parse_xml(book.needed("META-INF/container.xml")), "rootfile", "full-path")), "")
    contents = parse_xml(book.needed(package))
    links = dict(zip(_values(contents, "item", "id"), _values(contents, "item", "href"), strict=True))
    locks = parse_xml(book[name]) if (name := "META-INF/encryption.xml") in book else contents
    locked = {unquote(link) for link in _values(locks, "CipherReference", "URI")}
    sheets = "".join(book[name].decode("latin-1") for name in book if name.lower().endswith(".css"))
    # A book with no pages is as damaged as one that lacks a page.
    for page in dict.fromkeys(_values(contents, "itemref", "idref") or [""]):
        name = posixpath.normpath(posixpath.join(posixpath.dirname(package), unquote(links.get(page, ""))))
        if name in locked:
            raise InputError("the book is encrypted (DRM). Check a copy that is not.")
        if name.lower().endswith((".svg", ".png", ".jpg", ".jpeg", ".gif")):
            made.unread["page with no text"] += 1
        else:
            read_page(decoded(book.needed(name), limits.DOCUMENT_BYTES), made, posixpath.basename(name), sheets)
    return made


def _values(root: Element, tag: str, attribute: str) -> list[str]:
    return [element.get(attribute, "") for element in root.iter(f"{{*}}{tag}")]
