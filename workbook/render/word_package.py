"""Packs what the templates of docx/ write into a Word file, with the same bytes every time."""

from base64 import b64decode
from datetime import datetime
from io import BytesIO
from typing import Any
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

import docx
from docx.document import Document
from docx.oxml import parse_xml
from docx.oxml.ns import qn
from docx.shared import Cm, Emu
from docx.text.run import Run

from workbook.errors import InputError
from workbook.render.written import Written

_WIDEST_PICTURE = Cm(16.5)
# Word requires a date, and the real one would make each build differ.
_EPOCH = datetime(2000, 1, 1)


def packaged(written: Written) -> bytes:
    try:
        source = parse_xml(written.text)
    except SyntaxError as error:
        if not written.own_templates:
            raise
        names = ", ".join(map(str, written.own_templates))
        raise InputError(f"{names}: the Word source is not well-formed XML ({error.msg}). Correct it.") from None
    document = docx.Document()
    properties = document.core_properties
    properties.title, properties.language = source.get("title", "")[:255], source.get("language", "")
    properties.author = properties.comments = ""
    properties.created = properties.modified = _EPOCH
    document.styles.element[:] = source.findall(f"{qn('w:styles')}/*")
    _place_pictures(source, document)
    document.element.body[:] = source.findall(f"{qn('w:body')}/*")
    for section in document.sections:
        blank = section.footer.paragraphs[0]._p
        blank.getparent()[:] = source.findall(f"{qn('w:ftr')}/*") or [blank]
    for key, relation in list(document.part.package.rels.items()):
        if relation.reltype.endswith("/thumbnail"):
            del document.part.package.rels[key]
    for key, relation in list(document.part.rels.items()):
        # These belong to python-docx's own styles, which ours have replaced.
        if relation.reltype.endswith(("/stylesWithEffects", "/numbering")):
            del document.part.rels[key]
    document.save(saved := BytesIO())
    return _undated(saved)


def _place_pictures(source: Any, document: Document) -> None:
    for number, placeholder in enumerate(list(source.iter("picture")), 1):
        run = placeholder.getparent()
        run.remove(placeholder)
        shape = Run(run, document).add_picture(BytesIO(b64decode(placeholder.text)))
        if shape.width > _WIDEST_PICTURE:
            shape.width, shape.height = _WIDEST_PICTURE, Emu(shape.height * _WIDEST_PICTURE // shape.width)
        description = run.find(f".//{qn('wp:docPr')}")
        description.attrib.update({"id": str(number), "name": f"Figure {number}", "descr": placeholder.get("alt", "")})


def _undated(package: BytesIO) -> bytes:
    with ZipFile(package) as dated, ZipFile(packed := BytesIO(), "w") as archive:
        for name in dated.namelist():
            entry = ZipInfo(name)
            entry.create_system = 0
            archive.writestr(entry, dated.read(name), ZIP_DEFLATED)
    return packed.getvalue()
