"""The samples of an exercise that is worked by hand: how their keys are read, must agree, and are drawn."""

from collections.abc import Container, Iterable, Sequence
from fractions import Fraction
from itertools import pairwise
from math import lcm
from random import Random
from typing import TypeAlias, TypeVar

from workbook import limits
from workbook.errors import InputError, count_of
from workbook.exercise import readers
from workbook.exercise.grids import Rows
from workbook.exercise.keys import is_drawn
from workbook.exercise.steps import phrase
from workbook.maths.expr import Name
from workbook.maths.values import Exact

X, J = Name("x"), Name("j")
SAMPLE_HEADING = phrase("samples.heading")
T = TypeVar("T")
# A number for each sample, or else a row.
Inputs: TypeAlias = tuple[Fraction | tuple[Fraction, ...], ...]
read_values = readers.list_of(readers.number, limits.SAMPLES_BY_HAND)
read_rows = readers.rows(limits.SAMPLES_BY_HAND, limits.FEATURES_BY_HAND)
_TABLE = readers.rows(limits.POINTS_BY_HAND, limits.COORDINATES_BY_HAND)


@readers.reads(_TABLE)
def points(raw: object) -> Rows:
    """Reads points that are few and short enough to be separated or clustered."""
    rows = _TABLE(raw)
    values = [value for row in rows for value in row]
    largest = max(Fraction(1), *values, -min(values))
    if largest * lcm(*(value.denominator for value in values)) >= 10**limits.POINT_DIGITS:
        raise InputError(f"the points need more than {limits.POINT_DIGITS} digits. Round or rescale them.")
    return rows


def coordinates(rows: Sequence[Sequence[object]]) -> list[Name]:
    return [X.at(k) for k in range(1, len(rows[0]) + 1)]


@readers.reads(read_rows)
def read_inputs(raw: object) -> Inputs:
    return flat(read_rows(raw))


def flat(rows: tuple[tuple[T, ...], ...]) -> tuple[T | tuple[T, ...], ...]:
    return tuple(row[0] if len(row) == 1 else row for row in rows)


def nested(items: tuple[T | tuple[T, ...], ...]) -> tuple[tuple[T, ...], ...]:
    return tuple(item if isinstance(item, tuple) else (item,) for item in items)


def sample_count(asked: object, *lists: str, steered: str | None = None) -> int | None:
    """Returns the length of those keys that are given, which must all agree with each other and the key `steered`."""
    counts = {name: len(values) for name in lists if not is_drawn(values := getattr(asked, name))}
    wanted: int | None = getattr(asked, steered) if steered else None
    for (name, count), (other, length) in pairwise(counts.items()):
        if count != length:
            raise InputError(
                f"`{name}` has {count_of(count, 'sample')}, but `{other}` has {length}. Give both for each sample."
            )
    for name, count in counts.items():
        if wanted not in (None, count):
            raise InputError(f"`{steered}` is {wanted}, but `{name}` has {count}. Leave `{steered}` out.")
    return next(iter(counts.values()), wanted)


def require_addable(values: Iterable[Exact]) -> None:
    """Refuses fractions whose sums would be too long to print."""
    common = 1
    for value in values:
        if (common := lcm(common, value.denominator)) >= 10**limits.NUMBER_DIGITS:
            raise InputError("the fractions have too many digits to be added exactly. Round them to decimals.")


def whole_deviations(random: Random, count: int, largest: int, variances: Container[float] = ()) -> list[int]:
    """Returns two or more whole numbers that add to 0 and are not all 0, with one of `variances` if any is listed."""
    while True:
        rest = random.choices(range(-largest, largest + 1), k=count - 1)
        if any(rest) and abs(sum(rest)) <= largest:
            deviations = [*rest, -sum(rest)]
            if not variances or sum(d * d for d in deviations) / count in variances:
                return deviations
