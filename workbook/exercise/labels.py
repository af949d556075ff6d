"""Readers of labels: classes and categories. A label is any text or whole number, and is kept as text."""

import re
from collections.abc import Iterable
from decimal import Decimal
from numbers import Real
from unicodedata import normalize

from workbook import limits
from workbook.errors import InputError
from workbook.exercise import readers
from workbook.exercise.keys import Reader


@readers.reads("a label (text or a whole number)")
def label(raw: object) -> str:
    if isinstance(raw, bool):
        return str(raw).lower()
    if isinstance(raw, Real | Decimal):
        if (value := readers.number(raw)).denominator != 1:
            raise InputError(f"a label is text or a whole number, not {raw}. Put it in quotes.")
        raw = value.numerator
    if not 0 < len(words := " ".join(readers.text(raw).split())) <= limits.LABEL_CHARACTERS:
        raise InputError(f"a label needs from 1 to {limits.LABEL_CHARACTERS} characters, not {len(words):,}.")
    return words


class Labels(Reader[tuple[str, ...]]):
    """A list of labels. Text may hold several, as in "yes, no"."""

    most: int
    least: int = 1

    @property
    def wanted(self) -> str:
        return f"a list of {'up' if self.least == 1 else self.least} to {self.most:,} labels (text or whole numbers)"

    def __call__(self, raw: object) -> tuple[str, ...]:
        return readers.list_of(label, self.most, self.least)(re.split("[,，]", raw) if isinstance(raw, str) else raw)


class LabelRows(Reader[tuple[tuple[str, ...], ...]]):
    """Rows of one length. A flat list is one column."""

    most_rows: int
    most_columns: int

    @property
    def wanted(self) -> str:
        return f"up to {self.most_rows:,} rows of up to {self.most_columns:,} labels (text or whole numbers)"

    def __call__(self, raw: object) -> tuple[tuple[str, ...], ...]:
        if isinstance(raw, str):
            raw = Labels(self.most_rows)(raw)
        return readers.rectangular(readers.list_of(Labels(self.most_columns), self.most_rows)(raw))


def distinct(labels: Iterable[str], key: str) -> list[str]:
    """Returns the labels once each, sorted as text. Two that differ only in case are refused, as a typing slip."""
    seen: dict[str, str] = {}
    for one in sorted(set(labels)):
        if (other := seen.setdefault(normalize("NFKC", one).casefold(), one)) != one:
            raise InputError(f"`{key}` has both `{other}` and `{one}`. Spell them alike, or name them apart.")
    return list(seen.values())
