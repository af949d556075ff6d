"""Figures of fits: the data with the model, the residuals, and the loss of the four descents."""

from collections.abc import Sequence

from workbook.exercise.plots import polynomial_curve
from workbook.exercise.steps import Figure, Inline, Panel, Phrase, Point, Trace, phrase
from workbook.frozen import replace
from workbook.topics.regression.data_study import Descended, Fitted, Study
from workbook.topics.regression.exact_fit import residuals
from workbook.topics.regression.long_descent import METHODS, losses

_MOST_DOTS, _PANELS_IN_A_ROW, _FEWEST_DEGREES = 400, 3, 4
_MOST_EPOCHS, _ROWS_VISITED = 20, 5000


def fit_figure(study: Study, fit: Fitted) -> Figure:
    dots = _dots(study, [_residual_points(study, fit, rows) for rows in _samples(study)])
    across = [x for trace in dots for x, _ in trace.points]
    zero = Trace(((min(across), 0.0), (max(across), 0.0)))
    errors = Panel(phrase("data.prediction"), phrase("data.residual"), (*dots, zero))
    alt = "fit.figure-curve" if len(fit.features) == 1 else "fit.figure-predictions"
    return Figure((_panel(study, fit, None), errors), _caption(study, alt))


def comparison_figure(study: Study, fits: Sequence[Fitted], titles: Sequence[Inline], numbers: range) -> Figure:
    panels = (_panel(study, fits[k], titles[k]) for k in numbers)
    single = [len(fits[k].features) == 1 for k in numbers]
    alt = "curves" if all(single) else "mixed" if any(single) else "predictions"
    return Figure(tuple(panels), _caption(study, f"model-comparison.figure-{alt}"))


def complexity_figure(study: Study, fits: Sequence[Fitted]) -> Figure | None:
    """Plots both errors against the degree, if enough models differ in that alone."""
    plain = (fit for fit in fits if not (fit.model.ridge or fit.model.lasso or fit.run) and fit.model.intercept)
    by_degree = {fit.model.degree: fit for fit in plain if fit.features == study.features}
    if not study.split.test or len(by_degree) < _FEWEST_DEGREES:
        return None
    ordered = sorted(by_degree.items())
    errors = {
        "training": tuple((float(degree), float(fit.training_errors.mean_square)) for degree, fit in ordered),
        "test": tuple((float(degree), float(fit.errors.mean_square)) for degree, fit in ordered),
    }
    traces = tuple(Trace(points, label=phrase(f"data.{rows}-rows")) for rows, points in errors.items())
    panel = Panel(phrase("model-comparison.degree"), phrase("model-comparison.error"), traces)
    return Figure((panel,), phrase("model-comparison.figure-complexity"))


def rows_of_panels(count: int) -> list[range]:
    return [range(count)[start : start + _PANELS_IN_A_ROW] for start in range(0, count, _PANELS_IN_A_ROW)]


def descent_figure(run: Descended) -> Figure:
    """Plots against epochs, which cost the same in each method. Step for step, their lines would coincide."""
    rows = len(run.land.targets)
    epochs = max(1, min(_MOST_EPOCHS, _ROWS_VISITED // rows))
    # A batch of one row, or of all of them, is one of the other methods.
    methods = [method for method in METHODS if method != "minibatch" or 1 < run.schedule.batch_size < rows]
    paths = {method: losses(run.land, replace(run.schedule, method=method), epochs) for method in methods}
    traces = tuple(Trace(tuple(path), label=phrase(f"data.{method}")) for method, path in paths.items())
    positive = all(loss > 0 for path in paths.values() for _, loss in path)
    caption = phrase("fit.figure-descents", count=epochs)
    if any(path[-1][0] < epochs for path in paths.values()):
        caption = phrase("fit.figure-diverges", caption=caption)
    height = phrase("data.loss-logarithmic" if positive else "data.loss")
    return Figure((Panel(phrase("data.epoch"), height, traces, logarithmic=positive),), caption)


def _caption(study: Study, key: str) -> Phrase:
    return phrase("data.thinned", caption=phrase(key)) if len(study.target.units) > _MOST_DOTS else phrase(key)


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
    curve = Trace(polynomial_curve((fit.line.offset, *fit.line.slopes), low, high))
    margin = (max(ys) - min(ys)) / 5 or 1
    view = (min(ys) - margin, max(ys) + margin)
    return Panel(fit.features[0].name, study.target.name, (*_dots(study, groups), curve), title, y_range=view)
