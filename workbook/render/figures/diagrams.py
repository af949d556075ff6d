"""Draws a diagram of nodes and edges, such as a network or a decision tree. Lengths are in points."""

from collections.abc import Callable
from typing import Any

import matplotlib.figure
import numpy
from matplotlib.collections import LineCollection

from workbook.exercise.steps import Diagram, Inline
from workbook.render.figures.labels import NUMERALS, WORDS, fitted, width_of

_FULL_WIDTH, _WIDEST_COLUMN, _ROW, _EDGE = 446, 130, 56, 4
_NOTE_LINE, _BELOW_A_NODE = 1.25 * NUMERALS, 15
_SHAPES = {"circle": "circle,pad=0.3", "box": "round,pad=0.4"}
_ON_WHITE: dict[str, Any] = {"facecolor": "white", "edgecolor": "none", "pad": 0.8}


def diagram_of(diagram: Diagram, worded: Callable[[Inline | None], str]) -> matplotlib.figure.Figure:
    grid = numpy.array([node.at for node in diagram.nodes], dtype=float)
    columns, rows = (grid := grid - grid.min(axis=0)).max(axis=0)
    column = min(_FULL_WIDTH / (columns + 1), _WIDEST_COLUMN)
    below = _BELOW_A_NODE + _NOTE_LINE * max(len(node.notes) for node in diagram.nodes)
    row = max(_ROW, below + 2 * _BELOW_A_NODE)
    width, height = column * (columns + 1), row * rows + below + _BELOW_A_NODE + 2 * _EDGE
    places = grid * (column, -row) + (column / 2, height - _BELOW_A_NODE - _EDGE)

    drawing = matplotlib.figure.Figure((width / 72, height / 72), dpi=72)
    axes = drawing.add_axes((0, 0, 1, 1), xlim=(0, width), ylim=(0, height))
    axes.set_axis_off()
    ends = [places[[edge.start, edge.end]] for edge in diagram.edges]
    axes.add_collection(LineCollection(ends, colors="0.45", linewidths=0.8))
    for edge, (start, end) in zip(diagram.edges, ends, strict=True):
        if label := worded(edge.label):
            text, _ = fitted(label, column)
            x, y = start + edge.along * (end - start)
            # A level edge that reached its label would read as a minus sign.
            clear = _ON_WHITE | {"pad": 3 if start[1] == end[1] else _ON_WHITE["pad"]}
            axes.text(x, y, text, size=NUMERALS, color="#005a9c", ha="center", va="center", bbox=clear)
    for node, (x, y) in zip(diagram.nodes, places, strict=True):
        text, font = fitted(worded(node.label), column - 2 * WORDS)
        look = {"boxstyle": _SHAPES[node.shape], "facecolor": "#eef3f8", "edgecolor": "#222222", "linewidth": 0.8}
        axes.text(x, y, text, font, ha="center", va="center", bbox=look)
        top = y - max(_BELOW_A_NODE, (width_of(text, WORDS) + WORDS) / 2 * (node.shape == "circle"))
        for line, note in enumerate(node.notes):
            text, _ = fitted(worded(note), column)
            axes.text(x, top - line * _NOTE_LINE, text, size=NUMERALS, ha="center", va="top", bbox=_ON_WHITE)
    return drawing
