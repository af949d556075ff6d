"""Figures of a descent's steps."""

import math
from collections.abc import Sequence
from itertools import islice

from workbook.exercise.plots import Range, are_plottable, around, as_float, curve, function_of
from workbook.exercise.steps import Contours, Figure, Panel, Point, Trace, phrase
from workbook.frozen import replace
from workbook.maths.expr import Name
from workbook.maths.rounding import write_exact
from workbook.topics.descent.draws import round_numbers_below
from workbook.topics.descent.step import PLAIN, Descent
from workbook.topics.descent.surface import Surface
from workbook.topics.descent.walk import Walk, walk

Places = list[tuple[float, ...]]
_RATES_TRIED = 9
_MOST_STEPS = 200
# A run that gets this many times its first step away from the start would shrink the early steps to a dot.
_FURTHEST = 8
# How many times as wide as it is high a lone panel is drawn. Contours of that shape fill it.
_SHAPE = 1.7


def descent_figure(shape: Surface, name: Name, run: Walk) -> Figure | None:
    """Returns the steps on the curve or the contours. There is none for more than two variables."""
    if len(shape.variables) > 2:
        return None
    if len(places := _places(shape, run)) < 2:
        return None
    count, view = len(places) - 1, "curve" if len(shape.variables) == 1 else "contours"
    [panel] = _panels(shape, name, [places], _SHAPE)
    alt = phrase(f"figures.{view}" if count == len(run.steps) else f"figures.{view}-opening", count=count)
    return Figure((panel,), alt)


def paths_figure(shape: Surface, name: Name, descent: Descent, run: Walk) -> Figure | None:
    """Returns an optimiser's steps beside those of plain descent, at the same rate unless that goes uphill."""
    if len(shape.variables) > 2 or len(places := _places(shape, run)) < 2:
        return None
    f = function_of(shape.f, shape.variables)
    for rate in (descent.rate, *islice(round_numbers_below(descent.rate), _RATES_TRIED)):
        plain = _places(shape, walk(replace(descent, rate=rate, optimiser=PLAIN), descent.batches[: len(places) - 1]))
        if len(plain) == len(places) and max(f(*place) for place in plain[1:]) < f(*plain[0]):
            break
    else:
        return descent_figure(shape, name, run)
    titles = (
        phrase("optimisers.panel", name=phrase(f"optimisers.{one}"), rate=write_exact(its))
        for one, its in ((descent.optimiser.name, descent.rate), ("plain", rate))
    )
    panels = zip(_panels(shape, name, [places, plain], 1), titles, strict=True)
    alt = phrase("optimisers.figure", count=len(places) - 1)
    return Figure(tuple(replace(panel, title=title) for panel, title in panels), alt)


def _places(shape: Surface, run: Walk) -> Places:
    f, places = function_of(shape.f, shape.variables), Places()
    for state in (*(step.before for step in run.steps[:1]), *(step.after for step in run.steps[:_MOST_STEPS])):
        place = tuple(map(as_float, state.point))
        if not are_plottable(place, [f(*place)]) or (len(places) > 2 and _runs_away(places, place)):
            break
        places.append(place)
    return places


def _panels(shape: Surface, name: Name, paths: Sequence[Places], aspect: float) -> list[Panel]:
    """Returns a panel for each path, all with the same view."""
    # An optimiser's steps do not shrink by a steady ratio, so its view looks less far ahead.
    slowest = 0.95 if len(paths) == 1 else 0.5
    views = zip(*([_view(values, slowest) for values in zip(*path, strict=True)] for path in paths), strict=True)
    ranges = [(min(low for low, _ in axis), max(high for _, high in axis)) for axis in views]
    if len(ranges) == 2:
        return [_on_contours(shape, ranges, tuple((x, y) for x, y in path), aspect) for path in paths]
    f = function_of(shape.f, shape.variables)
    return [_on_curve(shape, name, ranges[0], tuple((x, f(x)) for (x,) in path)) for path in paths]


def _runs_away(places: Sequence[tuple[float, ...]], place: tuple[float, ...]) -> bool:
    first = math.dist(places[0], places[1])
    return math.dist(place, places[-1]) > first and math.dist(place, places[0]) > _FURTHEST * first


def _view(values: Sequence[float], slowest: float) -> Range:
    """Returns a range with the steps and, when they are shrinking, the place that they are heading for."""
    ahead = values[-1]
    if len(values) > 2 and abs(last := values[-1] - values[-2]) < abs(before := values[-2] - values[-3]):
        ratio = min(last / before, slowest)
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


def _on_contours(shape: Surface, ranges: Sequence[Range], steps: tuple[Point, ...], aspect: float) -> Panel:
    # On equal scales each step crosses its contour at a right angle.
    (left, right), (low, high) = ranges
    reach = max((right - left) / aspect, high - low) / 2
    x, y = (left + right) / 2, (low + high) / 2
    grid = Contours(shape.f, shape.variables, (x - aspect * reach, x + aspect * reach), (y - reach, y + reach))
    across, up = shape.variables
    return Panel(across, up, (Trace(steps, "path", phrase("figures.steps")),), contours=grid, equal_axes=True)
