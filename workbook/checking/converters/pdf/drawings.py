"""Takes the lines, shapes and pictures of a page from PDFium."""

from ctypes import addressof, c_float, c_int, c_uint
from itertools import pairwise
from typing import Any

from pypdfium2 import raw

from workbook import limits
from workbook.checking.converters.pdf.atoms import Atom, blot
from workbook.proofread.findings import Box

Matrix = tuple[float, float, float, float, float, float]
Point = tuple[float, float]
# In points: the thickest line, and the tallest thing that may stand in a line of text.
_THIN, _TALL = 2.6, 45
_RECTANGLE = 5


class Drawings:
    """`atoms` are rules, blots and drawn signs. `texts` has each run of text with its matrix, by its address."""

    def __init__(self, page: Any) -> None:
        self.atoms: list[Atom] = []
        self.frames: list[Box] = []
        self.texts: dict[int, tuple[Any, Matrix]] = {}
        for index in range(raw.FPDFPage_CountObjects(page)):
            self._take(raw.FPDFPage_GetObject(page, index), (1, 0, 0, 1, 0, 0))

    def _take(self, item: Any, matrix: Matrix) -> None:
        kind = raw.FPDFPageObj_GetType(item)
        if kind == raw.FPDF_PAGEOBJ_TEXT:
            self.texts[addressof(item.contents)] = item, matrix
            return
        left, bottom, right, top = box = bounds(item, matrix)
        width, height = right - left, top - bottom
        if kind == raw.FPDF_PAGEOBJ_FORM:
            if (count := raw.FPDFFormObj_CountObjects(item)) > limits.PDF_PAGE_MARKS:
                self.atoms.append(blot(box))
                return
            inner = _within(item, matrix)
            for index in range(count):
                self._take(raw.FPDFFormObj_GetObject(item, index), inner)
        elif kind == raw.FPDF_PAGEOBJ_PATH and _is_white(item):
            return
        elif height < _THIN and width > 1.5 * height:
            self.atoms.append(Atom("rule", "", *box, (top + bottom) / 2))
        elif width < _THIN and height > 2 * _THIN:
            self.atoms.append(Atom("sign", "|", *box, (top + bottom) / 2, is_maths=True))
        elif kind == raw.FPDF_PAGEOBJ_PATH:
            self._take_shape(item, matrix, box)
        elif height < _TALL:
            self.atoms.append(blot(box))

    def _take_shape(self, item: Any, matrix: Matrix, box: Box) -> None:
        left, bottom, right, top = box
        width, height, count = right - left, top - bottom, raw.FPDFPath_CountSegments(item)
        if count > _RECTANGLE and width > 100 * height:
            # KaTeX draws a root, an arrow or a brace very long, and shows only a part.
            box = clipped(item, matrix)
            is_root = height > 2.5 * _THIN and 30 < count < 80
            self.atoms.append(Atom("rule", "√", *box, top) if is_root else blot(box))
            return
        outlines = _outlines(item, matrix) if count < 300 else []
        if (len(outlines) > 1 or (count > _RECTANGLE and height > max(3 * width, _TALL / 2))) and (
            brackets := _brackets(outlines, height)
        ):
            self.atoms += brackets
        elif height < _TALL and _goes_round(outlines, box):
            self.frames.append(box)
        elif height < _TALL:
            self.atoms.append(blot(box))


def bounds(item: Any, matrix: Matrix) -> Box:
    left, bottom, right, top = c_float(), c_float(), c_float(), c_float()
    raw.FPDFPageObj_GetBounds(item, left, bottom, right, top)
    (x, y), (u, v) = _moved(left.value, bottom.value, matrix), _moved(right.value, top.value, matrix)
    return min(x, u), min(y, v), max(x, u), max(y, v)


def _moved(x: float, y: float, matrix: Matrix) -> Point:
    a, b, c, d, e, f = matrix
    return a * x + c * y + e, b * x + d * y + f


def _within(item: Any, outer: Matrix) -> Matrix:
    own = raw.FS_MATRIX()
    raw.FPDFPageObj_GetMatrix(item, own)
    linear = (*outer[:4], 0, 0)
    return *_moved(own.a, own.b, linear), *_moved(own.c, own.d, linear), *_moved(own.e, own.f, outer)


def _is_white(path: Any) -> bool:
    fill, is_stroked, colour = c_int(), c_int(), [c_uint() for _ in range(4)]
    raw.FPDFPath_GetDrawMode(path, fill, is_stroked)
    if is_stroked.value or not raw.FPDFPageObj_GetFillColor(path, *colour):
        return False
    return not colour[3].value or min(part.value for part in colour[:3]) > 250


def _point(segment: Any, matrix: Matrix) -> Point:
    x, y = c_float(), c_float()
    raw.FPDFPathSegment_GetPoint(segment, x, y)
    return _moved(x.value, y.value, matrix)


def _outlines(path: Any, matrix: Matrix) -> list[list[Point]]:
    matrix = _within(path, matrix)
    outlines: list[list[Point]] = []
    for index in range(raw.FPDFPath_CountSegments(path)):
        segment = raw.FPDFPath_GetPathSegment(path, index)
        if not outlines or raw.FPDFPathSegment_GetType(segment) == raw.FPDF_SEGMENT_MOVETO:
            outlines.append([])
        outlines[-1].append(_point(segment, matrix))
    return outlines


def clipped(item: Any, matrix: Matrix) -> Box:
    """Returns the bounds of the part that is shown."""
    left, bottom, right, top = bounds(item, matrix)
    clip = raw.FPDFPageObj_GetClipPath(item)
    for path in range(raw.FPDFClipPath_CountPaths(clip)):
        segments = range(raw.FPDFClipPath_CountPathSegments(clip, path))
        if points := [_point(raw.FPDFClipPath_GetPathSegment(clip, path, index), matrix) for index in segments]:
            xs, ys = zip(*points, strict=True)
            left, bottom, right, top = max(left, min(xs)), max(bottom, min(ys)), min(right, max(xs)), min(top, max(ys))
    return left, bottom, right, top


def _goes_round(outlines: list[list[Point]], box: Box) -> bool:
    """Whether a shape comes to all four corners, as a frame does, and no root or stroke."""
    left, bottom, right, top = box
    return len({(2 * x < left + right, 2 * y < bottom + top) for points in outlines for x, y in points}) == 4


def _brackets(outlines: list[list[Point]], height: float) -> list[Atom]:
    """Returns the signs in a shape whose every part is an upright. Office draws both brackets of a pair as one."""
    signs = []
    for points in outlines:
        xs, ys = zip(*points, strict=True)
        if max(ys) - min(ys) < 0.9 * height or max(xs) - min(xs) > height / 2:
            return []
        signs.append(_bracket(points, (min(xs), min(ys), max(xs), max(ys))))
    return signs


def _bracket(points: list[Point], box: Box) -> Atom:
    """Tells a drawn bracket by its two ends, which reach to the side that it faces while its middle does not."""
    left, bottom, right, top = box
    middle, axis = (left + right) / 2, (top + bottom) / 2
    if len(points) <= _RECTANGLE and right - left < _THIN:
        return Atom("sign", "|", *box, axis, is_maths=True)
    crossings = [x for (x, y), (_, v) in pairwise([*points, points[0]]) if (y < axis) != (v < axis)]
    sides = {x < middle for x in crossings}
    ends = {y < axis for x, y in points if (x < middle) not in sides}
    if len(sides) != 1 or len(ends) != 2:
        return blot(box)
    is_square = len({round(x, 1) for x, _ in points}) <= 4
    return Atom("sign", ("[]" if is_square else "()")[False in sides], *box, axis, is_maths=True)
