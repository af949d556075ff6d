"""Turns each variant's exercises into verified quiz questions, and all of those into files to import."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cache, lru_cache
from typing import Any

from workbook import limits
from workbook.answers import handler_of
from workbook.answers.quiz.gaps import Gaps
from workbook.answers.quiz.points import Unaskable
from workbook.building.gate import hold
from workbook.building.on_screen import how_to_type, on_screen, posed_parts, screen_book
from workbook.building.spec.entry import Entry
from workbook.errors import errors_in
from workbook.exercise.paper import Exercise, Paper, Section
from workbook.exercise.steps import DataFile, Inline, Phrase, phrase
from workbook.frozen import Frozen, replace
from workbook.render.layout.pages import worked
from workbook.render.layout.view import Piece
from workbook.render.phrasebook import Phrasebook
from workbook.render.quiz.passage import QuizHtml, formulas_in
from workbook.render.quiz.view import Ask, Fragment, Pool, Question
from workbook.render.written import Written


class Exported(Frozen):
    """A quiz's files by name, with notes on what is left out of them."""

    files: dict[str, bytes]
    notes: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class _Task:
    """Known by its solution's `id`, which stays its own for as long as the task holds the solution."""

    identity: int
    language: str
    exercise: Exercise = field(compare=False)
    entry: Entry = field(compare=False)
    keys: Any = field(compare=False)


def questions_of(paper: Paper, entries: Sequence[Entry], keys: Sequence[Any]) -> tuple[Question, ...]:
    """Returns one question for each exercise. One that no quiz can mark has no `asks`."""
    questions, section = [], None
    for exercise, entry, given in zip(paper.exercises, entries, keys, strict=True):
        # A question is shown alone, so each repeats the introduction to its section.
        section = exercise.opens or section
        alone = replace(exercise, opens=section and Section(None, section.intro))
        task = _Task(id(exercise.solution), paper.language, alone, entry, given)
        with errors_in(entry.place):
            question = _question(task) if entry.is_drawn else _shared_question(task)
        questions.append(replace(question, variant=paper.variant))
    return tuple(questions)


def export(form: str, title: str, language: str, questions_by_variant: Sequence[Sequence[Question]]) -> Exported:
    """Writes a pool for each exercise, of the different questions that its variants ask."""
    exercises = list(zip(*questions_by_variant, strict=True))
    pools = [Pool(asked) for questions in exercises if (asked := _distinct(questions))]
    notes = [note for questions in exercises for note in _left_out(questions)]
    if form == "moodle":
        from workbook.render.quiz.moodle import moodle_files, upload_notes

        files = moodle_files(title, pools, language)
        notes += upload_notes(files)
    else:
        from workbook.render.quiz.qti import cautions, qti_zip

        files = {"qti.zip": qti_zip(title, pools, language)}
        notes += cautions(pools)
    return Exported(files, tuple(f"{next(iter(files))}: {note}" for note in notes))


def _distinct(questions: Sequence[Question]) -> tuple[Question, ...]:
    """Returns each question that asks something, as the first variant that has it."""
    first: dict[tuple[Fragment, tuple[Ask, ...]], Question] = {}
    for question in questions:
        first.setdefault((question.text, question.asks), question)
    return tuple(question for question in first.values() if question.asks)


def _left_out(questions: Sequence[Question]) -> Iterator[str]:
    first, total = questions[0], len(questions)
    omissions = Counter(
        omission
        for question in questions
        for omission in dict.fromkeys((letter if question.asks else "", reason) for letter, reason in question.omitted)
    )
    for (letter, reason), count in omissions.items():
        share = "" if count == total else f" of {count:,} of the {total:,} variants"
        yield f"exercise {first.number}{letter} ({first.kind}) is left out{share}, because {reason}."


def _question(task: _Task) -> Question:
    exercise, book = task.exercise, screen_book(task.language, "quiz")
    asks, omitted, asked = [], [], []
    for index, posed in enumerate(posed_parts(exercise, task.entry, task.keys, book)):
        letter, gaps = exercise.letters[index], posed.gaps
        if exercise.solution.parts[index].type.given_away:
            omitted.append((letter, "the boxes of another part would give its answer away"))
        elif isinstance(gaps, Unaskable):
            omitted.append((letter, str(gaps)))
        else:
            asked.append(gaps)
            handler = handler_of(exercise.solution.parts[index].type)
            rows = gaps.with_mistakes(
                (_advice(note.key, tuple(note.arguments.items()), book), handler.in_gaps(answer))
                for note, answer in (posed.mistaken() if gaps.numeric else ())
            )
            html = _verified(QuizHtml().inline(posed.prompt)).html
            asks.append(Ask(letter, html, rows, _typing([gaps], book), exercise.part_points[index]))
    question = Question(
        exercise.number, exercise.kind, exercise.points, tuple(asks), tuple(omitted), _typing(asked, book)
    )
    return _with_text(question, on_screen(exercise, asked, book), book) if asks else question


def _typing(asked: Sequence[Gaps], book: Phrasebook) -> str:
    line = how_to_type(asked, book)
    return f"<p>{_verified(QuizHtml().inline(line)).html}</p>" if line else ""


_shared_question = lru_cache(maxsize=limits.EXERCISES)(_question)


@cache
def _advice(key: str, arguments: tuple[tuple[str, Inline], ...], book: Phrasebook) -> str:
    note = phrase("quiz.mistake", note=Phrase(key, dict(arguments)))
    return _verified(QuizHtml().inline(book.line(note))).html


def _with_text(question: Question, exercise: Exercise, book: Phrasebook) -> Question:
    problem, solution = worked(exercise, book), exercise.solution
    given = solution.data_files(worked=False)
    rest = [file for file in solution.data_files(worked=True) if file not in given]
    return replace(
        question,
        text=_passage(problem.intro + problem.question, given),
        feedback=_passage(problem.working + problem.answer + problem.remarks, rest),
    )


def _passage(pieces: Sequence[Piece], data: Sequence[DataFile]) -> Fragment:
    return _verified(QuizHtml().fill("passage", pieces=pieces, data=data), data)


def _verified(written: Written, data: Sequence[DataFile] = ()) -> Fragment:
    files = (*written.files.items(), *((file.name, file.content) for file in data))
    return Fragment(written.text.strip(), files, hold(formulas_in(written.generated), written.spans))
