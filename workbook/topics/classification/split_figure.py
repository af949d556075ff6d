"""A decision tree after its first split."""

from collections.abc import Mapping, Sequence

from workbook.exercise.steps import Diagram, Edge, Figure, Node, phrase
from workbook.topics.classification.categories import Categories
from workbook.topics.classification.decisions import as_class

_MOST_BRANCHES = 6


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
