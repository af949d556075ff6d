"""Makes a kind that works and writes another in an instructor's shape. Its keys and its draws are the other's."""

from collections.abc import Iterator, Sequence
from typing import Any

from workbook.building.shaping.calculation import follow_on_lines, shaped_lines
from workbook.building.shaping.chosen import with_chosen_parts
from workbook.building.shaping.keys import Shape
from workbook.building.shaping.outline import Outline, outline_of
from workbook.building.shaping.quantities import line_key, printed_names
from workbook.building.shaping.texts import ShapedTexts
from workbook.errors import InputError, errors_in
from workbook.exercise.answer_types import type_of
from workbook.exercise.calculation import Result, Run, answers_of
from workbook.exercise.kind import Kind
from workbook.exercise.lines import Given, Lines, part_name
from workbook.exercise.markup import Markup, Passage, Words
from workbook.exercise.open_parts import open_part
from workbook.exercise.paper import letters_for
from workbook.exercise.placeholders import Filled
from workbook.exercise.settings import Settings
from workbook.exercise.steps import Phrase, Solution, listing, phrase
from workbook.exercise.worked_lines import WorkedLines
from workbook.exercise.working import Working
from workbook.frozen import replace
from workbook.maths.expr import Name
from workbook.maths.failures import Undecidable
from workbook.render.phrasebook import languages
from workbook.render.text.plain_words import worded
from workbook.topics.own.key_lines import show_step, state_function
from workbook.topics.own.texts import Address
from workbook.topics.own.units import unit_asked


class Shaped:
    def __init__(self, kind: Kind[Any], shape: Shape) -> None:
        self._kind, self._shape = kind, shape
        # Marking runs the same exercise many times in a row.
        self._last: tuple[Any, dict[Settings, Outline]] = (None, {})

    def as_kind(self) -> Kind[Any]:
        kind = replace(self._kind, reshaped=self)
        if not (self._shape.ask or self._shape.then):
            return kind
        # Room that suits the kind's own parts would not do for more.
        space = None if self._shape.then else kind.space
        return replace(kind, calculate=self._calculate, shortcut=lambda *_: None, space=space)

    def __call__(self, given: Any, settings: Settings) -> Solution:
        whole, results, outline, later, texts = self._worked(given, settings)
        own = with_chosen_parts(whole, results, outline, self._kind.name, settings.decimals)
        hint = [_led(text, phrase("shaping.hint")) for text in texts.blocks("hint")]
        own = replace(own, question=(*texts.blocks("story"), *own.question, *hint))
        if not outline.follow_ons:
            return own
        with errors_in("`then`"):
            more = _follow_ons(own, outline, later, texts, Working("custom", settings))
        return replace(
            own,
            question=own.question + more.question,
            steps=own.steps + more.steps,
            parts=own.parts + more.parts,
            remarks=own.remarks + (more.remarks if "rounding.long-operands" not in _sentences(own) else ()),
            answers={**own.answers, **more.answers},
            checks=own.checks + more.checks,
        )

    def filled_texts(self, given: Any, settings: Settings) -> Iterator[tuple[Address, Filled]]:
        return self._worked(given, settings)[-1].filled()

    def _worked(
        self, given: Any, settings: Settings
    ) -> tuple[Solution, Sequence[Result], Outline, list[Result], ShapedTexts]:
        solution, results = self._kind.worked(given, settings)
        outline = outline_of(self._shape, given, results, solution)
        lines = follow_on_lines(outline, {line_key(one.line): one.value for one in results})
        try:
            later = list(Run(lines, settings.carried_places if self._kind.carries else None))
        except Undecidable as error:
            raise InputError(f"`then`: {error}. Give or narrow the numbers that it relies on.") from None
        return (
            solution,
            results,
            outline,
            later,
            ShapedTexts(self._shape, outline, given, results, later, settings.decimals),
        )

    def _calculate(self, given: Any, settings: Settings) -> Lines:
        if (last := self._last)[0] is not given:
            last = self._last = given, {}
        if settings not in last[1]:
            solution, results = self._kind.worked(given, replace(settings, figures=False))
            last[1][settings] = outline_of(self._shape, given, results, solution)
        return shaped_lines(lambda: self._kind.calculate(given, settings), last[1][settings])


def _follow_ons(
    own: Solution, outline: Outline, results: Sequence[Result], texts: ShapedTexts, working: Working
) -> Solution:
    """Returns what the follow-on parts add to a solution."""
    lines, printed, unprinted = WorkedLines(working, results), printed_names(own), {}
    for result in results:
        if not part_name(result.line) and isinstance(name := result.lead, Name):
            working.adopt(name, quantity := lines.quantity(result))
            if name not in printed:
                is_given = isinstance(result.line, Given)
                unprinted[name] = working.claim(name, quantity.operand()) if is_given else working.exactly(name)
    letters, opens = letters_for(len(own.parts) + len(outline.follow_ons))[len(own.parts) :], {}
    for place, (letter, (label, (part, step))) in enumerate(zip(letters, outline.follow_ons.items(), strict=True)):
        [prompt], lettered = texts.blocks("then", place, "prompt"), phrase("page.part", letter=letter)
        working.question.add(_led(prompt, phrase("shaping.part", letter=letter)))
        if step is None:
            rubric = texts.blocks("then", place, "rubric")
            opens[label] = open_part(label, texts.blocks("then", place, "answer")[0], rubric)
            continue
        if unprinted:
            working.steps.say("shaping.for-with", part=lettered, values=listing(unprinted.values()))
        else:
            working.steps.say("shaping.for", part=lettered)
        unprinted = {}
        show_step(step, outline.plan.steps[: outline.plan.steps.index(step)], working, lines)
        result = lines[step.name]
        statement = state_function(step, working, lines) if step.parameters else lines.stated(result)
        lines.state(label, statement, type_of(result.answer, unit=unit_asked(part.prompt or "")))
    lines.ask_rounding()
    solution = working.finish(answers_of(results, {}), lines.finish())
    parts = opens | {part.name: part for part in solution.parts}
    return replace(solution, parts=tuple(parts[label] for label in outline.follow_ons))


def _sentences(solution: Solution) -> list[str]:
    return [sentence.key for block in solution.remarks for sentence in getattr(block, "sentences", ())]


def _led(text: Markup, label: Phrase) -> Markup:
    """Returns the text with a label before its first words, in each language."""

    def version(language: str) -> Markup:
        own, words = text.in_language(language), Words(worded(label, language))
        if own.blocks and isinstance(first := own.blocks[0], Passage) and not first.depth:
            return Markup(own.source, (Passage((words, *first.runs)), *own.blocks[1:]))
        return Markup(own.source, (Passage((words,)), *own.blocks))

    versions = tuple((language, version(language)) for language in languages())
    return replace(versions[0][1], versions=versions)
