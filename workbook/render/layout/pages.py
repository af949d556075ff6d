"""Decides what a sheet and a key hold, and in what order, once for every format."""

from collections.abc import Iterable, Iterator, Mapping
from fractions import Fraction
from functools import lru_cache
from itertools import groupby

from workbook.exercise.answer_types import OpenAnswer
from workbook.exercise.markup import Markup, Style
from workbook.exercise.paper import Document, Exercise, Paper
from workbook.exercise.steps import (
    Blank,
    Block,
    Chain,
    Code,
    DataFile,
    Display,
    Figure,
    Inline,
    Paragraph,
    Subheading,
    Table,
    phrase,
)
from workbook.frozen import replace
from workbook.maths.expr import Expr, Matrix
from workbook.render.figures.pictures import pictured
from workbook.render.layout.authors_text import pieces_of
from workbook.render.layout.chinese import has_wide, without_italics
from workbook.render.layout.contents import contents_of
from workbook.render.layout.displays import lay_out_chains, lay_out_formula
from workbook.render.layout.heights import SURELY_ONE_PAGE, TALL_LINE, height
from workbook.render.layout.room import blank_width, in_rows, lines_to_write, room_for
from workbook.render.layout.scheme import marking_rules, with_each_part, with_scheme, written_points
from workbook.render.layout.tables import lay_out_table
from workbook.render.layout.view import (
    GAP,
    TIE,
    Aligned,
    Formula,
    Grid,
    Line,
    Maths,
    Page,
    Picture,
    Piece,
    Problem,
    Prose,
    Text,
    Verbatim,
)
from workbook.render.layout.widths import LINE_WIDTH, depth, latex_width, line_depth, line_width
from workbook.render.phrasebook import Phrasebook, joined, phrasebook

_WIDEST_INLINE, _DEEPEST_INLINE = 0.8 * LINE_WIDTH, 4
# What the box and its label leave of a line.
_ANSWER_LINE = LINE_WIDTH - 4
# Heights on a sheet, in centimetres.
_SHORT_QUESTION, _SHORT_ANSWER, _TITLE = 7.0, 4.0, 2.5
# Heights are overestimated by at least this much on a full page.
_SPARE_ESTIMATE = 1.5
# A sheet and its key share their questions, and variants share the exercises that are not drawn.
_EXERCISES_KEPT = 64


def page_of(paper: Paper, document: Document) -> Page:
    book = phrasebook(paper.language)
    is_key = document == "key"
    names = [book.word("key")] * is_key + [book.word("variant", code=paper.variant)] * bool(paper.variant)
    dot, setup = book.word("separator"), paper.setup
    labelled = {"name": paper.student, "student-id": paper.student_id}
    known = {label: text for label, text in labelled.items() if text}
    unfilled = ["name"] * (not paper.student) + ["date"] * (not setup.date and not paper.student)
    lay_out = _for_sheet if not is_key else _answers_only if setup.answers_only else worked
    preface: list[Block] = [setup.instructions] if setup.instructions else []
    if is_key:
        preface = [marking_rules(paper.exercises)]
    problems = tuple(lay_out(exercise, book) for exercise in paper.exercises)
    if is_key:
        problems = tuple(with_scheme(*pair, book) for pair in zip(problems, paper.exercises, strict=True))
    return Page(
        title=paper.title,
        language=paper.language,
        details=_between(dot, [*names, _points(paper.points, book)]),
        fields=() if is_key else tuple(map(book.word, unfilled)),
        footer=_between(dot, [*map(book.line, known.values()), *names]),
        page_word=book.word("page"),
        problems=problems,
        page_suffix=book.word("page-suffix"),
        size=setup.size,
        course=_between(dot, (book.line(text) for text in (setup.course, setup.date) if text)),
        student=_between(dot, (book.word("filled", label=phrase(f"page.{key}"), text=known[key]) for key in known)),
        instructions=_pieces(preface, book),
        contents=contents_of(problems, [exercise.number for exercise in paper.exercises], book),
        contents_word=book.word("contents"),
    )


@lru_cache(maxsize=_EXERCISES_KEPT)
def worked(exercise: Exercise, book: Phrasebook, first_step: int = 0) -> Problem:
    """Lays out the question, the working from its `first_step` on, the answer and the remarks."""
    answer = _answer(exercise, book)
    return replace(
        posed(exercise, book),
        working=working_of(exercise.solution.steps[first_step:], book),
        answer=_labelled(book.word("answer"), answer),
        short_answer=len(answer) > 1 and height(answer) <= _SHORT_ANSWER,
        remarks=_pieces(exercise.solution.remarks, book),
    )


def working_of(steps: Iterable[Block], book: Phrasebook) -> tuple[Piece, ...]:
    return _labelled(book.word("solution"), _pieces(steps, book))


def _answers_only(exercise: Exercise, book: Phrasebook) -> Problem:
    return replace(posed(exercise, book), intro=(), short_intro=False, question=(), answer=_answer(exercise, book))


@lru_cache(maxsize=_EXERCISES_KEPT)
def posed(exercise: Exercise, book: Phrasebook) -> Problem:
    heading = book.word("heading", number=exercise.number, title=exercise.title or exercise.solution.title)
    question = _pieces(exercise.solution.question, book)
    # A heading and one opening line are not left at the foot of a page, nor is a short question cut in two.
    leading = len(question) - 1 if len(question) < 3 or height(question) <= _SHORT_QUESTION else 1
    question = tuple(
        replace(piece, leads=True) if place < leading and isinstance(piece, Prose) else piece
        for place, piece in enumerate(question)
    )
    asked = Problem(heading, _points(exercise.points, book), question)
    if (opens := exercise.opens) is None:
        return asked
    intro = _pieces([opens.intro] if opens.intro else [], book)
    short = 0 < height(intro) <= SURELY_ONE_PAGE / 2
    return replace(asked, section=opens.title or "", intro=intro, short_intro=short)


def _side_by_side(piece: Piece, book: Phrasebook) -> Prose | None:
    """Puts definitions of matrices side by side on one line, if they fit."""
    if not isinstance(piece, Aligned) or not isinstance(chains := piece.meaning, tuple) or len(chains) < 2:
        return None
    if not all(len(chain.links) == 1 and isinstance(chain.sides[-1], Matrix) for chain in chains):
        return None
    line = _between(book.word("clause-comma") + Line((Text(GAP),)), map(book.line, chains))
    fits = line_width(line) <= _WIDEST_INLINE and line_depth(line) <= _DEEPEST_INLINE
    return Prose(line) if fits and not any(row.reason for row in piece.rows) else None


@lru_cache(maxsize=_EXERCISES_KEPT)
def _for_sheet(exercise: Exercise, book: Phrasebook) -> Problem:
    asked, solution = with_each_part(posed(exercise, book), exercise, book), exercise.solution
    letters = {part.name: letter for letter, part in zip(exercise.letters, solution.parts, strict=True)}
    question = asked.question + _pieces(solution.aids, book, letters)
    blanks = _blanks(exercise, book)
    spare = SURELY_ONE_PAGE - height(question) - TALL_LINE * len(blanks)
    # The room shrinks by up to half, if that keeps the exercise and any title or intro on one page.
    under_title = spare - _TITLE * (exercise.number == 1)
    fitting = (under_title - height(asked.intro), under_title + _SPARE_ESTIMATE)
    wanted = room_for(solution)
    most = next((min(left, under_title) for left in fitting if left >= wanted / 2), wanted)
    room = max(min(wanted, most), wanted / 2) if exercise.space is None else exercise.space
    laid = replace(asked, question=question, room=round(room, 1), blanks=blanks, fits_a_page=room <= spare)
    return replace(laid, room_grows=exercise.space is None and laid.fits_a_page)


def _blanks(exercise: Exercise, book: Phrasebook) -> tuple[tuple[Line, ...], ...]:
    """Returns the prompts in rows. A part that is answered in a table has none."""
    cells = (cell for aid in exercise.solution.aids if isinstance(aid, Table) for row in aid.rows for cell in row)
    in_tables = {cell.part for cell in cells if isinstance(cell, Blank)}
    blanks, ruled = [], list[tuple[Line, ...]]()
    for letter, part in zip(exercise.letters, exercise.solution.parts, strict=True):
        if isinstance(part.type, OpenAnswer) and letter:
            ruled += [(lettered(letter, book),), *[(Line(),)] * (lines_to_write(part.type) - 1)]
        elif not part.model and part.name not in in_tables:
            prompt = lettered(letter, book, part.prompt, " =" * isinstance(part.prompt, Expr))
            blanks.append((prompt, blank_width(prompt, book.line(part.statement))))
    return (*in_rows(blanks), *ruled)


def _answer(exercise: Exercise, book: Phrasebook) -> tuple[Piece, ...]:
    pieces: list[Piece] = []
    for is_open, run in groupby(
        zip(exercise.letters, exercise.solution.parts, strict=True), lambda p: bool(p[1].model)
    ):
        if is_open:
            for letter, part in run:
                model = _pieces(part.model, book)
                pieces += _labelled(book.word("part", letter=letter), model, "plain") if letter else model
        else:
            pieces += _short_answers([lettered(letter, book, part.statement, large=True) for letter, part in run], book)
    return tuple(pieces)


def _short_answers(answers: list[Line], book: Phrasebook) -> tuple[Piece, ...]:
    # Short parts share a line, as many as fit without one being broken.
    lines: list[Line] = []
    for line in answers:
        if lines and line_width(longer := _between(Line((Text(GAP),)), [lines[-1], line])) <= _ANSWER_LINE:
            lines[-1] = longer
        else:
            lines.append(line)
    return tuple(piece for line in lines for piece in _prose(line, book))


def lettered(letter: str, book: Phrasebook, *items: Inline, large: bool = False) -> Line:
    label = book.word("part", letter=letter) + Line((Text(TIE),)) if letter else Line()
    return joined((label + book.line(*items, large=large)).runs)


def _pieces(blocks: Iterable[Block], book: Phrasebook, letters: Mapping[str, str] | None = None) -> tuple[Piece, ...]:
    pieces: list[Piece] = []
    for block in blocks:
        match block:
            case Paragraph(sentences):
                pieces += _prose(_between(book.word("space"), map(book.line, sentences)), book)
            case Subheading(text):
                pieces.append(Prose(without_italics(_styled(book.line(text), "italic")), leads=True, heads=True))
            case Display(chains) if chains:
                pieces += lay_out_chains(chains, book)
            case Table():
                pieces += lay_out_table(block, book, letters or {})
            case Markup():
                pieces += pieces_of(block.in_language(book.language))
            case Figure():
                pieces.append(pictured(block, book))
            case Code(text):
                pieces.append(Verbatim(text))
            case DataFile(mention=mention):
                pieces += _prose(book.line(mention), book)
    following = [*pieces[1:], None][: len(pieces)]
    return tuple(
        replace(piece, leads=True)
        if isinstance(piece, Prose) and isinstance(after, Aligned | Grid | Verbatim | Formula | Picture)
        else _side_by_side(piece, book) or piece
        for piece, after in zip(pieces, following, strict=True)
    )


def _prose(line: Line, book: Phrasebook) -> Iterator[Piece]:
    """Yields a paragraph, with any formula that is too large for a line of text displayed instead."""
    rest = list(line.runs)
    while wide := next((run for run in rest if isinstance(run, Maths) and _needs_displaying(run)), None):
        position = rest.index(wide)
        if before := joined(rest[:position]):
            yield Prose(before, leads=True)
        meaning, rest = wide.meaning, rest[position + 1 :]
        assert meaning is not None
        yield from lay_out_chains([meaning], book) if isinstance(meaning, Chain) else [lay_out_formula(meaning)]
        if rest and isinstance(rest[0], Text):
            rest[0] = replace(rest[0], text=rest[0].text.lstrip(".,;: 。，、；："))
    if last := joined(rest):
        yield Prose(last)


def _needs_displaying(run: Maths) -> bool:
    is_large = latex_width(run.latex) > _WIDEST_INLINE or depth(run.latex) > _DEEPEST_INLINE
    return is_large and run.meaning is not None


def _labelled(label: Line, pieces: tuple[Piece, ...], style: Style = "bold") -> tuple[Piece, ...]:
    if not pieces:
        return ()
    first, bold = pieces[0], _styled(label, style)
    if isinstance(first, Prose):
        space = Text("" if _ends_wide(label) else " ")
        return replace(first, line=joined((*bold.runs, space, *first.line.runs))), *pieces[1:]
    return Prose(bold, leads=True), *pieces


def _ends_wide(line: Line) -> bool:
    """A full-width colon has its own space after it."""
    return isinstance(last := line.runs[-1], Text) and has_wide(last.text[-1])


def _styled(line: Line, style: Style) -> Line:
    return Line(tuple(replace(run, style=style) if isinstance(run, Text) else run for run in line.runs))


def _between(separator: Line, lines: Iterable[Line]) -> Line:
    runs = [run for line in lines for run in separator.runs + line.runs]
    return joined(runs[len(separator.runs) :])


def _points(points: Fraction, book: Phrasebook) -> Line:
    return book.word("points", count=points.numerator if points.denominator == 1 else written_points(points))
