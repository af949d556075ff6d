"""Joins PDFs into one."""

import re
from collections.abc import Iterable
from contextlib import closing
from hashlib import sha256
from io import BytesIO
from threading import Lock

import pypdfium2

_TRAILER_BYTES = 400
_FILE_ID = re.compile(rb"/ID\s*\[\s*<(\w+)>\s*<(\w+)>")
# PDFium crashes if two threads call it, even for different documents.
_PDFIUM = Lock()


def joined_pdf(files: Iterable[bytes], *, two_sided: bool = False) -> bytes:
    """The same files give the same bytes. With `two_sided`, blank pages make each start on a new leaf."""
    digest, saved = sha256(), BytesIO()
    with _PDFIUM, closing(_undated_document()) as whole:
        for content in files:
            digest.update(content)
            with closing(pypdfium2.PdfDocument(content)) as part:
                whole.import_pages(part)
                if two_sided and len(part) % 2:
                    whole.new_page(*part.get_page_size(len(part) - 1)).close()
        whole.save(saved)
    # PDFium draws the file's id at random. One of the same length moves no offset.
    with saved.getbuffer() as pdf:
        *_, found = _FILE_ID.finditer(pdf, len(pdf) - _TRAILER_BYTES)
        for start, end in (found.span(1), found.span(2)):
            pdf[start:end] = digest.hexdigest().upper().encode()[: end - start]
    return saved.getvalue()


def _undated_document() -> pypdfium2.PdfDocument:
    pypdfium2.raw.FPDF_SetSandBoxPolicy(pypdfium2.raw.FPDF_POLICY_MACHINETIME_ACCESS, False)
    return pypdfium2.PdfDocument.new()
