"""Figures of fits: the data with the model, the residuals, and the loss of the four descents."""

from collections.abc import Sequence
from dataclasses import replace

from workbook.methods.long_descent import METHODS, losses
from workbook.methods.regression import residuals
from workbook.steps import Figure, Inline, Panel, Point, Trace, phrase
from workbook.writeups.data_study import Fitted, Run, Study

_MOST_DOTS, _CURVE_POINTS, _STEPS_SHOWN, _PANELS_IN_A_ROW = 400, 160, 100, 3


def fit_figure(study: Study, fit: Fitted) -> Figure:
    dots = _dots(study, [_residual_points(study, fit, rows) for rows in _samples(study)])
    across = [x for trace in dots for x, _ in trace.points]
    zero = Trace(((min(across), 0.0), (max(across), 0.0)))
    errors = Panel(phrase("data.prediction"), phrase("data.residual"), (*dots, zero))
    alt = "fit.figure-curve" if len(fit.features) == 1 else "fit.figure-predictions"
    return Figure((_panel(study, fit, None), errors), phrase(alt))


def comparison_figure(study: Study, fits: Sequence[Fitted], numbers: range) -> Figure:
    panels = (_panel(study, fits[k], phrase("model-comparison.model", number=k + 1)) for k in numbers)
    return Figure(tuple(panels), phrase("model-comparison.figure"))


def rows_of_panels(count: int) -> list[range]:
    return [range(count)[start : start + _PANELS_IN_A_ROW] for start in range(0, count, _PANELS_IN_A_ROW)]


def descent_figure(run: Run) -> Figure:
    paths = {method: losses(run.land, replace(run.schedule, method=method), _STEPS_SHOWN) for method in METHODS}
    traces = tuple(Trace(tuple(enumerate(path)), label=phrase(f"data.{method}")) for method, path in paths.items())
    panel = Panel(phrase("data.step"), phrase("data.loss"), traces, logarithmic=min(map(min, paths.values())) > 0)
    return Figure((panel,), phrase("fit.figure-descents", steps=_STEPS_SHOWN))


def _samples(study: Study) -> list[Sequence[int]]:
    """Returns the training rows and any test rows, thinned evenly so that a large table stays legible."""
    stride = -(-len(study.target.units) // _MOST_DOTS)
    return [rows[::stride] for rows in (study.split.train, study.split.test) if rows]


def _dots(study: Study, groups: Sequence[Sequence[Point]]) -> list[Trace]:
    labels = [phrase("data.training-rows"), phrase("data.test-rows")] if study.split.test else [None]
    return [Trace(tuple(points), "dots", label) for points, label in zip(groups, labels, strict=True)]


def _residual_points(study: Study, fit: Fitted, rows: Sequence[int]) -> list[Point]:
    found = residuals(fit.problem, fit.line, rows)
    errors = (unit / found.scale for unit in found.units)
    return [(study.target.floats[row] + error, error) for row, error in zip(rows, errors, strict=True)]


def _panel(study: Study, fit: Fitted, title: Inline | None) -> Panel:
    """Plots the target against the one feature or, when there are several, against the prediction."""
    ys, single, groups = study.target.floats, len(fit.features) == 1, []
    for rows in _samples(study):
        xs = [fit.features[0].floats[r] for r in rows] if single else [x for x, _ in _residual_points(study, fit, rows)]
        groups.append([(x, ys[row]) for x, row in zip(xs, rows, strict=True)])
    across = [x for points in groups for x, _ in points]
    low, high = min(across), max(across)
    if not single:
        diagonal = Trace(((low, low), (high, high)))
        return Panel(phrase("data.prediction"), study.target.name, (*_dots(study, groups), diagonal), title)
    coefficients = list(map(float, (fit.line.offset, *fit.line.slopes)))
    grid = (low + (high - low) * k / _CURVE_POINTS for k in range(_CURVE_POINTS + 1))
    curve = Trace(tuple((x, sum(c * x**power for power, c in enumerate(coefficients))) for x in grid))
    margin = (max(ys) - min(ys)) / 5 or 1
    view = (min(ys) - margin, max(ys) + margin)
    return Panel(fit.features[0].name, study.target.name, (*_dots(study, groups), curve), title, y_range=view)
