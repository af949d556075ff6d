"""The figure of two features before and after scaling."""

from collections.abc import Sequence

from workbook.exercise.curve_points import as_float
from workbook.exercise.steps import Figure, Panel, Trace, phrase
from workbook.maths.expr import Name
from workbook.maths.values import Scalar

_LARGEST, _MOST_NAMED = 1e100, 12


def scaling_figure(before: Sequence[Sequence[Scalar]], after: Sequence[Sequence[Scalar]]) -> Figure | None:
    panels = []
    for letter, title, rows in (("x", "scaling.before", before), ("z", "scaling.after", after)):
        points = tuple((as_float(a), as_float(b)) for a, b in rows)
        if not all(abs(value) < _LARGEST for point in points for value in point):
            return None
        names = tuple(str(j + 1) for j in range(len(points))) if len(points) <= _MOST_NAMED else ()
        dots, name = Trace(points, "dots", names=names), Name(letter)
        panels.append(Panel(name.numbered(1), name.numbered(2), (dots,), phrase(title), equal_axes=True))
    return Figure(tuple(panels), phrase("scaling.figure"))
