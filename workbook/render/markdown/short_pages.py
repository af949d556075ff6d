"""Writes a long Markdown sheet or key again as short pages, since GitHub shows no formula past a page's budget."""

import re
from collections.abc import Iterator, Sequence
from pathlib import PurePosixPath
from typing import Any
from urllib.parse import quote

from workbook.exercise.paper import Document, Paper
from workbook.frozen import replace
from workbook.render.documents import page_values
from workbook.render.layout.displays import lay_out_chains
from workbook.render.layout.pages import page_of
from workbook.render.layout.view import Aligned, Grid, Piece, Problem
from workbook.render.markdown.dialect import Markdown
from workbook.render.phrasebook import Phrasebook, phrasebook
from workbook.render.written import Written

# A formula costs 1, and 1 more for each `{`.
_BUDGET = 2000
_DELIMITER = re.compile(r"\$\$?")
_TITLE = re.compile(r"^# .*\n\n|\Z", re.MULTILINE)
_FIELDS = ("intro", "question", "working", "answer", "remarks")
# Exercises, or stretches of one, each after its number.
_Stretch = Sequence[tuple[int, Problem]]


def with_pages(whole: Written, name: str, paper: Paper, document: Document) -> dict[str, Written]:
    """Returns the document by its file's name. One that is over the budget links to its pages, which follow it."""
    if _cost(whole) <= _BUDGET:
        return {name: whole}
    book, page, folder = (
        phrasebook(paper.language),
        page_of(paper, document),
        PurePosixPath(f"{name.removesuffix('.md')}-pages"),
    )

    def fitted(stretch: _Stretch, section: str, *, is_first: bool) -> Iterator[tuple[_Stretch, Written]]:
        first, *rest = (problem for _, problem in stretch)
        problems = (replace(first, section=section), *rest)
        short = replace(page, problems=problems, instructions=page.instructions if is_first else (), contents=())
        written = Markdown(up="../").fill("page", **page_values(short, paper, document))
        if _cost(written) <= _BUDGET or not (halves := _halves(stretch, book)):
            yield stretch, written
        else:
            yield from fitted(halves[0], section, is_first=is_first)
            yield from fitted(halves[1], section, is_first=False)

    pages: dict[str, Written] = {}
    links = []
    for section in _sections([(one.number, laid) for one, laid in zip(paper.exercises, page.problems, strict=True)]):
        title = section[0][1].section
        for stretch, written in fitted(section, title, is_first=not pages):
            file = f"{len(pages) + 1:02}.md"
            # The whole document brings the figures.
            pages[str(folder / file)] = Written(written.marked, written.spans, {}, written.own_templates)
            links.append(f"{len(pages)}. [{_label(stretch, title, book)}]({quote(folder.name)}/{file})\n")
    contents = f"{Markdown().line(book.word('in-pages'))}\n\n{''.join(links)}\n"
    title_line = _TITLE.search(whole.marked)
    place = title_line.end() if title_line and title_line[0] else 0
    linked = whole.marked[:place] + contents + whole.marked[place:]
    return {name: Written(linked, whole.spans, whole.files, whole.own_templates), **pages}


def document_of(name: str) -> str:
    """Returns the name of the whole document for that of one of its pages, and any other name as it is."""
    return re.sub(r"-pages/\d+\.md$", ".md", name)


def _cost(written: Written) -> int:
    """Dollars and braces outside maths are counted too, which errs on the safe side."""
    return len(_DELIMITER.findall(written.text)) // 2 + written.text.count("{")


def _sections(problems: _Stretch) -> list[_Stretch]:
    starts = [place for place, (_, problem) in enumerate(problems) if problem.section or not place]
    return [problems[start:end] for start, end in zip(starts, [*starts[1:], len(problems)], strict=True)]


def _label(stretch: _Stretch, title: str, book: Phrasebook) -> str:
    first, last = stretch[0][0], stretch[-1][0]
    numbers = book.word("exercises", count=last - first + 1, first=first, last=last)
    label = book.line(title) + book.word("separator") + numbers if title else numbers
    # Text leaves a `[` bare, and in a link it would open another.
    return Markdown().line(label).replace("[", "&#91;")


def _halves(stretch: _Stretch, book: Phrasebook) -> tuple[_Stretch, _Stretch] | None:
    """Cuts between exercises, or else between an exercise's pieces, or else within its one table or display."""
    if middle := len(stretch) // 2:
        return stretch[:middle], stretch[middle:]
    [(number, problem)] = stretch
    pieces = [(field, piece) for field in _FIELDS for piece in getattr(problem, field)]
    if len(pieces) == 1:
        pieces = [(field, part) for field, piece in pieces for part in _cut(piece, book)]
    if not (middle := len(pieces) // 2):
        return None
    first, second = (_holding(problem, half) for half in (pieces[:middle], pieces[middle:]))
    return [(number, replace(first, room=0, blanks=()))], [(number, second)]


def _holding(problem: Problem, pieces: Sequence[tuple[str, Piece]]) -> Problem:
    fields: dict[str, Any] = {field: tuple(piece for where, piece in pieces if where == field) for field in _FIELDS}
    return replace(problem, **fields)


def _cut(piece: Piece, book: Phrasebook) -> Sequence[Piece]:
    if isinstance(piece, Grid) and (middle := len(piece.rows) // 2):
        return [replace(piece, rows=rows) for rows in (piece.rows[:middle], piece.rows[middle:])]
    if isinstance(piece, Aligned) and isinstance(chains := piece.meaning, tuple) and (middle := len(chains) // 2):
        return lay_out_chains(chains[:middle], book) + lay_out_chains(chains[middle:], book)
    return [piece]
