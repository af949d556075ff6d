"""Reads a born-digital PDF from where its glyphs and rules stand. What cannot be made out is never guessed.

A page goes through `glyphs` and `drawings`, `assembly`, `structures`, `lines` and `pieces`, and then joins the `flow`.
"""

from collections import Counter
from functools import partial
from pathlib import Path
from statistics import median
from typing import NamedTuple

import pypdfium2

from workbook import limits
from workbook.checking.converters.pdf.assembly import assembled
from workbook.checking.converters.pdf.drawings import Drawings
from workbook.checking.converters.pdf.flow import Flow
from workbook.checking.converters.pdf.glyphs import Glyphs
from workbook.checking.converters.pdf.lines import lines_of
from workbook.checking.converters.pdf.opening import opened, refuse_untrusted, renumbers_glyphs
from workbook.checking.converters.pdf.pieces import Line, line_of
from workbook.checking.converters.pdf.signs import UNKNOWN
from workbook.checking.converters.pdf.structures import Builder
from workbook.checking.converters.translation import UNREADABLE, Translation
from workbook.errors import InputError
from workbook.progress import counted
from workbook.workers import in_processes, worker_count

# PDFium keeps what it has parsed until the file is closed, so it is opened anew for each batch of pages.
_BATCH = 20
_NO_TEXT, _BITMAPS, _DAMAGED, _CROWDED = "page with no text", "page in Type 3 fonts", "damaged page", "crowded page"
_DECLINED = {
    _NO_TEXT: "this PDF has no text, so it may be a scan, which cannot be checked",
    _BITMAPS: "this PDF is in Type 3 fonts, which do not say what their signs are",
    _DAMAGED: "this PDF is damaged, and none of its pages can be read",
}


class Page(NamedTuple):
    lines: list[Line]
    unread: tuple[str, ...] = ()


def convert(path: Path, jobs: int | None) -> Translation:
    with opened(path) as document:
        count = len(document)
    if count > limits.PDF_PAGES:
        raise InputError(f"this PDF has {count:,} pages, and the most is {limits.PDF_PAGES:,}. Split it.")
    batches = [range(start, min(start + _BATCH, count)) for start in range(0, count, _BATCH)]
    flow, unread = Flow(), Counter[str]()
    with in_processes(partial(_read_pages, path), batches, worker_count(jobs, len(batches))) as results:
        pages = (page for batch in results for page in batch)
        for number, page in enumerate(counted(pages, count, "Reading"), 1):
            unread.update(page.unread)
            flow.page(number, page.lines)
    flow.finish()
    if not flow.length and (reasons := [why for why, _ in unread.most_common() if why in _DECLINED]):
        raise InputError(f"{_DECLINED[reasons[0]]}. Check the file that it was made from.")
    flow.unread += unread
    return flow


def _read_pages(path: Path, indices: range) -> list[Page]:
    with opened(path) as document:
        return [_read_page(document, index) for index in indices]


def _read_page(document: pypdfium2.PdfDocument, index: int) -> Page:
    try:
        page = document[index]
        text = page.get_textpage()
    except pypdfium2.PdfiumError:
        return Page([], (_DAMAGED,))
    try:
        if text.count_chars() > limits.PDF_PAGE_CHARACTERS:
            return Page([], (_CROWDED,))
        drawings = Drawings(page.raw)
        glyphs = Glyphs(text.raw, drawings, is_renumbered=renumbers_glyphs(document))
    finally:
        page.close()
    refuse_untrusted(document, glyphs.fonts)
    if not glyphs.atoms:
        return Page([], (_NO_TEXT,))
    if 2 * glyphs.bitmaps > glyphs.count:
        return Page([], (_BITMAPS,))
    if len(drawings.atoms) + len(drawings.frames) > limits.PDF_PAGE_MARKS:
        return Page([], (_CROWDED,))
    atoms = Builder(assembled(glyphs.atoms, drawings.atoms, drawings.frames)).build()
    body = median(atom.size for atom in glyphs.atoms)
    lines = [line_of(row, body) for row in lines_of(atoms)]
    return Page(lines, ("formula with a sign that cannot be made out",) * sum(map(_is_spoiled, lines)))


def _is_spoiled(line: Line) -> bool:
    # A footnote's rule may be taken for a fraction's bar, which hides the sign of an equality over it.
    pieces = (piece for cell in line.cells for piece in cell)
    claims = (piece for piece in pieces if piece.has_relation or any("=" in text for text, _ in piece.parts))
    return any(UNREADABLE in text or UNKNOWN in text for piece in claims for text, _ in piece.parts)
