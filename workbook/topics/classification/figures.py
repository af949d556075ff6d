"""The figures of the classifiers: labelled points with a boundary or neighbours, a tree, and a ROC curve."""

import math
from collections.abc import Callable, Collection, Mapping, Sequence
from fractions import Fraction
from typing import TypeVar

from workbook.exercise.grids import Rows
from workbook.exercise.plots import are_plottable, around, as_float, in_plane, line_within
from workbook.exercise.samples import X
from workbook.exercise.steps import Diagram, Edge, Figure, Inline, Node, Panel, Phrase, Point, Trace, phrase
from workbook.frozen import replace
from workbook.maths.expr import Name
from workbook.maths.values import Scalar
from workbook.topics.classification.categories import Categories
from workbook.topics.classification.decisions import as_class

Label = TypeVar("Label", str, int)
_CURVE_POINTS, _CORNERS, _MOST_BRANCHES = 80, 120, 6


def margin_figure(
    x: Rows, y: Sequence[int], alt: Phrase, weights: Sequence[Fraction] = (), support: Collection[int] = ()
) -> Figure | None:
    """Draws points in the plane, with the boundary of any `weights`. With `support`, it has the margin too."""
    if len(x[0]) != 2:
        return None
    traces = [
        replace(trace, names=tuple(str(j) for j, label in enumerate(y, 1) if label == sign))
        for sign, trace in zip((-1, 1), _class_traces(x, y, lambda s: "y = +1" if s > 0 else "y = −1"), strict=True)
    ]
    if weights:
        traces.append(Trace(_level(x, weights, 0), "line", phrase("two-sides.boundary")))
    if support:
        traces.append(Trace(_level(x, weights, 1) + _level(x, weights, -1), "segments", phrase("two-sides.margin")))
        traces.append(Trace(tuple(in_plane(x[j - 1]) for j in support), "rings", phrase("two-sides.support")))
    return Figure((Panel(X.at(1), X.at(2), tuple(traces), equal_axes=True),), alt)


def _level(x: Rows, weights: Sequence[Fraction], height: int) -> tuple[Point, ...]:
    """Returns where the line on which the score is `height` meets a box round the points."""
    room = max(max(column) - min(column) for column in zip(*x, strict=True)) / 6
    ends = [(min(column) - room, max(column) + room) for column in zip(*x, strict=True)]
    return line_within([weights[0] - height, *weights[1:]], *ends)


def boundary_figure(rows: Rows, labels: Sequence[Fraction], weights: Sequence[Scalar]) -> Figure | None:
    """One feature has the curve of the probability too. More than two have no figure. The intercept comes first."""
    bias, *slopes = map(as_float, weights)
    if len(slopes) > 2 or not are_plottable(weights, *rows):
        return None
    places = [in_plane((*row, y)) for row, y in zip(rows, labels, strict=True)]
    classes = {label: tuple(at for at, y in zip(places, labels, strict=True) if y == label) for label in (1, 0)}
    traces = [Trace(dots, "dots", phrase("logistic-regression.class", label=y)) for y, dots in classes.items() if dots]
    across, up = (around(values, 0.25) for values in zip(*places, strict=True))
    name = "line"
    if len(slopes) == 1:
        xs = (across[0] + (across[1] - across[0]) * step / _CURVE_POINTS for step in range(_CURVE_POINTS + 1))
        traces.append(
            Trace(tuple((at, (1 + math.tanh((bias + slopes[0] * at) / 2)) / 2) for at in xs), label=Name("p"))
        )
        up, name = (-0.1, 1.1), "curve"
    if line := line_within([bias, *slopes, 0.0][:3], across, up):
        traces.append(Trace(line, label=phrase("logistic-regression.boundary")))
    panel = Panel(*((X, Name("p")) if name == "curve" else (X.at(1), X.at(2))), tuple(traces))
    return Figure((panel,), phrase(f"logistic-regression.figure-{name}{'' if line else '-beyond'}"))


def neighbours_figure(
    x: Rows, y: Sequence[str], query: Sequence[Fraction], near: Sequence[int], p: int
) -> Figure | None:
    """The outline joins the points that are as far from the query as its last neighbour."""
    if len(query) > 2:
        return None

    def length(u: float, v: float) -> float:
        return float((abs(u) ** p + abs(v) ** p) ** (1 / p))

    (a, b), (c, d) = in_plane(query), in_plane(x[near[-1]])
    turns = [(math.cos(math.tau * i / _CORNERS), math.sin(math.tau * i / _CORNERS)) for i in range(_CORNERS + 1)]
    reach = length(c - a, d - b)
    outline = tuple((a + reach * u / length(u, v), b + reach * v / length(u, v)) for u, v in turns)
    numbers = tuple(str(j + 1) for j in near)
    traces = (
        *_class_traces(x, y, as_class),
        Trace(((a, b),), "crosses", Name("q")),
        Trace(tuple(in_plane(x[j]) for j in near), "rings", phrase("nearest-neighbours.nearest"), numbers),
        Trace(outline),
    )
    axes = X.at(1), X.at(2) if query[1:] else ""
    return Figure((Panel(*axes, traces, equal_axes=True),), phrase("nearest-neighbours.figure"))


def split_figure(given: Categories, feature: int, branches: Mapping[str, Sequence[int]]) -> Figure | None:
    """A branch with one class is a leaf, and one that is still mixed has a question mark."""
    if max(len(branches), len(given.classes)) > _MOST_BRANCHES:
        return None
    nodes = [Node(((len(branches) - 1) / 2, 0), given.features[feature], shape="box")]
    for place, counts in enumerate(branches.values()):
        found = [(as_class(label), count) for label, count in zip(given.classes, counts, strict=True) if count]
        notes = tuple(phrase("tree-split.counted", label=label, count=count) for label, count in found)
        nodes.append(Node((place, 1), "?" if found[1:] else found[0][0], notes, "box"))
    edges = tuple(Edge(0, place, value) for place, value in enumerate(given.worded(list(branches)), 1))
    return Figure((), phrase("tree-split.figure"), Diagram(tuple(nodes), edges))


def roc_figure(points: Sequence[Sequence[Scalar]]) -> Figure:
    corners = tuple(map(in_plane, points))
    traces = (
        Trace(corners, label=phrase("roc.curve")),
        Trace(((0, 0), (1, 1)), label=phrase("roc.guessing")),
        Trace(corners, "dots", series=0),
    )
    return Figure((Panel(phrase("roc.false-rate"), phrase("roc.true-rate"), traces),), phrase("roc.figure"))


def _class_traces(x: Rows, y: Sequence[Label], legend: Callable[[Label], Inline]) -> tuple[Trace, ...]:
    """Returns a set of dots for each class, in sorted order. `legend` words a class."""
    rows = list(zip(x, y, strict=True))
    return tuple(
        Trace(tuple(in_plane(row) for row, label in rows if label == one), "dots", legend(one))
        for one in sorted(set(y))
    )
