"""Makes the practice page: each variant of each exercise with its verified working, and the values that it takes."""

from collections.abc import Iterator, Sequence

from markupsafe import Markup

from workbook.answers import handler_of
from workbook.answers.quiz.gaps import Gaps, InQuiz
from workbook.building.gate import gate
from workbook.building.on_screen import Posed, how_to_type, on_screen, posed_parts, screen_book
from workbook.building.plan import Plan, Task
from workbook.errors import errors_in
from workbook.exercise.answer_types import OptionAnswer, TicksAnswer
from workbook.exercise.paper import Exercise, Paper
from workbook.exercise.steps import Phrase, phrase
from workbook.frozen import Frozen, replace
from workbook.maths.rounding import as_printed, places_needed
from workbook.render.figures.pictures import digest
from workbook.render.layout.pages import page_of, worked
from workbook.render.layout.view import Line, Problem, Text
from workbook.render.phrasebook import Phrasebook, phrasebook
from workbook.render.practice.dialect import PracticeHtml
from workbook.render.practice.view import Field, Ranges, opens_by_rows, ranges_of, starts_of, steps_of
from workbook.render.quiz.view import Gap

PRACTICE_FILE = "practice.html"


class Practised(Frozen):
    """One variant of an exercise as HTML, with its figures and data files by their stand-ins."""

    html: bytes
    files: dict[str, bytes]
    equalities: int


def practised(exercise: Exercise, task: Task, paper: Paper) -> Practised:
    book, parts = screen_book(paper.language, "quiz", "practice"), exercise.solution.parts
    with errors_in(task.entry.place):
        posed = list(posed_parts(exercise, task.entry, task.keys, book, is_strict=True))
        asked = [one.gaps for one in posed if isinstance(one.gaps, Gaps)]
        problem = _problem(exercise, asked, book)
        # A choice's working begins with the right option, which is no hint.
        is_choice = isinstance(parts[0].type, OptionAnswer | TicksAnswer)
        steps, fields = [] if is_choice else list(steps_of(problem.working)), []
        for label, part, one, start in zip(exercise.labels, parts, posed, starts_of(parts, steps), strict=True):
            field = Field(label, one.prompt, start, is_open=bool(part.model))
            if isinstance(gaps := one.gaps, Gaps) and not part.model:
                quiz = InQuiz(part, exercise.solution, task.entry.settings.decimals, paper.language)
                right = _ranges(gaps.rows)
                notes = tuple((book.line(note), wrong) for note, wrong in _notes(one, gaps, quiz) if wrong != right)
                field = replace(field, rows=gaps.rows, right=right, notes=notes)
            fields.append(field)
        typing = how_to_type(asked, book)
        if any(gap.power for gaps in asked for gap in gaps.numeric):
            typing += book.line(phrase("page.space"), phrase("quiz.before-power"))
        written = PracticeHtml(paper.language).fill(
            "exercise",
            problem=problem,
            number=exercise.number,
            level=2 + any(one.opens and one.opens.title for one in paper.exercises),
            typing=typing,
            data=(given := exercise.solution.data_files(worked=False)),
            results=[file for file in exercise.solution.data_files(worked=True) if file not in given],
            fields=fields,
            steps=steps,
            by_rows=opens_by_rows(steps),
            templates=paper.setup.templates,
        )
        return Practised(written.text.encode(), dict(written.files), gate(written, "html"))


def _problem(exercise: Exercise, asked: Sequence[Gaps], book: Phrasebook) -> Problem:
    """A quiz's wording leaves out what it cannot mark, so an exercise with such a part is worded as on paper."""
    if len(asked) < len((solution := exercise.solution).parts):
        book = phrasebook(book.language)
        exercise = replace(exercise, solution=replace(solution, question=solution.question + solution.aids, aids=()))
    return worked(on_screen(exercise, asked, book), book)


def _notes(posed: Posed, gaps: Gaps, quiz: InQuiz) -> Iterator[tuple[Phrase, Ranges]]:
    """Yields what to say about each wrong answer that is known, in the order in which `grade` looks for them."""
    handler = handler_of(quiz.part.type)
    if numeric := gaps.numeric:
        for places in range(1, max(gap.places - gap.power for gap in numeric)):
            cut = [as_printed(gap.as_typed(gap.right[0]).centre, places) for gap in numeric]
            if any(places_needed(value) == places for value in cut):
                yield phrase("practice.few-places"), [[(float(value), float(value))] for value in cut]
    for note, answer in posed.mistaken():
        rows = gaps.with_mistakes([("", handler.in_gaps(answer))]) if numeric else handler.gaps([answer], quiz).rows
        yield phrase("quiz.mistake", note=note), _ranges(rows)


def _ranges(rows: Sequence[Sequence[Gap]]) -> Ranges:
    return [ranges_of(gap) for row in rows for gap in row]


def practice_page(paper: Paper, variants: Sequence[Sequence[Practised | None]]) -> bytes:
    """`paper` is the first variant's, and None stands for an exercise that is the same as there."""
    pools = [list({one.html: one for one in pool if one}.values()) for pool in zip(*variants, strict=True)]
    files = {name: content for pool in pools for one in pool for name, content in one.files.items()}
    dialect = PracticeHtml(paper.language)
    exercises = [
        # Progress is stored under the digest, so an exercise that is changed starts afresh and the others do not.
        (digest(b"".join(one.html for one in pool)), Markup(pool[0].html.decode()), [one.html for one in pool[1:]])
        for pool in pools
    ]
    # A sheet's footer names its variant.
    page = replace(page_of(paper, "sheet"), footer=Line((Text(paper.title),)))
    return dialect.fill(
        "page", page=page, exercises=exercises, files=files, templates=paper.setup.templates
    ).text.encode()


def practice_notes(plan: Plan) -> Iterator[str]:
    if len(plan.variants) == 1 and any(task.entry.is_drawn for task in plan.variants[0].tasks):
        yield f'{PRACTICE_FILE}: with one variant, "Another" has no new numbers to give. Try --variants 20.'
    if len(plan.options.formats) > 1:
        yield f"{PRACTICE_FILE} holds the solutions to this build's other files. For a test, use a folder of its own."
