"""Lays a table out, in several parts if it is wider than the page."""

from collections.abc import Mapping, Sequence

from workbook.exercise.markup import Alignment
from workbook.exercise.steps import Blank, Chain, Inline, Table
from workbook.frozen import Frozen, replace
from workbook.maths.expr import Expr, Tuple
from workbook.render.layout.chinese import words
from workbook.render.layout.formulas import break_into_rows, shown
from workbook.render.layout.view import Column, Grid, Line, Maths, Text
from workbook.render.layout.widths import LINE_WIDTH, is_tall, latex_width, line_depth, line_width, text_width
from workbook.render.phrasebook import Phrasebook

_PADDING = 1.2
_WIDEST_TEXT, _WIDEST_FORMULA = 20.0, 28.0
_NARROWEST_WRAPPED = 9.0
_BLANK_NARROWEST, _BLANK_WIDEST, _LETTER = 4.5, 11.0, 1.5
# A shrunken table cannot run on to the next page.
_ROWS_WHEN_SHRUNKEN = 25
_LINES_KEPT_TOGETHER = 12


class _Strip(Frozen):
    """One column's cells, with its header first."""

    cells: tuple[Line, ...]
    width: float
    blank: bool
    wraps: bool
    lettered: bool


def lay_out_table(table: Table, book: Phrasebook, letters: Mapping[str, str]) -> list[Grid]:
    """Returns the table in parts that each fit the page. Each repeats the first column, which names the rows.

    A cell that answers a part has the part's letter, from `letters`.
    """
    least = min(_BLANK_NARROWEST * table.numbers_in_a_blank, _WIDEST_TEXT)
    columns = zip(table.header, *table.rows, strict=True)
    first, *others = _narrowed([_strip(cells, book, least, letters) for cells in columns])
    parts = [[first]]
    for strip in others:
        if len(parts[-1]) > 1 and _width([*parts[-1], strip]) > LINE_WIDTH:
            parts.append([first])
        parts[-1].append(strip)
    return [grid for strips in parts for grid in _grids(strips)]


def _narrowed(strips: list[_Strip]) -> list[_Strip]:
    """Wraps the widest column, if that is enough to keep the table whole."""
    if (excess := _width(strips) - LINE_WIDTH) <= 0:
        return strips
    widest = max(strips, key=lambda strip: strip.width)
    # Whole ems, so that the sum of the widths is not left a rounding error over the line.
    width = float(int(widest.width - excess))
    if widest.blank or width < max(_NARROWEST_WRAPPED, *map(_unbreakable_width, widest.cells)):
        return strips
    return [replace(strip, width=width, wraps=True) if strip is widest else strip for strip in strips]


def lay_out_authors_table(rows: Sequence[tuple[Line, ...]], alignments: Sequence[Alignment]) -> Grid:
    """Keeps a table whole. If it is too wide, its columns wrap, each in proportion to what it can give up."""
    columns = list(zip(*rows, strict=True))
    widest = [max(map(line_width, cells)) for cells in columns]
    least = [max(map(_unbreakable_width, cells)) for cells in columns]
    room = LINE_WIDTH - _PADDING * len(columns)
    share = min(max(room - sum(least), 0) / max(sum(widest) - sum(least), 0.1), 1)
    widths = [low + share * (high - low) for low, high in zip(least, widest, strict=True)]
    laid = (
        Column(align, high, round(width, 1) if width < high - 0.1 else None)
        for align, width, high in zip(alignments, widths, widest, strict=True)
    )
    short = len(rows) <= _LINES_KEPT_TOGETHER
    return Grid(
        tuple(laid), rows[0], tuple(rows[1:]), blank=False, short=short, oversized=sum(least) > room, even=False
    )


def _unbreakable_width(cell: Line) -> float:
    texts = (text_width(word) for run in cell.runs if isinstance(run, Text) for word in words(run.text))
    return max([0, *texts, *(latex_width(run.latex) for run in cell.runs if isinstance(run, Maths))])


def _strip(
    items: tuple[Inline | Blank | None, ...], book: Phrasebook, least_blank: float, letters: Mapping[str, str]
) -> _Strip:
    cells = tuple(_cell(item, book, letters) for item in items)
    blank = any(item is None or isinstance(item, Blank) for item in items)
    lettered = any(cell for item, cell in zip(items, cells, strict=True) if isinstance(item, Blank))
    widest = max(map(line_width, cells))
    wraps = widest > _WIDEST_TEXT and all(
        line_width(Line((run,))) <= _WIDEST_TEXT for cell in cells for run in cell.runs if isinstance(run, Maths)
    )
    width = _WIDEST_TEXT if wraps else widest
    return _Strip(cells, max(width, least_blank * blank + _LETTER * lettered), blank, wraps, lettered)


def _cell(item: Inline | Blank | None, book: Phrasebook, letters: Mapping[str, str]) -> Line:
    """Stacks a long formula, such as a list of many values, in rows."""
    if item is None or isinstance(item, Blank):
        letter = letters.get(item.part) if item else None
        return book.word("part", letter=letter) if letter else Line()
    line = book.line(item)
    if line_width(line) > _WIDEST_FORMULA and (isinstance(item, Expr) or (isinstance(item, Chain) and item.bare)):
        rows = break_into_rows(shown(item).lead, _WIDEST_FORMULA)
        if len(rows) > 1:
            return Line((Maths(r"\begin{aligned} &" + r" \\ &\quad ".join(rows) + r" \end{aligned}", item),))
    return line


def _width(strips: list[_Strip]) -> float:
    return sum(strip.width + _PADDING for strip in strips)


def _grids(strips: list[_Strip]) -> list[Grid]:
    spare, blanks = LINE_WIDTH - _width(strips), sum(strip.blank for strip in strips)
    columns = tuple(_column(strip, max(spare, 0) / max(blanks, 1), centred=blanks > 0) for strip in strips)
    header, *rows = zip(*(strip.cells for strip in strips), strict=True)
    size = _ROWS_WHEN_SHRUNKEN if spare < 0 else len(rows) or 1
    starts = range(0, len(rows) or 1, size)
    short = sum(max(map(line_depth, row)) for row in rows) <= _LINES_KEPT_TOGETHER
    even = all(map(_is_even, strips))
    parts = (tuple(rows[start : start + size]) for start in starts)
    return [Grid(columns, header, part, blanks > 0, short, spare < 0, even) for part in parts]


def _is_even(strip: _Strip) -> bool:
    formulas = (run.latex for cell in strip.cells for run in cell.runs if isinstance(run, Maths))
    return not strip.wraps and not any(map(is_tall, formulas))


def _column(strip: _Strip, share: float, *, centred: bool) -> Column:
    if strip.blank:
        width = round(max(strip.width, min(strip.width + share, _BLANK_WIDEST)), 1)
        return Column("left" if strip.lettered else "center", strip.width, width)
    if strip.wraps:
        return Column("left", strip.width, strip.width)
    return Column("center" if centred else "right" if all(map(_is_number, strip.cells[1:])) else "left", strip.width)


def _is_number(cell: Line) -> bool:
    match cell.runs:
        case (Text(text),):
            return text.isdigit() or text == "–"
        case (Maths(_, meaning),) if meaning is not None:
            tree = shown(meaning).sides[-1]
            return not isinstance(tree, Tuple) and not tree.names()
    return not cell
