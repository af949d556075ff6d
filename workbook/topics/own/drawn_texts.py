"""Values and placeholders for the questions that have no formulas: `choice` and `open`."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from random import Random
from typing import Any, TypeVar

from workbook import limits
from workbook.errors import InputError, errors_in
from workbook.exercise import readers
from workbook.exercise.keys import DRAWN, is_drawn, key
from workbook.exercise.lines import Given
from workbook.exercise.markup import Markup
from workbook.exercise.own_markdown import read_filled
from workbook.exercise.placeholders import Filled, fill_in
from workbook.exercise.quantity import Quantity
from workbook.exercise.settings import Settings
from workbook.frozen import replace
from workbook.maths.expr import Expr
from workbook.maths.failures import Undecidable
from workbook.maths.rounding import write_each, write_exact, write_fraction
from workbook.maths.values import entries_of, is_exact
from workbook.topics.own.calculation import value_of
from workbook.topics.own.formulas import plan_of
from workbook.topics.own.texts import Text, listed, marked_up, read_text, read_words, versions_of
from workbook.topics.own.values import Drawn, Recipe, as_value, choose_values, read_values


@readers.reads(readers.ListOf(read_words, limits.OWN_NAMES))
def _conditions(raw: object) -> tuple[str, ...]:
    return tuple(map(read_words, listed(raw, limits.OWN_NAMES)))


@dataclass(frozen=True, kw_only=True)
class TextKeys:
    prompt: Text | None = key(read_text, "Required. The question, in Markdown with LaTeX maths.", None)
    values: Mapping[str, Any] | None = key(read_values, "As in `custom`. In any text, `<<2a>>` is then a value.", None)
    conditions: tuple[str, ...] | None = key(_conditions, 'What each draw must meet, such as "a != 0".', None)
    # What `values` held, while some are still to be drawn.
    recipe: Recipe = field(default_factory=dict)

    def true_texts(self) -> Mapping[str, Text | tuple[Text, ...] | None]:
        """Returns the texts that are proofread, by key."""
        return {"prompt": self.prompt}


Keys = TypeVar("Keys", bound=TextKeys)


def settle_values(asked: Keys) -> Keys:
    recipe = asked.recipe if is_drawn(asked.values) else asked.values or {}
    if any(isinstance(item, Drawn) for item in recipe.values()):
        return replace(asked, values=DRAWN, recipe=recipe)
    if not recipe:
        for name, texts in asked.true_texts().items():
            Texts(asked).blocks(name, texts)
    # With nothing to draw, this only works out the values that follow from others, and tries the conditions.
    return draw_values(replace(asked, values=DRAWN, recipe=recipe), Random(0))


def draw_values(asked: Keys, random: Random) -> Keys:
    if not is_drawn(asked.values):
        return asked
    values = choose_values(asked.recipe, plan_of(tuple(asked.recipe), ()), asked.conditions or (), random)
    return replace(asked, values=values or None, recipe={})


def each(texts: Text | tuple[Text, ...] | None) -> tuple[Text, ...]:
    return texts if isinstance(texts, tuple) else (texts,) if texts else ()


class Texts:
    """Puts one variant's numbers into texts. Where there are no values, `<<` is just text."""

    def __init__(self, given: TextKeys, places: int = 0) -> None:
        self._plan, self._places = plan_of(tuple(given.values or ()), ()), places
        self._known = dict(zip(self._plan.names, map(as_value, (given.values or {}).values()), strict=True))

    def givens(self) -> list[Given]:
        return [Given(name, value) for name, value in self._known.items()]

    def fill(self, words: str, *, in_fractions: bool = False) -> Filled:
        return fill_in(words, lambda text: self.write(text, in_fractions)) if self._known else Filled(words)

    def write(self, placeholder: str, in_fractions: bool = False) -> Expr:
        """With `in_fractions`, a quotient is a fraction even where it has a short decimal."""
        try:
            value = value_of(self._plan.vocabulary.formula(placeholder), self._known)
        except Undecidable as error:
            raise InputError(f"it has no value: {error}. Add a condition.") from None
        if not all(map(is_exact, entries_of(value))):
            return Quantity(value, self._places).result()
        return write_each(value, write_fraction if in_fractions and "/" in placeholder else write_exact)

    def blocks(self, name: str, texts: Text | tuple[Text, ...] | None) -> list[Markup]:
        """Returns the texts of the key of that name, once they have been proofread."""
        with errors_in(f"`{name}`"):
            return [marked_up(text, lambda words: read_filled(words, self.fill(words))) for text in each(texts)]


def filled_texts(given: TextKeys, settings: Settings) -> Iterator[tuple[tuple[str | int, ...], Filled]]:
    """Yields each version of each true text, with the keys that lead to it in the exercise's table."""
    filler = Texts(given, settings.decimals)
    for name, texts in given.true_texts().items():
        for place, text in enumerate(each(texts)):
            for code, words in versions_of(text).items():
                with errors_in(f"`{name}`"):
                    filled = filler.fill(words)
                yield (name, *[place] * isinstance(texts, tuple), *[code] * bool(code)), filled
