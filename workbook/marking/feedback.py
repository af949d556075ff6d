"""A student's page: each question, their answers and marks, and the working from where they went wrong."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import takewhile
from pathlib import Path

from workbook.building.exercises import work_exercise
from workbook.building.gate import gate
from workbook.building.stored.answers_file import asked_parts, changed_answers
from workbook.building.stored.editions import Edition, Record, read_editions
from workbook.building.stored.load import task_of
from workbook.errors import WorkbookError
from workbook.exercise.paper import Exercise, Paper
from workbook.exercise.steps import Block, Inline, Solution, chains_in, phrase
from workbook.frozen import Frozen, replace
from workbook.marking.corrections import with_corrected_keys
from workbook.marking.marks import MarkedPart, MarkedStudent, plain_number
from workbook.maths.expr import Expr
from workbook.render.html.dialect import Html
from workbook.render.layout.pages import page_of, posed, worked, working_of
from workbook.render.layout.view import Line, Piece, Problem
from workbook.render.phrasebook import phrasebook
from workbook.render.written import Written


class _Marks(Html):
    folder = "marks"


class _Shown(Frozen):
    """One exercise on the page. `sound` is the working that the student's answers bear out."""

    parts: Sequence[MarkedPart]
    problem: Problem | None = None
    sound: tuple[Piece, ...] = ()
    prompts: Sequence[Line] = ()


class Feedback:
    """Writes pages for the papers of one answers.json. An exercise that the last paper had is not worked again."""

    def __init__(self, title: str, language: str, answers: str) -> None:
        self._title, self._book = title, phrasebook(language)
        self._last: dict[int, tuple[Record, Exercise | None]] = {}
        # The newest first, each with its papers by their codes.
        self._editions: list[tuple[Edition, dict[str, Record]]] = []
        with suppress(WorkbookError):
            editions = read_editions(Path(answers))
            corrected = (with_corrected_keys(edition, editions[-1]) for edition in reversed(editions))
            self._editions = [(one, {paper["id"]: paper for paper in one.papers}) for one in corrected]

    def page(self, student: MarkedStudent) -> bytes:
        """Where the paper is no longer on record, or cannot be verified, the page has the marks alone."""
        with suppress(WorkbookError):
            if shown := list(self._exercises(student)):
                gate(written := self._written(student, shown), "html")
                return written.text.encode()
        return self._written(student, [_Shown(student.parts)]).text.encode()

    def _written(self, student: MarkedStudent, shown: Sequence[_Shown]) -> Written:
        paper = Paper(self._title, student.variant, (), self._book.language, student.student, student.student_id)
        values = {"page": page_of(paper, "sheet"), "student": student, "exercises": shown}
        return _Marks().fill("feedback", say=self._say, number=lambda points: str(plain_number(points)), **values)

    def _say(self, key: str, **arguments: Inline) -> Line:
        return self._book.line(phrase(f"marking.{key}", **arguments))

    def _exercises(self, student: MarkedStudent) -> Iterator[_Shown]:
        marked = {part.label: part for part in student.parts}
        if not (found := next(self._papers(student), None)):
            return
        paper, folder = found
        for number, stored in enumerate(paper["exercises"], 1):
            parts = [marked[part["label"]] for part in asked_parts(stored)]
            if number not in self._last or self._last[number][0] != stored:
                self._last[number] = stored, _exercise(stored, folder, number)
            exercise = self._last[number][1]
            if exercise:
                prompts = [Line() if part.model else self._book.line(part.prompt) for part in exercise.solution.parts]
                yield replace(self._shown(exercise, parts), prompts=prompts)
            else:
                yield _Shown(parts)

    def _papers(self, student: MarkedStudent) -> Iterator[tuple[Record, Path]]:
        """Yields the student's papers that have the answers that were marked against, each with its folder."""
        answers = {part.label: part.answer for part in student.parts}
        for edition, by_code in self._editions:
            paper = edition.papers[0] if edition.info.is_shared else by_code.get(student.variant)
            if paper and student.edition in (None, edition.number):
                parts = (part for stored in paper["exercises"] for part in asked_parts(stored))
                if answers == {part["label"]: str(part["answer"]) for part in parts} | (paper.get("markers") or {}):
                    yield paper, edition.path.parent

    def _shown(self, exercise: Exercise, parts: Sequence[MarkedPart]) -> _Shown:
        right = len(list(takewhile(lambda part: part.verdict == "right", parts)))
        if right == len(parts):
            return _Shown(parts, posed(exercise, self._book))
        cut = _steps_for(exercise.solution, right)
        return _Shown(parts, worked(exercise, self._book, cut), working_of(exercise.solution.steps[:cut], self._book))


def _exercise(stored: Record, folder: Path, number: int) -> Exercise | None:
    """Returns the exercise, unless this version of workbook would now answer it otherwise."""
    with suppress(WorkbookError):
        # Plots take longer to draw than all the rest.
        task = task_of({**stored, "figures": False}, folder, "feedback")
        exercise = replace(work_exercise(task.entry, task.keys, number), opens=task.opens)
        if not changed_answers(exercise, task):
            return exercise
    return None


def _steps_for(solution: Solution, parts: int) -> int:
    """Counts the steps that lead to the first `parts` answers and to no later one, or gives 0 if that is unclear."""
    if not parts:
        return 0
    steps = [_leads([step]) for step in solution.steps]
    statements = [part.statement for part in solution.parts]
    last, later = _leads([statements[parts - 1]]), _leads(statements[parts:]) - _leads(statements[:parts])
    before = takewhile(later.isdisjoint, steps)
    return max((count for count, leads in enumerate(before, 1) if leads & last), default=0)


def _leads(items: Sequence[Block | Inline]) -> set[Expr]:
    return {chain.lead for chain in chains_in(items)}
