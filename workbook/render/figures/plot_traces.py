"""Draws what lies within a panel's axes: contours, lines, dots, arrows and the numbers of steps."""

import math
from collections.abc import Sequence

import numpy
from contourpy import LineType, contour_generator

from workbook.exercise.curve_points import heights_on_grid
from workbook.exercise.steps import Contours, Panel
from workbook.render.figures.plot_lettering import DIGIT_HEIGHT, NUMERALS, lettered
from workbook.render.figures.plot_looks import Look
from workbook.render.figures.plot_marks import INK, PAPER, Mark, Pen
from workbook.render.figures.plot_paths import Box, Path, Places, joined, line_through, polygons, segments, within
from workbook.render.figures.plot_scales import Frame, drawable

_CONTOURS, _GRID = Pen(0.65, 0.6), Pen(0.88, 0.5)
_GRID_POINTS = 45
# Each level encloses a share of the area, so the rings are evenly spread however steep the function is.
_SHARES = numpy.linspace(0.1, 0.95, 8) ** 2
# More would only overprint, and swell the file.
_MOST_DOTS, _MOST_ARROWS, _MOST_NUMBERED = 2000, 30, 7
# Points.
_HEAD, _STEP_HEAD, _ROOM, _TO_NUMBER, _CLEAR = 7.0, 5.0, 11.0, 3.5, 2.5
# Where a step's number may go, best first.
_SIDES = numpy.array([(-0.8, 0.8), (0.8, 0.8), (0, 1), (-1, 0), (1, 0), (-0.8, -0.8), (0.8, -0.8), (0, -1)])
_CORNERS = numpy.array([(-1, -1), (1, -1), (1, 1), (-1, 1)])


def trace_marks(panel: Panel, looks: Sequence[Look], frame: Frame) -> list[Mark]:
    box = frame.box
    under = _contours(panel.contours, frame) if panel.contours else []
    if any(trace.style == "arrows" for trace in panel.traces):
        under.append(_grid(frame))
    lines: list[Mark] = []
    over: list[Mark] = []
    paths = []
    for trace, look in zip(panel.traces, looks, strict=True):
        places = frame.places(drawable(trace, panel))
        if look.line and trace.style in ("segments", "arrows"):
            pairs = _thinned(places[: len(places) // 2 * 2].reshape(-1, 2, 2))
            if trace.style == "arrows":
                over.append(_heads(pairs, _HEAD, 0, look.line))
                # The line's blunt end would show at the tip.
                pairs[:, 1] -= _directions(pairs) * numpy.minimum(_lengths(pairs), _HEAD / 2)[:, None]
            lines.append(Mark(within(box, segments(pairs)), look.line))
        elif look.line:
            lines.append(Mark(within(box, line_through(places)), look.line))
        if look.marker:
            (under if look.crowd else over).append(look.marker.at(_thinned(places[box.holds(places)])))
        if look.line and look.marker:
            steps = numpy.stack((places[:-1], places[1:]), axis=1)[:_MOST_ARROWS]
            roomy = steps[(_lengths(steps) > _ROOM) & box.holds(steps[:, 1])]
            over.append(_heads(roomy, _STEP_HEAD, look.marker.size / 2, look.line))
            paths.append(places)
    numbers = [mark for places in paths for mark in _step_numbers(places, lines, box)]
    return under + lines + over + numbers


def _thinned(places: Places) -> Places:
    return places[:: len(places) // (_MOST_DOTS + 1) + 1]


def _grid(frame: Frame) -> Mark:
    upright = [(tick.place, 0, tick.place, frame.y.length) for tick in frame.x_ticks]
    level = [(0, tick.place, frame.x.length, tick.place) for tick in frame.y_ticks]
    return Mark(segments(upright + level), _GRID)


def _contours(grid: Contours, frame: Frame) -> list[Mark]:
    xs, ys = (numpy.linspace(*ends, _GRID_POINTS) for ends in (grid.x_range, grid.y_range))
    heights = heights_on_grid(grid.height, grid.variables, xs, ys)
    known = numpy.sort(heights[numpy.isfinite(heights)])
    if not len(known) or known[0] == known[-1]:
        return []
    tracer = contour_generator(frame.x.places(xs), frame.y.places(ys), heights, line_type=LineType.SeparateCode)
    levels = sorted(set(known[(_SHARES * len(known)).astype(int)].tolist()))
    rings = (Path(ring, codes.tobytes()) for level in levels for ring, codes in zip(*tracer.lines(level), strict=True))
    return [Mark(joined(rings), _CONTOURS)]


def _lengths(pairs: Places) -> Places:
    lengths: Places = numpy.hypot(*(pairs[:, 1] - pairs[:, 0]).T)
    return lengths


def _directions(pairs: Places) -> Places:
    directions: Places = (pairs[:, 1] - pairs[:, 0]) / numpy.maximum(_lengths(pairs), 1e-9)[:, None]
    return directions


def _heads(pairs: Places, length: float, short_by: float, pen: Pen) -> Mark:
    """Returns an arrowhead for each pair, which stops `short_by` before the second point."""
    pairs = pairs[_lengths(pairs) > 0]
    along = _directions(pairs)
    tips, across = pairs[:, 1] - along * short_by, along[:, ::-1] * (-0.38 * length, 0.38 * length)
    bases = tips - along * length
    return Mark(polygons(numpy.stack((tips, bases + across, bases - across), axis=1)), Pen(fill=pen.grey))


def _step_numbers(places: Places, lines: Sequence[Mark], box: Box) -> list[Mark]:
    """Numbers the start, the end, and as many steps between as have room, each on its clearest side."""
    if not len(places):
        return []
    shown, taken = box.holds(places), _inked(lines)
    numbered: list[Places] = []
    numerals, backings = [], []
    for number in (0, len(places) - 1, *range(1, min(len(places), _MOST_NUMBERED))):
        if not shown[number] or any(math.dist(places[number], other) < _ROOM for other in numbered):
            continue
        numeral = lettered(str(number), NUMERALS)
        half = numpy.array((numeral.width, NUMERALS * DIGIT_HEIGHT)) / 2
        middles = places[number] + _SIDES * (half + _TO_NUMBER)
        gaps = (abs(taken - middles[:, None]) - half).max(axis=2).min(axis=1, initial=_CLEAR)
        # The axes run along the left and the bottom.
        middle = middles[numpy.minimum(gaps, (middles - half).min(axis=1)).argmax()]
        numbered.append(places[number])
        numerals.append(numeral.centred(middle[0], middle[1] - half[1]))
        backings.append(middle + _CORNERS * (half + 0.6))
        taken = numpy.concatenate((taken, backings[-1], [middle]))
    return [Mark(polygons(numpy.reshape(backings, (-1, 4, 2))), PAPER), Mark(joined(numerals), INK)]


def _inked(lines: Sequence[Mark]) -> Places:
    """Returns places a few points apart along the lines."""
    samples = []
    for line in lines:
        if len(places := line.path.places):
            along = numpy.hypot(*numpy.diff(places, axis=0, prepend=places[:1]).T).cumsum()
            stops = numpy.linspace(0, along[-1], min(int(along[-1] / _CLEAR) + 2, _MOST_DOTS))
            samples.append(numpy.column_stack([numpy.interp(stops, along, values) for values in places.T]))
    return numpy.concatenate([numpy.empty((0, 2)), *samples])
