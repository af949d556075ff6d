"""Finds the displays and tables that are narrow enough to stand beside the words that lead to them."""

from collections.abc import Iterator, Sequence

from workbook.frozen import replace
from workbook.render.layout.view import Aligned, Grid, Line, Piece, Prose, Text
from workbook.render.layout.widths import is_tall, latex_width, line_width

_WIDEST_TABLE, _CELL_PADDING, _GUTTER = 22.0, 1.2, 1.0
_MOST_ROWS = 6
# The style promises lines of this many ems.
_PDF_LINE = 44


def in_bands(pieces: Sequence[Piece]) -> Iterator[Sequence[Piece]]:
    """Yields each piece alone, or a paragraph with what stands beside it. One more may go on beside a table."""
    pieces, start = _run_in(pieces), 0
    while start < len(pieces):
        count = _sharing(pieces[start : start + 4])
        yield pieces[start : start + count]
        start += count


def _run_in(pieces: Sequence[Piece]) -> list[Piece]:
    """Opens a paragraph with the name of its stage, which then takes no line of its own."""
    merged: list[Piece] = []
    for piece in pieces:
        match merged[-1:], piece:
            case [Prose(name, heads=True)], Prose(line, heads=False):
                merged[-1] = replace(piece, line=name + Line((Text(" "),)) + line)
            case _:
                merged.append(piece)
    return merged


def _sharing(pieces: Sequence[Piece]) -> int:
    match pieces:
        case [Prose(line), Aligned(rows) as display, *rest] if not display.oversized and len(rows) <= _MOST_ROWS:
            width = sum(map(max, zip(*((latex_width(row.left), latex_width(row.right)) for row in rows), strict=True)))
            # The words line up with the top of several rows, and the next display would not line up with this one.
            is_plain = not any(row.reason for row in rows) and (len(rows) == 1 or not is_tall(rows[0].right))
            is_alone = not (rest and isinstance(rest[0], Aligned))
            return 2 if is_plain and is_alone and line_width(line) + _GUTTER + width <= _PDF_LINE else 1
        case [Prose(), Grid(columns) as table, *rest] if table.short and not table.oversized:
            if sum((column.width or column.estimate) + _CELL_PADDING for column in columns) <= _WIDEST_TABLE:
                goes_on = rest and isinstance(rest[0], Prose) and not rest[0].heads
                return 3 if goes_on and all(isinstance(after, Prose | Grid) for after in rest) else 2
    return 1
