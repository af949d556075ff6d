"""Chooses the range that each axis of a panel shows, and its ticks."""

import math
from collections.abc import Iterator
from decimal import Decimal
from itertools import count, pairwise, takewhile

import numpy
from numpy.typing import ArrayLike, NDArray

from workbook.exercise.steps import Panel, Trace
from workbook.frozen import Frozen, replace
from workbook.render.figures.plot_lettering import NUMERALS, SUPERSCRIPTS, lettered
from workbook.render.figures.plot_paths import Box, Places

# Points.
_APART_ALONG, _APART_UP, _BETWEEN_NUMERALS, _FAR = 27, 19, 8, 1e6
# Past this, the arithmetic of an axis overflows.
_LARGEST = 1e150
# Floats cannot tell apart the ticks of a range that is narrower than this share of its ends.
_NARROWEST = 1e-12
_MARGIN, _FEWEST_TICKS, _MOST_STEPS = 0.05, 3, 7.5
_RAISE = str.maketrans("0123456789-", SUPERSCRIPTS)


class Tick(Frozen):
    place: float
    numeral: str


class Scale(Frozen):
    """Lays a range along `length` points. The ends of a logarithmic one are exponents of ten."""

    low: float
    high: float
    length: float
    logarithmic: bool = False

    @property
    def span(self) -> float:
        return self.high - self.low

    @property
    def per_point(self) -> float:
        return self.span / self.length

    def places(self, values: ArrayLike) -> NDArray[numpy.float64]:
        values = numpy.log10(values) if self.logarithmic else numpy.asarray(values)
        # Far out of view, only the direction shows.
        reach = _FAR * self.per_point
        places: NDArray[numpy.float64] = (values - self.low).clip(-reach, reach) / self.per_point
        return places

    def widened(self, per_point: float) -> "Scale":
        middle, reach = (self.low + self.high) / 2, per_point * self.length / 2
        return replace(self, low=middle - reach, high=middle + reach)


class Frame(Frozen):
    """A panel's two axes, which meet at the origin of its places."""

    x: Scale
    y: Scale
    x_ticks: tuple[Tick, ...]
    y_ticks: tuple[Tick, ...]

    @property
    def box(self) -> Box:
        return Box(0, 0, self.x.length, self.y.length)

    def places(self, points: Places) -> Places:
        return numpy.column_stack((self.x.places(points[:, 0]), self.y.places(points[:, 1])))


def drawable(trace: Trace, panel: Panel) -> Places:
    """Returns the trace's points, with nan for each that has no place on the panel."""
    points = numpy.array(trace.points, dtype=float).reshape(-1, 2)
    points[~(abs(points) < _LARGEST).all(axis=1) | (panel.logarithmic & (points[:, 1] <= 0))] = math.nan
    return points


def frame_of(panel: Panel, width: float, height: float) -> Frame:
    points = numpy.concatenate([numpy.empty((0, 2)), *(drawable(trace, panel) for trace in panel.traces)])
    xs, ys = points[~numpy.isnan(points[:, 0])].T
    if grid := panel.contours:
        across, up = _range(numpy.array(grid.x_range), 0), _range(numpy.array(grid.y_range), 0)
    else:
        across, up = _range(xs, _MARGIN), _range(numpy.log10(ys) if panel.logarithmic else ys, _MARGIN)
    if panel.y_range:
        up = _range(numpy.log10(panel.y_range) if panel.logarithmic else numpy.array(panel.y_range), 0)
    x, y = Scale(*across, width), Scale(*up, height, panel.logarithmic)
    if panel.equal_axes:
        per_point = max(x.per_point, y.per_point)
        x, y = x.widened(per_point), y.widened(per_point)
    x_step, y_step = x.per_point * _APART_ALONG, y.per_point * _APART_UP
    if panel.equal_axes:
        # The grid's cells are square.
        x_step = y_step = x.per_point * _APART_ALONG
    else:
        x_step, y_step = max(x_step, x.span / _MOST_STEPS), max(y_step, y.span / _MOST_STEPS)
    # What a student reads off is the marked points, when there are any.
    marked = [point for trace in panel.traces if trace.style != "line" for point in trace.points] or points.tolist()
    whole_xs, whole_ys = (all(point[axis] % 1 == 0 for point in marked) for axis in (0, 1))
    x_ticks = _even_ticks(x, x_step, whole=whole_xs, side_by_side=True)
    y_ticks = _logarithmic_ticks(y) if panel.logarithmic else _even_ticks(y, y_step, whole=whole_ys)
    return Frame(x, y, x_ticks, y_ticks)


def _range(values: NDArray[numpy.float64], margin: float) -> tuple[float, float]:
    low, high = (float(values.min()), float(values.max())) if len(values) else (0.0, 0.0)
    size = max(abs(low), abs(high))
    if high - low > max(size * _NARROWEST, 1 / _LARGEST):
        return low - (high - low) * margin, high + (high - low) * margin
    room = size / 2 if size > 1 / _LARGEST else 1
    return low - room, high + room


def _round_steps(least: float) -> Iterator[Decimal]:
    """Yields 1, 2 and 5 times each power of ten, from `least` upwards."""
    steps = (Decimal(digit).scaleb(power) for power in count(math.floor(math.log10(least))) for digit in (1, 2, 5))
    return (step for step in steps if float(step) >= least)


def _multiples(step: Decimal, low: float, high: float) -> list[Decimal]:
    first, last = math.ceil(low / float(step) - 1e-9), math.floor(high / float(step) + 1e-9)
    return [step * multiple for multiple in range(first, last + 1)]


def _even_ticks(scale: Scale, least: float, *, whole: bool, side_by_side: bool = False) -> tuple[Tick, ...]:
    """Returns round values at least `least` apart. For `whole` data they are whole, if enough of those are in view."""
    if whole and math.floor(scale.high) - math.ceil(scale.low) + 1 >= _FEWEST_TICKS:
        least = max(least, 1)
    ticks: tuple[Tick, ...] = ()
    for step in _round_steps(least):
        if not (values := _multiples(step, scale.low, scale.high)):
            break
        ticks = _ticks(scale, values)
        if not (side_by_side and _collide(ticks)):
            return ticks
    return ticks[:1]


def _collide(ticks: tuple[Tick, ...]) -> bool:
    return any(
        (lettered(left.numeral, NUMERALS).width + lettered(right.numeral, NUMERALS).width) / 2 + _BETWEEN_NUMERALS
        > right.place - left.place
        for left, right in pairwise(ticks)
    )


def _logarithmic_ticks(scale: Scale) -> tuple[Tick, ...]:
    """Powers of ten alone could be too few to give a scale, and then values between them are marked."""
    step = next(_round_steps(max(1, scale.per_point * _APART_UP)))
    powers = [Decimal(1).scaleb(int(exponent)) for exponent in _multiples(step, scale.low, scale.high)]
    if len(powers) >= _FEWEST_TICKS:
        return _ticks(scale, powers)
    low, high = 10**scale.low, 10**scale.high
    between = list(takewhile(lambda value: float(value) <= high, _round_steps(low)))
    if len(between) >= _FEWEST_TICKS:
        return _ticks(scale, between)
    return _ticks(scale, _multiples(next(_round_steps((high - low) * _APART_UP / scale.length)), low, high))


def _ticks(scale: Scale, values: list[Decimal]) -> tuple[Tick, ...]:
    places = scale.places([float(value) for value in values])
    return tuple(map(Tick, places.tolist(), _numerals([value.normalize() for value in values])))


def _numerals(values: list[Decimal]) -> list[str]:
    """Writes each value whole, with no factor set apart in a corner, and all of an axis in one style."""
    plain = [f"{value:f}" for value in values]
    scientific = [_scientific(value) for value in values]
    longest = [max((len(numeral.lstrip("-")) for numeral in style), default=0) for style in (plain, scientific)]
    return [numeral.replace("-", "−") for numeral in (plain if longest[0] <= max(7, longest[1]) else scientific)]


def _scientific(value: Decimal) -> str:
    if not value:
        return "0"
    mantissa, exponent = f"{value:e}".split("e")
    power = "10" + str(int(exponent)).translate(_RAISE)
    return {"1": power, "-1": f"-{power}"}.get(mantissa, f"{mantissa}×{power}")
