"""An instructor's own multiple-choice or select-all question, with its options shuffled for each variant."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from itertools import combinations
from random import Random
from string import ascii_uppercase

from workbook import limits
from workbook.errors import InputError, errors_in
from workbook.exercise import readers
from workbook.exercise.answer_types import OptionAnswer, TicksAnswer
from workbook.exercise.keys import fill, is_drawn, key
from workbook.exercise.kind import Kind
from workbook.exercise.lines import Found, Lines
from workbook.exercise.markup import LANGUAGES, Markup, Passage, Words
from workbook.exercise.own_markdown import parse_markdown
from workbook.exercise.settings import Settings
from workbook.exercise.steps import listing, phrase
from workbook.exercise.worked_lines import WorkedLines
from workbook.exercise.working import Working
from workbook.frozen import replace
from workbook.maths.expr import Name
from workbook.topics.own.alike import have_one_value
from workbook.topics.own.drawn_texts import DrawnTexts, TextKeys, draw_values, each, settle_values
from workbook.topics.own.texts import Text, list_of_texts, listed, marked_up, read_text, require_keys, versions_of

_CHOICE = Name("choice")
_ABOUT_THE_OTHERS = re.compile(r"(?:none|all|both|neither) of (?:the above|these)|以上", re.IGNORECASE)
_LETTER = re.compile(r"(?<![A-Za-z])[A-E](?![A-Za-z])")
_ABOUT_LETTERS = re.compile(
    r"(?i:both |neither |either )?\(?[A-E]\)?(?:(?:,? (?:and|n?or) |, | ?[和与或、] ?)\(?[A-E]\)?){1,4}(?: only|.{0,5})"
)
_IGNORED = re.compile(r"<!--\s*workbook:\s*ignore")
_ATTEMPTS = 300
_wrong_options = list_of_texts(read_text, limits.OWN_OPTIONS - 1)


@readers.reads("text, or a list of texts")
def _right_options(raw: object) -> Text | tuple[Text, ...]:
    return tuple(map(read_text, listed(raw, limits.OWN_OPTIONS))) if isinstance(raw, list | tuple) else read_text(raw)


@dataclass(frozen=True, kw_only=True)
class Keys(TextKeys):
    right: Text | tuple[Text, ...] | None = key(
        _right_options, "Required. The right option. A list, even of one, makes the question select-all.", None
    )
    wrong: tuple[Text, ...] | None = key(_wrong_options, "The wrong options. Only select-all may have none.", None)
    explanation: Text | None = key(read_text, "Why the right option is right. It is printed in the key.", None)
    order: tuple[int, ...] = key(
        readers.list_of(readers.whole(1, limits.OWN_OPTIONS), limits.OWN_OPTIONS),
        "The options as they are printed. They count from 1, through the right ones and then the wrong ones.",
    )
    # The options' numbers as a folder's first build listed them, so that a draw keeps them in their places.
    first_listed: tuple[int, ...] = field(default_factory=tuple)

    @property
    def options(self) -> tuple[Text, ...]:
        return *each(self.right), *each(self.wrong)

    @property
    def is_select_all(self) -> bool:
        return isinstance(self.right, tuple)

    def true_texts(self) -> Mapping[str, Text | tuple[Text, ...] | None]:
        return {"prompt": self.prompt, "right": self.right, "explanation": self.explanation}


def settle(asked: Keys) -> Keys:
    if asked.right == ():
        raise InputError('`right` is empty, and a blank cannot be told from that. Add "None of these" to it.')
    require_keys(asked, "choice", "prompt", "right", *["wrong"] * (len(each(asked.right)) < 2))
    if (count := len(asked.options)) > limits.OWN_OPTIONS:
        raise InputError(f"at most {limits.OWN_OPTIONS} options are allowed, not {count}.")
    if not is_drawn(asked.order) and sorted(asked.order) != list(range(1, count + 1)):
        raise InputError(f"`order` needs each number from 1 to {count} once, as there are that many options.")
    if is_drawn(asked.order):
        _require_no_letters(asked)
    asked = settle_values(replace(asked, wrong=asked.wrong or ()))
    if not is_drawn(asked.values) and (clash := _clash(asked, limits.DECIMALS)):
        raise InputError(clash)
    return asked


def _require_no_letters(asked: Keys) -> None:
    """Letters that the prompt uses are its own events or matrices."""
    own = set(_LETTER.findall(" ".join(versions_of(asked.prompt or "").values())))
    for words in (words for option in asked.options for words in versions_of(option).values()):
        if _ABOUT_LETTERS.fullmatch(words.strip()) and not own.issuperset(_LETTER.findall(words)):
            raise InputError(f"`{words}` names other options, but those are shuffled. Fix their places with `order`.")


def caution(asked: Keys) -> str | None:
    return None if _is_strict(asked) else _equal_pair(asked, _shown(asked, 0))


def _is_strict(keys: Keys) -> bool:
    """A question with one right option and no values may well be about how a value is written."""
    return bool(keys.values) or keys.is_select_all


def _shown(given: Keys, places: int) -> list[Markup]:
    """Returns the options with their numbers. Quotients are all fractions if one is, so that none stands out."""
    texts, count = DrawnTexts(given, places), len(each(given.right))

    def shown(in_fractions: bool) -> list[Markup]:
        def read(words: str) -> Markup:
            return parse_markdown(texts.fill(words, in_fractions=in_fractions).text)

        options = []
        for place, option in enumerate(given.options):
            with errors_in("`right`" if place < count else "`wrong`"):
                options.append(marked_up(option, read))
        return options

    options = shown(False)
    return shown(True) if given.values and any(r"\frac" in option.source for option in options) else options


def _clash(given: Keys, places: int) -> str | None:
    """Says why these options cannot stand together, if they cannot."""
    options = _shown(given, places)
    for language in LANGUAGES:
        for one, other in combinations((option.in_language(language) for option in options), 2):
            if one.blocks == other.blocks:
                return f"the option `{other.source[:80]}` is there twice. Make each one different."
    return _equal_pair(given, options) if _is_strict(given) else None


def _equal_pair(given: Keys, options: list[Markup]) -> str | None:
    """Right options may be equal, as when a question asks for each form of a derivative."""
    for language in LANGUAGES:
        shown = [option.in_language(language) for option in options]
        for place in range(len(each(given.right)), len(shown)):
            wrong = shown[place]
            for other in shown[:place]:
                if not _IGNORED.search(wrong.source + other.source) and have_one_value(other, wrong):
                    return (
                        f"the wrong option `{wrong.source[:80]}` has the same value as `{other.source[:80]}`. "
                        "Change it or, if only its form is wrong, put <!-- workbook: ignore --> in it."
                    )
    return None


def draw(asked: Keys, random: Random) -> Keys:
    options = asked.options
    order = random.sample(asked.first_listed or range(1, len(options) + 1), len(options))
    order.sort(key=lambda number: _must_be_last(options[number - 1]))
    shuffled = replace(fill(asked, order=tuple(order)), first_listed=())
    if not is_drawn(asked.values):
        return shuffled
    for _ in range(_ATTEMPTS):
        if not (clash := _clash(given := draw_values(shuffled, random), Settings().decimals)):
            return given
    raise InputError(f"none of {_ATTEMPTS} draws of `values` keeps the options apart. In the last, {clash}")


def _must_be_last(option: Text) -> bool:
    return any(_ABOUT_THE_OTHERS.match(words) for words in versions_of(option).values())


def _right_letters(given: Keys) -> list[str]:
    return [ascii_uppercase[place] for place, number in enumerate(given.order) if number <= len(each(given.right))]


def calculate(given: Keys, settings: Settings) -> Lines:
    yield from DrawnTexts(given).givens()
    options = _shown(given, settings.decimals)
    printed = (options[number - 1] for number in given.order)
    texts = tuple(tuple(text.source for _, text in option.versions) or (option.source,) for option in printed)
    form, blank = (TicksAnswer, "choice.blanks") if given.is_select_all else (OptionAnswer, "choice.blank")
    yield Found(_CHOICE, ", ".join(_right_letters(given)), answer="choice", prompt=phrase(blank), type=form(texts))


def write(given: Keys, working: Working, lines: WorkedLines) -> None:
    places = working.settings.decimals
    if given.values and (clash := _clash(given, places)):
        raise InputError(f"with `decimals` = {places}, {clash}")
    texts, options = DrawnTexts(given, places), _shown(given, places)
    [prompt], _, explanation = map(texts.blocks, given.true_texts())
    working.question.add(prompt)
    if given.is_select_all:
        working.title = working.phrase("title-of-several")
        working.question.say("select-all")
    for letter, number in zip(ascii_uppercase, given.order, strict=False):
        working.question.add(_lettered(letter, options[number - 1]))
    if len(letters := _right_letters(given)) == 1:
        working.steps.say("right", letter=letters[0])
    else:
        working.steps.say("all-right", letters=listing((f"({letter})" for letter in letters), conjoined=False))
    for block in explanation:
        working.steps.add(block)


def _lettered(letter: str, option: Markup) -> Markup:
    blocks, label = option.blocks, Words(f"({letter})", "bold")
    versions = tuple((language, _lettered(letter, version)) for language, version in option.versions)
    if blocks and isinstance(first := blocks[0], Passage) and not first.depth:
        return Markup(option.source, (Passage((label, Words(" "), *first.runs)), *blocks[1:]), versions)
    return Markup(option.source, (Passage((label,)), *blocks), versions)


KIND = Kind(
    name="choice",
    summary="Ask your own multiple-choice or select-all question, with the options shuffled for each variant.",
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
    prefers=lambda _asked, given, decimals: not _clash(given, decimals),
    caution=caution,
    only_shuffles=True,
    space=0,
    wording=("prompt", "right", "wrong", "explanation"),
)
