"""Packs what the templates of docx/ write into a Word file, with the fixed parts of docx/parts/."""

import re
import struct
from base64 import b64decode
from functools import cache
from html import escape
from pathlib import PurePosixPath
from xml.parsers import expat

from workbook.errors import InputError
from workbook.files.archive import zipped
from workbook.render.template_folder import TEMPLATES
from workbook.render.written import Written

_DECLARATION = '<?xml version="1.0" encoding="UTF-8" standalone="yes"?>\n'
_LINKS = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
_PICTURE = re.compile(r'<picture(?: alt="([^"]*)")?>([^<]*)</picture>')
_SECTION = re.compile(r"<w:sectPr\b[^>]*(?<!/)>")
# A drawing's lengths are in English Metric Units.
_METRE, _WIDEST_PICTURE = 36_000_000, 5_940_000
_LONGEST_TITLE = 255


def package_docx(written: Written) -> bytes:
    source, stated = written.text, _root_attributes(written)
    declared = {name: link for name, link in stated.items() if name.startswith("xmlns:")} | {"xmlns:r": _LINKS}
    namespaces = " ".join(f'{name}="{escape(link)}"' for name, link in declared.items())
    body, images = _with_drawings(_inside(source, "w:body"))
    body = _SECTION.sub(r'\g<0><w:footerReference w:type="default" r:id="footer1"/>', body)
    links = [("styles", "styles.xml"), ("settings", "settings.xml"), ("footer", "footer1.xml")]
    title, language = stated.get("title", "")[:_LONGEST_TITLE], stated.get("language", "")
    parts = {
        "[Content_Types].xml": _fixed("content-types"),
        "_rels/.rels": _fixed("package-links"),
        "docProps/core.xml": _fixed("properties").format(title=escape(title), language=escape(language)),
        "word/document.xml": f"<w:document {namespaces}><w:body>{body}</w:body></w:document>",
        "word/_rels/document.xml.rels": _relationships([*links, *(("image", name) for name in images)]),
        "word/styles.xml": f"<w:styles {namespaces}>{_inside(source, 'w:styles')}</w:styles>",
        "word/settings.xml": _fixed("settings"),
        "word/footer1.xml": f"<w:ftr {namespaces}>{_inside(source, 'w:ftr').strip() or '<w:p/>'}</w:ftr>",
    }
    texts = {name: (_DECLARATION + xml).encode() for name, xml in parts.items()}
    return zipped(texts | {f"word/{name}": png for name, png in images.items()})


def _root_attributes(written: Written) -> dict[str, str]:
    """Returns the root's attributes and namespaces. It parses all the source, since Word refuses ill-formed XML."""
    found: dict[str, str] = {}
    parser = expat.ParserCreate(namespace_separator=" ")

    def take_root(_: str, attributes: dict[str, str]) -> None:
        found.update(attributes)
        parser.StartElementHandler = parser.StartNamespaceDeclHandler = None

    parser.StartNamespaceDeclHandler = lambda prefix, link: found.update({f"xmlns:{prefix}": link} if prefix else {})
    parser.StartElementHandler = take_root
    try:
        parser.Parse(written.text, True)
    except expat.ExpatError as error:
        if not written.own_templates:
            raise
        names = ", ".join(map(str, written.own_templates))
        raise InputError(f"{names}: the Word source is not well-formed XML ({error}). Correct it.") from None
    return found


def _inside(source: str, tag: str) -> str:
    if (end := source.rfind(f"</{tag}>")) < 0:
        return ""
    return source[source.index(">", source.index(f"<{tag}")) + 1 : end]


def _with_drawings(body: str) -> tuple[str, dict[str, bytes]]:
    """Puts a drawing in place of each `picture`, and returns the images by their names too."""
    images: dict[str, bytes] = {}

    def drawing(picture: re.Match[str]) -> str:
        number = len(images) + 1
        images[f"media/image{number}.png"] = png = b64decode(picture[2])
        width, height = _size(png)
        return _fixed("drawing").format(number=number, alt=picture[1] or "", width=width, height=height)

    return _PICTURE.sub(drawing, body), images


def _size(png: bytes) -> tuple[int, int]:
    across, down = struct.unpack_from(">II", png, png.index(b"IHDR") + 4)
    [dots_a_metre] = struct.unpack_from(">I", png, png.index(b"pHYs") + 4)
    width = min(across * _METRE // dots_a_metre, _WIDEST_PICTURE)
    return width, width * down // across


def _relationships(links: list[tuple[str, str]]) -> str:
    """Each link is a type and a target. Its id is the target's name without the suffix."""
    listed = "".join(
        f'<Relationship Id="{PurePosixPath(target).stem}" Type="{_LINKS}/{kind}" Target="{target}"/>'
        for kind, target in links
    )
    return (
        f'<Relationships xmlns="http://schemas.openxmlformats.org/package/2006/relationships">{listed}</Relationships>'
    )


@cache
def _fixed(part: str) -> str:
    return (TEMPLATES / "docx" / "parts" / f"{part}.xml").read_text(encoding="utf-8")
