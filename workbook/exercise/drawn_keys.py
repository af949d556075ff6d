"""Lets a spec ask for an optional key to be drawn."""

from typing import TypeVar, cast

from workbook.exercise.keys import DRAWN, Reader

T = TypeVar("T")


def or_drawn(read: Reader[T]) -> Reader[T]:
    """Returns a reader that also takes the word "drawn"."""
    return lambda raw: cast(T, DRAWN) if isinstance(raw, str) and raw.strip().lower() == "drawn" else read(raw)
