"""The figure of a ROC curve."""

from collections.abc import Sequence

from workbook.exercise.steps import Figure, Panel, Trace, phrase
from workbook.maths.values import Scalar


def roc_figure(points: Sequence[Sequence[Scalar]]) -> Figure:
    corners = tuple((float(x), float(y)) for x, y in points)
    traces = (
        Trace(corners, label=phrase("roc.curve")),
        Trace(((0, 0), (1, 1)), label=phrase("roc.guessing")),
        Trace(corners, "dots", series=0),
    )
    return Figure((Panel(phrase("roc.false-rate"), phrase("roc.true-rate"), traces),), phrase("roc.figure"))
