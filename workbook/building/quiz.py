"""Turns each variant's exercises into verified quiz questions, and all of those into a file to import."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cache, lru_cache
from typing import Any

from workbook import limits
from workbook.answers import handler_of
from workbook.answers.quiz.gaps import Gaps, InQuiz
from workbook.answers.quiz.points import Unaskable
from workbook.building.gate import hold
from workbook.building.spec.entry import Entry
from workbook.errors import errors_in
from workbook.exercise.attempts import Attempt
from workbook.exercise.paper import Exercise, Paper, Section
from workbook.exercise.steps import (
    Answer,
    Block,
    DataFile,
    Display,
    Inline,
    Paragraph,
    Part,
    Phrase,
    Table,
    listing,
    phrase,
)
from workbook.exercise.tolerance import in_both_modes
from workbook.frozen import Frozen, replace
from workbook.maths.rounding import is_huge, write_rounded
from workbook.render.layout.pages import worked
from workbook.render.layout.view import Piece
from workbook.render.phrasebook import Phrasebook, phrasebook
from workbook.render.quiz.passage import QuizHtml, formulas_in
from workbook.render.quiz.view import Ask, Fragment, Pool, Question
from workbook.render.written import Written

_TWIN = "-in-quiz"


class Exported(Frozen):
    """A quiz file, with notes on what is left out of it."""

    name: str
    content: bytes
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
    """Writes a pool for each exercise, of its question in every variant."""
    exercises = list(zip(*questions_by_variant, strict=True))
    pools = [Pool(asked) for questions in exercises if (asked := tuple(q for q in questions if q.asks))]
    notes = [note for questions in exercises for note in _left_out(questions)]
    if form == "moodle":
        from workbook.render.quiz.moodle import moodle_xml

        name, content = "moodle.xml", moodle_xml(title, pools, language)
    else:
        from workbook.render.quiz.qti import cautions, qti_zip

        name, content = "qti.zip", qti_zip(title, pools, language)
        notes += cautions(pools)
    return Exported(name, content, tuple(f"{name}: {note}" for note in notes))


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
    exercise, entry, book = task.exercise, task.entry, _quiz_book(task.language)
    solution, decimals = exercise.solution, entry.settings.decimals
    answers = in_both_modes(entry.kind, task.keys, entry.settings, solution)
    asks, omitted = [], []
    values: list[Block] = []
    asked: list[Gaps] = []
    for index, (letter, part, modes) in enumerate(zip(exercise.letters, solution.parts, answers, strict=True)):
        if part.type.given_away:
            omitted.append((letter, "the boxes of another part would give its answer away"))
            continue
        handler = handler_of(part.type)
        try:
            gaps = handler.gaps(modes, InQuiz(part, solution, decimals, task.language))
        except Unaskable as reason:
            omitted.append((letter, str(reason)))
            continue
        asked.append(gaps)
        mistaken = _mistaken_answers(entry, task.keys, solution.parts[:index]) if gaps.numeric else ()
        rows = gaps.with_mistakes(
            (_advice(note.key, tuple(note.arguments.items()), book), handler.in_gaps(answer))
            for note, answer in mistaken
        )
        label: list[Inline] = [phrase("page.part", letter=letter), " "] if letter else []
        prompt = phrase("quiz.hinted", prompt=part.prompt, hint=gaps.hint) if gaps.hint else part.prompt
        html = _verified(QuizHtml().inline(book.line(*label, prompt))).html
        asks.append(Ask(letter, html, rows, _typing([gaps], book), exercise.part_points[index]))
        if gaps.at and gaps.at.settings:
            values += [Paragraph((phrase("quiz.value", point=listing(gaps.at.settings)),)), Display((gaps.at.line,))]
    question = Question(
        exercise.number, exercise.kind, exercise.points, tuple(asks), tuple(omitted), _typing(asked, book)
    )
    if not asks:
        return question
    # A table to fill in is of no use on a screen.
    aids = [block for block in solution.aids if not isinstance(block, Table)]
    posed = (*_still_worded(solution.question, book), *aids)
    shown = replace(solution, question=posed, remarks=(*values, *solution.remarks))
    return _with_text(question, replace(exercise, solution=shown), book)


def _mistaken_answers(entry: Entry, keys: Any, before: Sequence[Part]) -> Iterator[tuple[Phrase, Answer]]:
    """Yields each mistake with its answer to the next part: when it is first made there, and when made all along."""
    right: list[Answer | None] = [part.answer for part in before]
    for earlier in (right, [None] * len(before)) if before else (right,):
        for mistake, note in entry.kind.mistakes_of(keys).items():
            if (answer := entry.kind.rework(keys, Attempt(len(before), earlier, entry.settings, mistake))) is not None:
                yield note, answer


@cache
def _quiz_book(language: str) -> Phrasebook:
    """Returns the phrasebook with each phrase that is meant for paper replaced by its twin, `…-in-quiz`.

    A twin leaves out how to write an answer and to how many places, since the quiz says that for its own gaps.
    """
    wordings = phrasebook(language).wordings
    twins = {key.replace(_TWIN, ""): wording for key, wording in wordings.items() if _TWIN in key}
    return Phrasebook(language, {**wordings, **twins})


def _still_worded(blocks: Sequence[Block], book: Phrasebook) -> Iterator[Block]:
    """Drops the sentences whose twins are empty."""
    for block in blocks:
        if not isinstance(block, Paragraph):
            yield block
        elif sentences := tuple(one for one in block.sentences if book.wordings.get(one.key) != ""):
            yield Paragraph(sentences)


def _typing(asked: Sequence[Gaps], book: Phrasebook) -> str:
    """Returns a paragraph on how to type these gaps' numbers, if they take any."""
    if not (numeric := [gaps for gaps in asked if gaps.numeric]):
        return ""
    sentences = [phrase("quiz.decimals")]
    # The other parts' hints say how to round.
    if plain := [gaps.places for gaps in numeric if not (gaps.at and gaps.at.settings)]:
        is_general = all(gap.places - gap.power == plain[0] for gaps in numeric for gap in gaps.numeric)
        sentences.append(phrase("quiz.places" if is_general else "quiz.places-unless", count=plain[0]))
    if any(is_huge(gap.right[0].centre) for gaps in numeric for gap in gaps.numeric):
        sentences.append(phrase("quiz.scientific", number=write_rounded(15 * 10**19, 1)))
    spaced = [item for sentence in sentences for item in (phrase("page.space"), sentence)][1:]
    return f"<p>{_verified(QuizHtml().inline(book.line(*spaced))).html}</p>"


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
