"""Figures of a descent's steps."""

import math
from collections.abc import Sequence

from workbook.exercise.curve_points import Range, around, as_float, curve, function_of
from workbook.exercise.steps import Contours, Figure, Panel, Point, Trace, phrase
from workbook.maths.expr import Name
from workbook.topics.descent.surface import Surface
from workbook.topics.descent.walk import Walk

_MOST_STEPS = 200
# A run that gets this many times its first step away from the start would shrink the early steps to a dot.
_FURTHEST = 8
_LARGEST = 1e100
# How many times as wide as it is high a lone panel is drawn. Contours of that shape fill it.
_SHAPE = 1.7


def descent_figure(shape: Surface, name: Name, run: Walk) -> Figure | None:
    """Returns the steps on the curve or the contours. There is none for more than two variables."""
    if len(shape.variables) > 2:
        return None
    f = function_of(shape.f, shape.variables)
    places: list[tuple[float, ...]] = []
    for state in (run.steps[0].before, *(step.after for step in run.steps[:_MOST_STEPS])):
        place = tuple(map(as_float, state.point))
        if not math.hypot(*place, f(*place)) < _LARGEST:
            break
        if len(places) > 2 and _runs_away(places, place):
            break
        places.append(place)
    if len(places) < 2:
        return None
    count, ranges = len(places) - 1, [_view(values) for values in zip(*places, strict=True)]
    if len(shape.variables) == 1:
        view, panel = "curve", _on_curve(shape, name, ranges[0], tuple((x, f(x)) for (x,) in places))
    else:
        view, panel = "contours", _on_contours(shape, ranges, tuple((x, y) for x, y in places))
    alt = phrase(f"figures.{view}" if count == len(run.steps) else f"figures.{view}-opening", count=count)
    return Figure((panel,), alt)


def _runs_away(places: Sequence[tuple[float, ...]], place: tuple[float, ...]) -> bool:
    first = math.dist(places[0], places[1])
    return math.dist(place, places[-1]) > first and math.dist(place, places[0]) > _FURTHEST * first


def _view(values: Sequence[float]) -> Range:
    """Returns a range with the steps and, when they are shrinking, the place that they are heading for."""
    ahead = values[-1]
    if len(values) > 2 and abs(last := values[-1] - values[-2]) < abs(before := values[-2] - values[-3]):
        ratio = min(last / before, 0.95)
        ahead += last * ratio / (1 - ratio)
    return around([*values, ahead], 0.3)


def _on_curve(shape: Surface, name: Name, view: Range, steps: tuple[Point, ...]) -> Panel:
    (x,) = shape.variables
    points = curve(shape.f, x, *view)
    low, high = around([y for _, y in steps], 3)
    # Heights far from those of the steps, as beside a pole, are left out of view.
    heights = [y for _, y in (*points, *steps) if low <= y <= high]
    traces = Trace(points, label=name(x)), Trace(steps, "path", phrase("figures.steps"))
    return Panel(x, name(x), traces, y_range=around(heights, 0.08))


def _on_contours(shape: Surface, ranges: Sequence[Range], steps: tuple[Point, ...]) -> Panel:
    # On equal scales each step crosses its contour at a right angle.
    (left, right), (low, high) = ranges
    reach = max((right - left) / _SHAPE, high - low) / 2
    x, y = (left + right) / 2, (low + high) / 2
    grid = Contours(shape.f, shape.variables, (x - _SHAPE * reach, x + _SHAPE * reach), (y - reach, y + reach))
    across, up = shape.variables
    return Panel(across, up, (Trace(steps, "path", phrase("figures.steps")),), contours=grid, equal_axes=True)
