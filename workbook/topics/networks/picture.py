"""Draws a network: with its weights for the sheet, or with its values for the key."""

from workbook.exercise.quantity import Quantity
from workbook.exercise.steps import Diagram, Edge, Figure, Inline, Node, phrase
from workbook.exercise.worked_lines import WorkedLines
from workbook.frozen import replace
from workbook.maths.expr import Name
from workbook.maths.rounding import write_exact
from workbook.maths.values import entries_of
from workbook.topics.networks.network import Keys, sizes_of
from workbook.topics.networks.passes import DELTA, A, B, X

# Between two layers, more labels than this would cover each other. The question's table has them all.
_MOST_LABELS = 9


def network_figure(given: Keys, lines: WorkedLines | None = None) -> Figure:
    sizes, nodes, edges = sizes_of(given), list[Node](), list[Edge]()
    for n, count in enumerate(sizes):
        first = len(nodes)
        for i in range(count):
            name = A.numbered(n) if n else X
            if lines and n:
                notes = [_note(one, lines.quantity(lines[one.numbered(n)]), i) for one in (A, DELTA)]
            else:
                letter, value = (B, given.biases[n - 1][i]) if n else (X, given.x[i])
                notes = [phrase("backpropagation.equal", name=letter, value=write_exact(value))]
            nodes.append(Node((n, i - (count - 1) / 2), name.at(i + 1) if count > 1 else name, tuple(notes)))
            for j, weight in enumerate(given.weights[n - 1][i] if n else ()):
                label = write_exact(weight) if count * sizes[n - 1] <= _MOST_LABELS else None
                # Labels go where the connections have fanned out, and before they cross.
                along = 0.5 if 1 in sizes[n - 1 : n + 1] else 0.3 if count * sizes[n - 1] < 7 else 0.22
                edges.append(Edge(first - sizes[n - 1] + j, first + i, label, along))
    alt = phrase("backpropagation.figure-worked" if lines else "backpropagation.figure")
    return Figure((), alt, Diagram(tuple(nodes), tuple(edges)))


def _note(letter: Name, whole: Quantity, place: int) -> Inline:
    one = replace(whole, value=entries_of(whole.value)[place])
    relation = "equal" if one.fits_places and one.value not in one.rounded else "near"
    return phrase(f"backpropagation.{relation}", name=letter, value=one.result())
