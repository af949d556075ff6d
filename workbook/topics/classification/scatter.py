"""Labelled points, as the traces of a figure."""

from collections.abc import Callable, Sequence
from typing import SupportsFloat, TypeVar

from workbook.exercise.steps import Inline, Point, Trace

Label = TypeVar("Label", str, int)


def in_plane(row: Sequence[SupportsFloat]) -> Point:
    """A row of one feature lies on the horizontal axis."""
    return float(row[0]), float(row[1]) if len(row) > 1 else 0.0


def class_traces(
    x: Sequence[Sequence[SupportsFloat]], y: Sequence[Label], legend: Callable[[Label], Inline] = str
) -> tuple[Trace, ...]:
    """Returns a set of dots for each class, in sorted order. `legend` words a class."""
    rows = list(zip(x, y, strict=True))
    return tuple(
        Trace(tuple(in_plane(row) for row, label in rows if label == one), "dots", legend(one))
        for one in sorted(set(y))
    )
