"""Chooses the range that each axis of a panel shows, and its ticks. Lengths are in points."""

import math
from decimal import Decimal

import numpy
from matplotlib.ticker import LogLocator, MaxNLocator
from numpy.typing import ArrayLike, NDArray

from workbook.exercise.plots import Range
from workbook.exercise.steps import Panel, Trace
from workbook.frozen import Frozen
from workbook.render.figures.labels import NUMERALS, width_of

Points = NDArray[numpy.float64]
# Past this, the arithmetic of an axis overflows.
_LARGEST = 1e150
# Floats cannot tell apart the ticks of a range that is narrower than this share of its ends.
_NARROWEST = 1e-12
_MARGIN, _FEWEST_TICKS, _MOST_STEPS = 0.05, 3, 7.5
_APART, _BETWEEN_NUMERALS = 27, 8
_ROUND = (1, 2, 5, 10)
_RAISED = str.maketrans("0123456789-", "⁰¹²³⁴⁵⁶⁷⁸⁹⁻")


class Scale(Frozen):
    """`ticks` has the numeral at each value."""

    ends: Range
    ticks: dict[float, str]

    @property
    def widest(self) -> float:
        return max((width_of(numeral, NUMERALS) for numeral in self.ticks.values()), default=0)


def scales(panel: Panel, width: float, height: float) -> tuple[Scale, Scale]:
    across, up = _limits(panel, width, height)
    # What a student reads off is the marked points, when there are any.
    marked = [trace for trace in panel.traces if trace.style != "line" and trace.points] or panel.traces
    whole_x, whole_y = (all(point[k] % 1 == 0 for trace in marked for point in trace.points) for k in (0, 1))
    x_steps = width / _APART if panel.equal_axes else min(width / _APART, _MOST_STEPS)
    y_steps = height / _APART if panel.equal_axes else _MOST_STEPS
    x = _even(across, x_steps, whole=whole_x, along=width)
    return x, _logarithmic(up) if panel.logarithmic else _even(up, y_steps, whole=whole_y)


def drawable(trace: Trace, panel: Panel) -> Points:
    """Returns a row for each of the trace's points, with nan where it has no place on the panel."""
    points = numpy.array(trace.points, dtype=float).reshape(-1, 2)
    points[~(abs(points) < _LARGEST).all(axis=1) | (panel.logarithmic & (points[:, 1] < 1 / _LARGEST))] = math.nan
    return points


def _limits(panel: Panel, width: float, height: float) -> tuple[Range, Range]:
    xs, ys = numpy.concatenate([numpy.empty((0, 2)), *(drawable(trace, panel) for trace in panel.traces)]).T
    grid = panel.contours
    across = _range(grid.x_range, 0) if grid else _range(xs, _MARGIN)
    given = panel.y_range or (grid.y_range if grid else None)
    if panel.logarithmic:
        low, high = _range(numpy.log10(given or ys), 0 if given else _MARGIN)
        return across, _range((10**low, 10**high), 0)
    up = _range(given, 0) if given else _range(ys, _MARGIN)
    if panel.equal_axes:
        unit = max((across[1] - across[0]) / width, (up[1] - up[0]) / height)
        return _centred(across, unit * width), _centred(up, unit * height)
    return across, up


def _range(values: ArrayLike, margin: float) -> Range:
    known = numpy.extract(numpy.isfinite(values), values).tolist()
    low, high = min(known, default=0), max(known, default=0)
    size = max(abs(low), abs(high))
    if high - low > max(size * _NARROWEST, 1 / _LARGEST):
        return low - (high - low) * margin, high + (high - low) * margin
    return _centred((low, high), size if size > 1 / _LARGEST else 2)


def _centred(ends: Range, span: float) -> Range:
    return (sum(ends) - span) / 2, (sum(ends) + span) / 2


def _even(ends: Range, most_steps: float, *, whole: bool = False, along: float = math.inf) -> Scale:
    """Marks round values: whole ones for `whole` data, and few enough to stand side by side `along` an axis."""
    low, high = ends
    places, slack = 2 - math.floor(math.log10(high - low)), (high - low) * 1e-9
    whole = whole and math.floor(high) - math.ceil(low) + 1 >= _FEWEST_TICKS
    for steps, fewest in ((most_steps, _FEWEST_TICKS), (most_steps / 2, 2), (1, 2)):
        # The stubs want a whole number of steps, but only the exact one gives equal axes the same step.
        locator = MaxNLocator(steps, steps=_ROUND, integer=whole, min_n_ticks=fewest)  # type: ignore[arg-type]
        found = locator.tick_values(low, high)
        values = [round(Decimal(value), places) for value in found if low - slack <= value <= high + slack]
        scale = Scale(ends, _written(values))
        if scale.widest + _BETWEEN_NUMERALS < along * (found[1] - found[0]) / (high - low):
            return scale
    return Scale(ends, _written(values[:1]))


def _logarithmic(ends: Range) -> Scale:
    """Powers of ten alone could be too few to give a scale, and then values between them are marked."""
    low, high = ends
    exponents = MaxNLocator(7, steps=_ROUND, integer=True, min_n_ticks=1).tick_values(*numpy.log10(ends))
    for found in (numpy.power(10.0, exponents), LogLocator(subs=(1, 2, 5), numticks=9).tick_values(low, high)):
        values = sorted({Decimal(f"{value:.0e}") for value in found if low <= value <= high})
        if len(values) >= _FEWEST_TICKS:
            return Scale(ends, _written(values))
    return _even(ends, _MOST_STEPS)


def _written(values: list[Decimal]) -> dict[float, str]:
    """Writes each value in full, where matplotlib would set a factor or an offset apart in a corner."""
    values = [value.normalize() or Decimal(0) for value in values]
    styles = [f"{value:f}" for value in values], [_scientific(value) for value in values]
    plain, scientific = (max((len(numeral.lstrip("-")) for numeral in style), default=0) for style in styles)
    numerals = styles[0] if plain <= max(7, scientific) else styles[1]
    return {float(value): numeral.replace("-", "−") for value, numeral in zip(values, numerals, strict=True)}


def _scientific(value: Decimal) -> str:
    mantissa, exponent = f"{value:e}".split("e")
    power = "10" + str(int(exponent)).translate(_RAISED)
    return {"0": "0", "1": power, "-1": f"-{power}"}.get(mantissa, f"{mantissa}×{power}")
