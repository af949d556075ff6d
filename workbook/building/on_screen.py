"""How an exercise is asked on a screen, in a quiz or on the practice page: its wording, gaps and known mistakes."""

from collections.abc import Callable, Iterator, Sequence
from functools import cache, partial
from typing import Any

from workbook.answers import handler_of
from workbook.answers.quiz.gaps import Gaps, InQuiz
from workbook.answers.quiz.points import Unaskable
from workbook.building.spec.entry import Entry
from workbook.exercise.attempts import Attempt
from workbook.exercise.paper import Exercise
from workbook.exercise.steps import Answer, Block, Display, Inline, Paragraph, Part, Phrase, Table, listing, phrase
from workbook.exercise.tolerance import in_both_modes
from workbook.frozen import Frozen, replace
from workbook.maths.rounding import is_huge, write_rounded
from workbook.render.layout.view import Line
from workbook.render.phrasebook import Phrasebook, phrasebook


class Posed(Frozen):
    """A part with its gaps, or the reason that it has none. `mistaken` yields each known mistake with its answer."""

    prompt: Line
    gaps: Gaps | Unaskable
    mistaken: Callable[[], Iterator[tuple[Phrase, Answer]]]


def posed_parts(
    exercise: Exercise, entry: Entry, keys: Any, book: Phrasebook, *, is_strict: bool = False
) -> Iterator[Posed]:
    solution = exercise.solution
    answers = in_both_modes(entry.kind, keys, entry.settings, solution)
    for index, (letter, part, modes) in enumerate(zip(exercise.letters, solution.parts, answers, strict=True)):
        gaps: Gaps | Unaskable
        try:
            quiz = InQuiz(part, solution, entry.settings.decimals, book.language, is_strict)
            gaps = handler_of(part.type).gaps(modes, quiz)
            prompt = phrase("quiz.hinted", prompt=part.prompt, hint=gaps.hint) if gaps.hint else part.prompt
        except Unaskable as reason:
            gaps, prompt = reason, part.prompt
        label: list[Inline] = [phrase("page.part", letter=letter), " "] if letter else []
        yield Posed(book.line(*label, prompt), gaps, partial(_mistaken_answers, entry, keys, solution.parts[:index]))


def on_screen(exercise: Exercise, asked: Sequence[Gaps], book: Phrasebook) -> Exercise:
    """Returns the exercise without what is meant for paper, and with each formula's value at its point."""
    solution, values = exercise.solution, list[Block]()
    for at in (gaps.at for gaps in asked if gaps.at and gaps.at.settings):
        values += [Paragraph((phrase("quiz.value", point=listing(at.settings)),)), Display((at.line,))]
    # A table to fill in is of no use on a screen.
    aids = [block for block in solution.aids if not isinstance(block, Table)]
    posed = (*_still_worded(solution.question, book), *aids)
    return replace(exercise, solution=replace(solution, question=posed, remarks=(*values, *solution.remarks)))


def _mistaken_answers(entry: Entry, keys: Any, before: Sequence[Part]) -> Iterator[tuple[Phrase, Answer]]:
    """Yields each mistake with its answer to the next part: when it is first made there, and when made all along."""
    right: list[Answer | None] = [part.answer for part in before]
    # In the order in which `grade` tries them, so that both name the same one where two give one answer.
    for mistake, note in entry.kind.mistakes_of(keys).items():
        for earlier in (right, [None] * len(before)) if before else (right,):
            if (answer := entry.kind.rework(keys, Attempt(len(before), earlier, entry.settings, mistake))) is not None:
                yield note, answer


@cache
def screen_book(language: str, *media: str) -> Phrasebook:
    """Returns the phrasebook with each phrase that is meant for paper replaced by its twin, such as `…-in-quiz`.

    A twin leaves out how to write an answer and to how many places, since the gaps say that. The last of `media` wins.
    """
    wordings = phrasebook(language).wordings
    endings = [f"-in-{medium}" for medium in media]
    twins = {key.replace(end, ""): wording for end in endings for key, wording in wordings.items() if end in key}
    return Phrasebook(language, {**wordings, **twins})


def _still_worded(blocks: Sequence[Block], book: Phrasebook) -> Iterator[Block]:
    """Drops the sentences whose twins are empty."""
    for block in blocks:
        if not isinstance(block, Paragraph):
            yield block
        elif sentences := tuple(one for one in block.sentences if book.wordings.get(one.key) != ""):
            yield Paragraph(sentences)


def how_to_type(asked: Sequence[Gaps], book: Phrasebook) -> Line:
    """Says how to type these gaps' numbers, if they take any."""
    if not (numeric := [gaps for gaps in asked if gaps.numeric]):
        return Line()
    sentences = [phrase("quiz.decimals")]
    # The other parts' hints say how to round.
    if plain := [gaps.places for gaps in numeric if not (gaps.at and gaps.at.settings)]:
        is_general = all(gap.places - gap.power == plain[0] for gaps in numeric for gap in gaps.numeric)
        sentences.append(phrase("quiz.places" if is_general else "quiz.places-unless", count=plain[0]))
    if any(is_huge(gap.right[0].centre) for gaps in numeric for gap in gaps.numeric):
        sentences.append(phrase("quiz.scientific", number=write_rounded(15 * 10**19, 1)))
    spaced = [item for sentence in sentences for item in (phrase("page.space"), sentence)][1:]
    return book.line(*spaced)
