"""Estimates how tall pieces are when set, in centimetres, erring on the tall side."""

from collections.abc import Iterable

from workbook.files.images import Pixels
from workbook.render.layout.view import Aligned, Formula, Item, Picture, Piece, Prose, Verbatim
from workbook.render.layout.widths import LINE_WIDTH, depth, line_depth, line_width

TALL_LINE, SURELY_ONE_PAGE = 1.0, 23.0
_TEXT_LINE, _PICTURE = 0.55, 9.0


def height(pieces: Iterable[Piece]) -> float:
    return sum(map(_height, pieces))


def _height(piece: Piece) -> float:
    if isinstance(piece, Formula):
        return TALL_LINE * depth(piece.latex)
    if isinstance(piece, Prose | Item):
        return _TEXT_LINE * (line_width(piece.line) // LINE_WIDTH + 0.5 + line_depth(piece.line))
    if isinstance(piece, Aligned):
        return sum(_TEXT_LINE * (1 + depth(row.right)) for row in piece.rows)
    if isinstance(piece, Picture):
        pixels = piece.figure
        return 2.54 * pixels.height / pixels.dpi + TALL_LINE if isinstance(pixels, Pixels) else _PICTURE
    if isinstance(piece, Verbatim):
        return _TEXT_LINE * (piece.text.count("\n") + 2)
    row_height = TALL_LINE if piece.blank else 1.3 * _TEXT_LINE
    return row_height * sum(max(map(line_depth, row)) for row in (piece.header, *piece.rows))
