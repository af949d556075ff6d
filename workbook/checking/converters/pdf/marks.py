"""Shows slips on the page itself: as highlights in a copy of the PDF, and as pictures for the report."""

# `Path` raises on a name that is too long.
# ruff: noqa: PTH112

import os
from base64 import b64encode
from collections.abc import Iterator, Sequence
from contextlib import suppress
from io import BytesIO
from pathlib import Path

from workbook.checking.converters.pdf.opening import opened
from workbook.errors import InputError, errors_in
from workbook.proofread.findings import Box, Finding

# By this an earlier copy is known, and may be replaced.
_MARK = "/WorkbookCopy"
_YELLOW = (255, 221, 51)
_PIXELS_A_POINT = 2.5
# In points.
_MARGIN = 3
_LARGEST_PICTURE = 1_000


def check_target(named: Sequence[str], target: Path) -> None:
    """Refuses, before any work is done, a copy that has no one original or that would replace a user's file."""
    import pikepdf

    if len(named) != 1 or not named[0].lower().endswith(".pdf") or os.path.isdir(named[0]):
        raise InputError("--annotate makes a copy of one PDF. Name just that file.")
    if not os.path.lexists(target):
        return
    with suppress(OSError, pikepdf.PdfError, pikepdf.PasswordError):
        if target.is_file() and not target.samefile(named[0]):
            with pikepdf.open(target) as pdf:
                if _MARK in pdf.Root:
                    return
    raise InputError(f"{target}: this is the original, or another file that is no earlier copy. Choose a new name.")


def annotate(original: Path, findings: Sequence[Finding], target: Path) -> None:
    """Writes a copy with each slip highlighted, and its cure in a note."""
    import pikepdf
    from pikepdf import Dictionary, Name

    copy = BytesIO()
    try:
        with pikepdf.open(original) as pdf:
            for finding in findings:
                assert finding.spot and finding.spot.page
                page, boxes = pdf.pages[finding.spot.page - 1], list(_by_line(finding.boxes))
                note = Dictionary(
                    Type=Name.Annot,
                    Subtype=Name.Highlight,
                    Rect=_around(boxes),
                    QuadPoints=[edge for x, y, u, v in boxes for edge in (x, v, u, v, x, y, u, y)],
                    C=[part / 255 for part in _YELLOW],
                    F=pikepdf.AnnotationFlag.print.value,
                    T="workbook",
                    Contents=finding.message + (f": {finding.cause}" if finding.cause else ""),
                )
                others = page.obj.get(Name.Annots)
                page.obj.Annots = [
                    *(others.as_list() if isinstance(others, pikepdf.Array) else ()),
                    pdf.make_indirect(note),
                ]
            pdf.Root[_MARK] = True
            pdf.save(copy, encryption=pdf.is_encrypted)
    except (pikepdf.PdfError, pikepdf.PasswordError, IndexError):
        raise InputError(f"{original}: this PDF is too damaged to be copied. Export it again.") from None
    try:
        target.write_bytes(copy.getbuffer())
    except OSError as error:
        raise InputError(f"{target}: the copy cannot be written ({error.strerror}). Choose another name.") from None


def picture(path: str, finding: Finding) -> str:
    """Returns the slip's line as it is printed, with the fault highlighted, as the address of a PNG."""
    from PIL import Image, ImageChops, ImageDraw

    assert finding.spot and finding.spot.page
    left, bottom, right, top = _around(finding.context, _MARGIN)
    scale = _PIXELS_A_POINT * min(1, _LARGEST_PICTURE / max(right - left, top - bottom))
    with errors_in(path), opened(Path(path)) as document:
        page = document[finding.spot.page - 1]
        page.set_rotation(0)
        x, y, u, v = page.get_bbox()
        left, bottom, right, top = max(left, x), max(bottom, y), min(right, u), min(top, v)
        if min(right - left, top - bottom) * scale < 3:
            return ""
        printed = page.render(scale, crop=(left - x, bottom - y, u - right, v - top)).to_pil().convert("RGB")
    marker = Image.new("RGB", printed.size, "white")
    for x, y, u, v in _by_line(finding.boxes):
        ImageDraw.Draw(marker).rectangle([scale * edge for edge in (x - left, top - v, u - left, top - y)], _YELLOW)
    file = BytesIO()
    ImageChops.multiply(printed, marker).save(file, "PNG")
    return f"data:image/png;base64,{b64encode(file.getvalue()).decode()}"


def _around(boxes: Sequence[Box], margin: float = 0) -> Box:
    lefts, bottoms, rights, tops = zip(*boxes, strict=True)
    return min(lefts) - margin, min(bottoms) - margin, max(rights) + margin, max(tops) + margin


def _by_line(boxes: Sequence[Box]) -> Iterator[Box]:
    start = 0
    for end in range(1, len(boxes) + 1):
        if end == len(boxes) or boxes[end][0] < boxes[end - 1][0]:
            yield _around(boxes[start:end], 1)
            start = end
