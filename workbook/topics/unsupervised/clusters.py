"""The rounds of k-means without their working, for draws, limits and the figure."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import islice
from math import lcm

from workbook import limits
from workbook.exercise.grids import Rows
from workbook.exercise.plots import in_plane
from workbook.exercise.samples import X
from workbook.exercise.steps import Figure, Panel, Trace, phrase
from workbook.frozen import Frozen
from workbook.maths.linear_equations import rows_in_whole_numbers

_DRAWN_ROUNDS, _MOST_PANELS = 3, 3


class Round(Frozen):
    """The centres at its start, and the one that each point joins, counted from 0."""

    centres: Rows
    clusters: list[int]
    has_a_tie: bool


def _rounds(x: Rows, centres: Rows) -> Iterator[Round]:
    before = None
    while True:
        rows, scale = rows_in_whole_numbers([*x, *centres])
        ours, theirs = rows[: len(x)], rows[len(x) :]
        table = [[sum((a - b) ** 2 for a, b in zip(row, mu, strict=True)) for mu in theirs] for row in ours]
        clusters = [row.index(min(row)) for row in table]
        yield Round(centres, clusters, any(row.count(min(row)) > 1 for row in table))
        if clusters == before:
            return
        before = clusters
        groups = [[row for row, one in zip(ours, clusters, strict=True) if one == i] for i in range(len(centres))]
        centres = tuple(
            tuple(Fraction(sum(column), scale * len(group)) for column in zip(*group, strict=True)) or centre
            for group, centre in zip(groups, centres, strict=True)
        )


def rounds_of(x: Rows, centres: Rows) -> list[Round]:
    """Stops one round past the limit."""
    return list(islice(_rounds(x, centres), limits.CLUSTER_ROUNDS + 1))


def suits_a_draw(x: Rows, centres: Rows, *, strictly: bool) -> bool:
    """No tie and no empty cluster. A strict draw also takes three rounds, and its means have one decimal at most."""
    count = 0
    for count, one in enumerate(_rounds(x, centres), 1):
        if one.has_a_tie or len(set(one.clusters)) < len(centres) or count > limits.CLUSTER_ROUNDS:
            return False
        if strictly and count > 1 and 10 % lcm(*(value.denominator for mu in one.centres for value in mu)):
            return False
    return not strictly or count == _DRAWN_ROUNDS


def figure(x: Rows, rounds: Sequence[Round]) -> Figure | None:
    """Has a panel for each round, or for the first ones and the last."""
    if len(x[0]) != 2:
        return None
    numbered, panels = list(enumerate(rounds, 1)), []
    for turn, one in [*numbered[:-1][: _MOST_PANELS - 1], numbered[-1]]:
        traces = []
        for i, centre in enumerate(one.centres):
            if members := [j for j, cluster in enumerate(one.clusters) if cluster == i]:
                dots, names = tuple(in_plane(x[j]) for j in members), tuple(str(j + 1) for j in members)
                traces.append(Trace(dots, "dots", phrase("k-means.cluster", number=i + 1), names, i))
            traces.append(Trace((in_plane(centre),), "crosses", series=i))
        panels.append(Panel(X.at(1), X.at(2), tuple(traces), phrase("k-means.panel", number=turn), equal_axes=True))
    return Figure(tuple(panels), phrase("k-means.figure"))
