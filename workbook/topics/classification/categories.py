"""Tables of categories with a class for each row: their keys, their draws, and their words."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from random import Random
from typing import TypeVar

from workbook import limits
from workbook.errors import InputError
from workbook.exercise import labels
from workbook.exercise.keys import fill, is_drawn, key
from workbook.exercise.samples import SAMPLE_HEADING
from workbook.exercise.steps import Inline, Table, phrase
from workbook.frozen import replace
from workbook.topics.classification.decisions import as_class, require_classes

# What is decided, and each feature's values, from the one that most favours "yes". `[categories]` words them all.
_SUBJECTS = {
    "cycles": {"weather": ("sunny", "cloudy", "rainy"), "wind": ("light", "strong"), "trip": ("short", "long")},
    "passes": {"homework": ("all", "some", "little"), "attends": ("often", "seldom"), "sleep": ("good", "poor")},
    "buys": {"price": ("low", "medium", "high"), "reviews": ("good", "poor"), "delivery": ("fast", "slow")},
    "flowers": {"sunlight": ("high", "medium", "low"), "soil": ("rich", "sandy"), "watered": ("often", "seldom")},
}
_DRAWN_ROWS = 10
read_row = labels.Labels(limits.FEATURES_BY_HAND)


@dataclass(frozen=True, kw_only=True)
class Categories:
    x: tuple[tuple[str, ...], ...] = key(
        labels.LabelRows(limits.SAMPLES_BY_HAND, limits.FEATURES_BY_HAND), "Each sample's categories, as a row."
    )
    y: tuple[str, ...] = key(
        labels.Labels(limits.SAMPLES_BY_HAND, 2), "Each sample's class. Classes are numbered in sorted order."
    )
    names: tuple[str, ...] | None = key(read_row, "The features' names. A drawn table has its own.", None)

    @property
    def columns(self) -> list[tuple[str, ...]]:
        return list(zip(*self.x, strict=True))

    @property
    def classes(self) -> list[str]:
        return sorted(set(self.y))

    def counts(self, feature: int, value: str) -> list[int]:
        """Returns how many rows of each class have this value. Features count from 0 here."""
        found = [label for row, label in zip(self.x, self.y, strict=True) if row[feature] == value]
        return [found.count(label) for label in self.classes]

    @property
    def subject(self) -> str | None:
        """A table that has only the words of a drawn one is printed in the sheet's language."""
        for subject, features in _SUBJECTS.items() if self.names else ():
            pairs = zip(self.names or (), self.columns, strict=True)
            if all(set(column) <= set(features.get(name, ())) for name, column in pairs):
                return subject
        return None

    def worded(self, values: Sequence[str]) -> list[Inline]:
        if not (subject := self.subject):
            return list(values)
        known = {word for name, words in _SUBJECTS[subject].items() for word in (name, *words)}
        return [phrase(f"categories.{value}") if value in known else value for value in values]

    @property
    def features(self) -> list[Inline]:
        numbers = range(1, len(self.x[0]) + 1)
        return self.worded(self.names) if self.names else [phrase("categories.feature", number=n) for n in numbers]

    def table(self, features: Sequence[Inline]) -> Table:
        decided = self.subject if self.classes == ["no", "yes"] else None
        rows = zip(range(1, len(self.y) + 1), *map(self.worded, self.columns), map(as_class, self.y), strict=True)
        return Table((SAMPLE_HEADING, *features, phrase(f"categories.{decided or 'class'}")), tuple(rows))


Keys = TypeVar("Keys", bound=Categories)


def require_table(asked: Categories) -> None:
    require_classes(asked)
    if is_drawn(asked.x):
        return
    if asked.names and len(asked.names) != len(asked.x[0]):
        raise InputError(f"`names` has {len(asked.names)} entries, but a row of `x` has {len(asked.x[0])}.")
    for number, column in enumerate(asked.columns, 1):
        if (count := len(labels.distinct(column, "x"))) > limits.CATEGORIES:
            raise InputError(
                f"feature {number} of `x` has {count} values, and the most is {limits.CATEGORIES}. Group them."
            )


def draw_table(asked: Keys, random: Random, row: Sequence[str] = ()) -> Keys:
    """Fills `x` and `y`. A drawn `x` has the values of `row` among its own."""
    if not is_drawn(asked.x):
        return fill(asked, y=tuple(_mixed(("yes", "no"), len(asked.x), random)))
    features = random.choice(list(_SUBJECTS.values()))
    values: list[tuple[str, ...]]
    if row:
        values = [(value, str(int(value == "0")) if value.isdigit() else f"≠ {value}") for value in row]
    elif asked.names:
        values = [("1", "0")] * len(asked.names)
    else:
        values, asked = list(features.values()), replace(asked, names=tuple(features))
    count = _DRAWN_ROWS if is_drawn(asked.y) else len(asked.y)
    x = tuple(zip(*(_mixed(choices, count, random) for choices in values), strict=True))
    # The class leans on the features, as it would in real data.
    ranks = [{value: place / (len(choices) - 1) for place, value in enumerate(choices)} for choices in values]
    doubts = [sum(map(dict.__getitem__, ranks, one)) + random.gauss(0, 0.6) for one in x]
    cut = sorted(doubts)[round(count * random.uniform(0.3, 0.7))]
    return fill(asked, x=x, y=tuple("yes" if doubt < cut else "no" for doubt in doubts))


def _mixed(values: Sequence[str], count: int, random: Random) -> list[str]:
    """Each value comes at least twice, where there is room."""
    return random.sample([*values, *values, *random.choices(values, k=count)][:count], count)
