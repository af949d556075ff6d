"""Draws a plot's ticks and grid. Matplotlib's own are five artists a tick, which is half the cost of a figure."""

from typing import Any, Final

from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.lines import Line2D
from matplotlib.text import Text
from matplotlib.ticker import Locator, LogLocator, MaxNLocator
from matplotlib.transforms import ScaledTranslation

from workbook.steps import Panel

# Matplotlib's numbers for the markers that are ticks.
_LEFTWARDS: Final = 0
_DOWNWARDS: Final = 3
# Inches.
_TO_LABEL = 7 / 72
_OUTSIDE: dict[str, Any] = {"clip_on": False, "zorder": 1.5}
_TICK: dict[str, Any] = _OUTSIDE | {"linestyle": "none", "color": "black", "markersize": 3.5, "markeredgewidth": 0.8}
_LABEL: dict[str, Any] = _OUTSIDE | {"size": 8}
_GRID: dict[str, Any] = {"color": "0.88", "linewidth": 0.5, "zorder": 0.5}
_ROUND_STEPS = (1, 2, 5, 10)


def draw_scales(axes: Axes, panel: Panel) -> None:
    """Everything else must have been drawn, since that decides the limits."""
    axes.apply_aspect()
    whole = all(x % 1 == 0 for trace in panel.traces for x, _ in trace.points) and not panel.contours
    xs = _places(axes.xaxis, MaxNLocator(5, steps=_ROUND_STEPS, integer=whole))
    heights = _logarithmic(*axes.get_ylim()) if panel.logarithmic else MaxNLocator(5, steps=_ROUND_STEPS)
    ys = _places(axes.yaxis, heights)
    along, up, inches = axes.get_xaxis_transform(), axes.get_yaxis_transform(), axes.figure.dpi_scale_trans
    below, beside = along + ScaledTranslation(0, -_TO_LABEL, inches), up + ScaledTranslation(-_TO_LABEL, 0, inches)
    artists = [
        Line2D(xs, [0] * len(xs), marker=_DOWNWARDS, transform=along, **_TICK),
        Line2D([0] * len(ys), ys, marker=_LEFTWARDS, transform=up, **_TICK),
        *(Text(x, 0, _numeral(x), ha="center", va="top", transform=below, **_LABEL) for x in xs),
        *(Text(0, y, _numeral(y), ha="right", va="center_baseline", transform=beside, **_LABEL) for y in ys),
    ]
    if any(trace.style == "arrows" for trace in panel.traces):
        artists += [Line2D([x, x], [0, 1], transform=along, **_GRID) for x in xs]
        artists += [Line2D([0, 1], [y, y], transform=up, **_GRID) for y in ys]
    for artist in artists:
        axes.add_artist(artist)


def _logarithmic(low: float, high: float) -> Locator:
    # Powers of ten alone could leave one tick, which gives no scale.
    return LogLocator(subs=(1, 2, 5)) if high < 100 * low else LogLocator(numticks=6)


def _places(axis: Axis, locator: Locator) -> list[float]:
    """Hides matplotlib's axis, and returns the ticks that are in view."""
    axis.set_visible(False)
    locator.set_axis(axis)
    places, scale = locator(), axis.get_transform()
    low, high = sorted(scale.transform(axis.get_view_interval()))
    slack = (high - low) * 1e-10
    return [
        float(place)
        for place, at in zip(places, scale.transform(places), strict=True)
        if low - slack <= at <= high + slack
    ]


def _numeral(value: float) -> str:
    """Writes the whole value, where matplotlib would put a shared factor in a corner that has no room."""
    mantissa, exponent = f"{value:.9e}".split("e")
    short = f"{mantissa.rstrip('0').rstrip('.')}e{int(exponent)}"
    return (f"{value + 0:.10g}" if -4 < int(exponent) < 5 else short).replace("-", "−")
