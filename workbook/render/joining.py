"""Joins PDFs into one."""

import re
from collections.abc import Iterable
from contextlib import closing
from hashlib import sha256
from io import BytesIO

import pypdfium2

_FILE_ID = re.compile(rb"/ID\s*\[\s*<(\w+)>\s*<(\w+)>")


def joined_pdf(files: Iterable[bytes], *, two_sided: bool = False) -> bytes:
    """The same files give the same bytes. With `two_sided`, blank pages make each start on a new leaf."""
    # Otherwise a new document is stamped with the time.
    pypdfium2.raw.FPDF_SetSandBoxPolicy(pypdfium2.raw.FPDF_POLICY_MACHINETIME_ACCESS, False)
    digest, saved = sha256(), BytesIO()
    with closing(pypdfium2.PdfDocument.new()) as whole:
        for content in files:
            digest.update(content)
            with closing(pypdfium2.PdfDocument(content)) as part:
                whole.import_pages(part)
                if two_sided and len(part) % 2:
                    whole.new_page(*part.get_page_size(len(part) - 1)).close()
        whole.save(saved)
    # PDFium draws the file's id at random. One of the same length moves no offset.
    with saved.getbuffer() as pdf:
        *_, found = _FILE_ID.finditer(pdf)
        for start, end in (found.span(1), found.span(2)):
            pdf[start:end] = digest.hexdigest().upper().encode()[: end - start]
        return bytes(pdf)
