"""An instructor's own multiple-choice question, with its options shuffled for each variant."""

import re
from dataclasses import dataclass
from random import Random
from string import ascii_uppercase

from workbook import limits
from workbook.errors import InputError
from workbook.exercise import readers
from workbook.exercise.answer_types import OptionAnswer
from workbook.exercise.keys import fill, is_drawn, key
from workbook.exercise.kind import Kind
from workbook.exercise.lines import Found, Lines
from workbook.exercise.markup import LANGUAGES, Markup, Passage, Words
from workbook.exercise.own_markdown import parse_markdown, read_markdown
from workbook.exercise.settings import Settings
from workbook.exercise.steps import phrase
from workbook.exercise.worked_lines import WorkedLines
from workbook.exercise.working import Working
from workbook.maths.expr import Name
from workbook.topics.own.texts import Text, listed, marked_up, read_text, versions_of

_CHOICE = Name("choice")
_ABOUT_THE_OTHERS = re.compile(r"(?:none|all|both|neither) of (?:the above|these)|以上", re.IGNORECASE)


@readers.reads("text")
def _true_text(raw: object) -> Text:
    marked_up(text := read_text(raw), read_markdown)
    return text


@readers.reads(readers.ListOf(read_text, limits.OWN_OPTIONS - 1))
def _wrong_options(raw: object) -> tuple[Text, ...]:
    options = tuple(map(read_text, listed(raw, limits.OWN_OPTIONS - 1)))
    for option in options:
        marked_up(option, parse_markdown)
    return options


@dataclass(frozen=True, kw_only=True)
class Keys:
    prompt: Text | None = key(_true_text, "Required. The question, in Markdown with LaTeX maths.", None)
    right: Text | None = key(_true_text, "Required. The right option.", None)
    wrong: tuple[Text, ...] | None = key(_wrong_options, "Required. A list of the wrong options.", None)
    explanation: Text | None = key(_true_text, "Why the right option is right. It is printed in the key.", None)
    order: tuple[int, ...] = key(
        readers.list_of(readers.whole(1, limits.OWN_OPTIONS), limits.OWN_OPTIONS),
        "The options as they are printed: 1 is the right one, and the wrong ones count on from 2.",
    )


def _options(keys: Keys) -> tuple[Text, ...]:
    assert keys.right and keys.wrong
    return keys.right, *keys.wrong


def settle(asked: Keys) -> Keys:
    for name in ("prompt", "right", "wrong"):
        if not getattr(asked, name):
            raise InputError(f"`{name}` is needed. `workbook kinds choice` shows an example.")
    options = [marked_up(option, parse_markdown) for option in _options(asked)]
    for language in LANGUAGES:
        shown = [option.in_language(language) for option in options]
        for place, option in enumerate(shown):
            if any(option.blocks == earlier.blocks for earlier in shown[:place]):
                raise InputError(f"the option `{option.source[:80]}` is there twice. Make each one different.")
    if not is_drawn(asked.order) and sorted(asked.order) != list(range(1, len(options) + 1)):
        raise InputError(f"`order` needs each number from 1 to {len(options)} once, as there are that many options.")
    return asked


def draw(asked: Keys, random: Random) -> Keys:
    options = _options(asked)
    order = random.sample(range(1, len(options) + 1), len(options))
    return fill(asked, order=tuple(sorted(order, key=lambda number: _must_be_last(options[number - 1]))))


def _must_be_last(option: Text) -> bool:
    return any(_ABOUT_THE_OTHERS.match(words) for words in versions_of(option).values())


def calculate(given: Keys, settings: Settings) -> Lines:
    texts = tuple(tuple(versions_of(_options(given)[number - 1]).values()) for number in given.order)
    letter = ascii_uppercase[given.order.index(1)]
    yield Found(_CHOICE, letter, answer="choice", prompt=phrase("choice.blank"), type=OptionAnswer(texts))
    return None


def write(given: Keys, working: Working, lines: WorkedLines) -> None:
    assert given.prompt and given.right
    options, letters = _options(given), ascii_uppercase[: len(given.order)]
    working.question.add(marked_up(given.prompt, parse_markdown))
    for letter, number in zip(letters, given.order, strict=True):
        working.question.add(_lettered(letter, options[number - 1]))
    working.steps.say("right", letter=lines[_CHOICE].value)
    if given.explanation:
        working.steps.add(marked_up(given.explanation, parse_markdown))


def _lettered(letter: str, option: Text) -> Markup:
    def read(words: str) -> Markup:
        blocks, label = parse_markdown(words).blocks, Words(f"({letter})", "bold")
        if blocks and isinstance(first := blocks[0], Passage) and not first.depth:
            return Markup(words, (Passage((label, Words(" "), *first.runs)), *blocks[1:]))
        return Markup(words, (Passage((label,)), *blocks))

    return marked_up(option, read)


KIND = Kind(
    name="choice",
    summary="Ask your own multiple-choice question, with the options shuffled for each variant.",
    example="""
        prompt = 'Which loss does one outlier change least?'
        right = 'The mean absolute error'
        wrong = ['The mean squared error', 'The sum of squares']
        explanation = 'Squaring makes a large error far larger: $10^2 = 100$.'
    """,
    keys=Keys,
    settle=settle,
    draw=draw,
    calculate=calculate,
    write=write,
    only_shuffles=True,
    space=0,
    wording=("prompt", "right", "wrong", "explanation"),
)
