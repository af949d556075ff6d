"""Opens a PDF, or says why it cannot be checked."""

from pathlib import Path

import pypdfium2
from pypdfium2 import raw

from workbook.errors import InputError

_LOCKED = (raw.FPDF_ERR_PASSWORD, raw.FPDF_ERR_SECURITY)


def opened(path: Path) -> pypdfium2.PdfDocument:
    try:
        with path.open("rb") as file:
            start = file.read(1024)
        return pypdfium2.PdfDocument(path)
    except OSError as error:
        raise InputError(f"this file cannot be read: {error.strerror or 'it is not an ordinary file'}.") from None
    except pypdfium2.PdfiumError as error:
        if b"%PDF" not in start:
            cause = "is not a PDF, though its name says so. Give it its own suffix" if start else "is empty"
            raise InputError(f"this file {cause}.") from None
        if error.err_code in _LOCKED:
            raise InputError("this PDF is encrypted. Save a copy with no password, and check that.") from None
        raise InputError("this PDF is damaged or has no pages. Export or download it again.") from None


def renumbers_glyphs(document: pypdfium2.PdfDocument) -> bool:
    """Whether a program saved it that gives glyphs new codes, so that those of TeX's fonts mean nothing."""
    return any(name in document.get_metadata_value("Producer") for name in ("Quartz", "cairo", "Skia", "Microsoft"))


def refuse_untrusted(document: pypdfium2.PdfDocument, fonts: set[str]) -> None:
    """Declines the programs that give formulas wrong letters, or none, with no sign that they have."""
    maker = f"{document.get_metadata_value('Creator')} {document.get_metadata_value('Producer')}"
    if "Typora" in maker:
        raise InputError("this PDF is from Typora, which draws formulas as pictures. Check the Markdown file.")
    if "Quartz" in maker and any("CambriaMath" in font.replace("-", "") for font in fonts):
        raise InputError("this PDF is from Word for Mac, whose formulas have wrong letters. Check the Word file.")
