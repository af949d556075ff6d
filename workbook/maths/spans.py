"""How far a vector is from the combinations of some others."""

from collections.abc import Iterable, Sequence
from fractions import Fraction

from workbook.maths.values import Exact


def gap_to_span(vector: Sequence[Exact], others: Iterable[Sequence[Exact]]) -> Fraction:
    """Returns the largest entry of what no combination accounts for, as a share of the vector's own. For 0 it is 1."""
    axes: list[list[Fraction]] = []
    for other in others:
        if any(axis := _at_right_angles(other, axes)):
            axes.append(axis)
    size = max(abs(Fraction(x)) for x in vector)
    return max(abs(x) for x in _at_right_angles(vector, axes)) / size if size else Fraction(1)


def _at_right_angles(vector: Sequence[Exact], axes: Iterable[Sequence[Fraction]]) -> list[Fraction]:
    rest = list(map(Fraction, vector))
    for axis in axes:
        share = sum(x * y for x, y in zip(rest, axis, strict=True)) / Fraction(sum(y * y for y in axis))
        rest = [x - share * y for x, y in zip(rest, axis, strict=True)]
    return rest
