"""Lays out what an instructor wrote in Markdown."""

from collections.abc import Iterator

from workbook.exercise.markup import Image, Latex, Markup, Passage, Stretch, Tabular
from workbook.exercise.own_pictures import own_picture
from workbook.render.layout.chinese import without_italics
from workbook.render.layout.tables import lay_out_authors_table
from workbook.render.layout.view import Formula, Item, Line, Maths, Picture, Piece, Prose, Text


def pieces_of(markup: Markup) -> Iterator[Piece]:
    # A display or a table is set at the margin and so ends the open lists. An item opens at most one more.
    open_lists = 0
    for block in markup.blocks:
        match block:
            case Passage(runs, depth, marker):
                open_lists = min(depth, open_lists + bool(marker))
                yield Item(_line(runs), open_lists, marker) if open_lists else Prose(_line(runs))
            case Latex(source):
                open_lists = 0
                yield Formula(source)
            case Image(name, alt, caption):
                open_lists, found = 0, own_picture(name)
                words = Line((Text(caption),) if caption else ())
                yield Picture(found.pixels, words, alt, "", name) if found else Prose(Line((Text(alt, "italic"),)))
            case Tabular(alignments, rows):
                open_lists = 0
                yield lay_out_authors_table([tuple(map(_line, row)) for row in rows], alignments)


def _line(runs: Stretch) -> Line:
    laid = (Maths(run.source, None) if isinstance(run, Latex) else Text(run.text, run.style) for run in runs)
    return without_italics(Line(tuple(laid)))
