"""Values and placeholders for the questions that have no formulas: `choice` and `open`."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from random import Random
from typing import Any, TypeVar

from workbook.exercise.keys import DRAWN, is_drawn, key
from workbook.exercise.lines import Given, Lines
from workbook.exercise.placeholders import Filled, fill_in
from workbook.exercise.settings import Settings
from workbook.frozen import replace
from workbook.maths.expr import Expr
from workbook.maths.rounding import write_exact, write_fraction
from workbook.topics.own.filling import Texts
from workbook.topics.own.formulas import plan_of
from workbook.topics.own.texts import Address, Text, read_lines, read_text
from workbook.topics.own.values import Drawn, Recipe, choose_values, named_values, read_values


@dataclass(frozen=True, kw_only=True)
class TextKeys:
    prompt: Text | None = key(read_text, "Required. The question, in Markdown with LaTeX maths.", None)
    values: Mapping[str, Any] | None = key(read_values, "As in `custom`. In any text, `<<2a>>` is then a value.", None)
    conditions: tuple[str, ...] | None = key(read_lines, 'What each draw must meet, such as "a != 0".', None)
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
        DrawnTexts(asked).blocks()
    # With nothing to draw, this only works out the values that follow from others, and tries the conditions.
    return draw_values(replace(asked, values=DRAWN, recipe=recipe), Random(0))


def draw_values(asked: Keys, random: Random) -> Keys:
    if not is_drawn(asked.values):
        return asked
    values = choose_values(asked.recipe, plan_of(tuple(asked.recipe), ()), asked.conditions or (), random)
    return replace(asked, values=values or None, recipe={})


def each(texts: Text | tuple[Text, ...] | None) -> tuple[Text, ...]:
    return texts if isinstance(texts, tuple) else (texts,) if texts else ()


class DrawnTexts(Texts):
    """Where there are no values, `<<` is just text."""

    def __init__(self, given: TextKeys, places: int = 0) -> None:
        self._plan = plan_of(tuple(given.values or ()), ())
        texts: dict[Address, Text] = {
            (name, place) if isinstance(found, tuple) else (name,): text
            for name, found in given.true_texts().items()
            for place, text in enumerate(each(found))
        }
        super().__init__(texts, named_values(self._plan, given.values), places)

    def givens(self) -> Lines:
        for name, value in self._known.items():
            yield Given(name, value)

    def fill(self, words: str, *, in_fractions: bool = False) -> Filled:
        """With `in_fractions`, a quotient is a fraction even where it has a short decimal."""

        def write(placeholder: str) -> Expr:
            spell = write_fraction if in_fractions and "/" in placeholder else write_exact
            return self._value(self._plan.vocabulary.formula(placeholder), spell, " Add a condition.")

        return fill_in(words, write) if self._known else Filled(words)

    def _fill(self, words: str, address: Address) -> Filled:
        return self.fill(words)


def filled_texts(given: TextKeys, settings: Settings) -> Iterator[tuple[Address, Filled]]:
    return DrawnTexts(given, settings.decimals).filled()
