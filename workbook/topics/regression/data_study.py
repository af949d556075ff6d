"""Loads an exercise's data and fits its models."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cached_property, lru_cache
from hashlib import sha256
from pathlib import Path

from workbook import limits
from workbook.errors import InputError, errors_in
from workbook.files.tables import read_table
from workbook.frozen import Frozen
from workbook.maths.linear_equations import dot
from workbook.maths.rounding import places_to_show, print_alike, significant
from workbook.progress import tracked
from workbook.topics.regression.data_keys import Curve, Model, Source
from workbook.topics.regression.dataset import Split, Variable, as_csv, generate, split_rows
from workbook.topics.regression.exact_fit import Predictor, Problem, Residuals, Scaling, best_fit, residuals, root
from workbook.topics.regression.least_squares import require_enough_samples
from workbook.topics.regression.long_descent import (
    Landscape,
    Schedule,
    descend,
    descend_in_long_decimals,
    descend_in_other_units,
    landscape,
)

_EPOCHS, _BATCH_SIZE = 100, 16
_KEPT_DIGITS = 45
# A share of the targets' size, below which a fit in floating point has no three digits to rely on.
_FLOAT_NOISE = Fraction(1, 10**10)
_MARGIN, _LAST_BIT = 32, Fraction(1, 2**53)


class Study(Frozen):
    """`choices` has each model's features. The file that goes with the sheet has `features`, and then `target`."""

    features: tuple[Variable, ...]
    target: Variable
    choices: tuple[tuple[Variable, ...], ...]
    split: Split
    file_name: str
    content: bytes


class Descended(Frozen):
    land: Landscape
    schedule: Schedule
    epochs: int


@dataclass(frozen=True)
class Fitted:
    """`errors` are on `measured_rows`: the test rows, or all when there is no split. An exact fit has no `run`."""

    model: Model
    features: tuple[Variable, ...]
    problem: Problem
    scaling: Scaling
    line: Predictor
    weights: tuple[Fraction, ...]
    optimum: tuple[Fraction, ...]
    training_errors: Residuals
    errors: Residuals
    measured_rows: Sequence[int]
    run: Descended | None
    _sums: dict[tuple[Fraction, ...], tuple[Fraction, Fraction]] = field(default_factory=dict)

    def sums_with(self, weights: tuple[Fraction, ...]) -> tuple[Fraction, Fraction]:
        """Returns the sums of the squares and of the sizes of the errors that any weights make."""
        if weights == self.weights:
            return self.errors.squared, self.errors.absolute
        if weights not in self._sums:
            errors = residuals(self.problem, self.scaling.line(weights), self.measured_rows)
            self._sums[weights] = errors.squared, errors.absolute
        return self._sums[weights]

    @property
    def zeros(self) -> int:
        """How many weights after the intercept are exactly 0."""
        return self.weights[self.model.intercept :].count(Fraction(0))

    @property
    def terms(self) -> list[tuple[Variable, int]]:
        """The feature and the power of each weight after the intercept."""
        return [(feature, power) for feature in self.features for power in range(1, self.model.degree + 1)]

    @cached_property
    def distance(self) -> Fraction:
        """How far the weights are from the optimum."""
        return root(sum(((a - b) ** 2 for a, b in zip(self.weights, self.optimum, strict=True)), Fraction(0)))

    @cached_property
    def reaches(self) -> list[Fraction]:
        """The most that a change of 1 in each weight moves a prediction."""
        problem, scaling = self.problem, self.scaling
        return [Fraction(1)] * problem.intercept + [
            max(abs(Fraction(end(column.units), column.scale) - centre) for end in (min, max)) / spread or Fraction(1)
            for column, centre, spread in zip(problem.columns, scaling.centres, scaling.spreads, strict=True)
        ]

    @cached_property
    def has_sound_weights(self) -> bool:
        """Whether a student's floating point would get the leading digits of even the smallest weight."""
        sizes = (abs(weight) * reach for weight, reach in zip(self.weights, self.reaches, strict=True))
        return self.run is None and all(size > self._noise for size in sizes if size)

    @cached_property
    def has_sound_errors(self) -> bool:
        return self.errors.mean_absolute > self._noise

    @cached_property
    def _noise(self) -> Fraction:
        target = self.problem.target
        return _FLOAT_NOISE * Fraction(max(map(abs, target.units)), target.scale)

    @property
    def is_exact(self) -> bool:
        return self.run is None and not self.model.standardize


# Marking asks for the same few again at every attempt.
@lru_cache(maxsize=1024)
def shortened(value: Fraction) -> Fraction:
    """Cuts a fraction of thousands of digits down to many more than are ever printed."""
    return value if value.denominator < 10**200 else Fraction(significant(value, _KEPT_DIGITS))


def file_version(source: Source) -> tuple[int, ...]:
    """Returns numbers that change whenever the data file does, for the key of a cache."""
    # Loading says what is wrong with a file that cannot be read.
    with suppress(OSError, ValueError):
        if isinstance(source.data, Path):
            status = source.data.stat()
            return status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns
    return ()


def load(source: Source, models: Sequence[Model]) -> Study:
    with errors_in("`data`"):
        if isinstance(source.data, Curve):
            target, choices = _generated(source.data, source, models)
        else:
            target, choices = _read(source.data, source, models)
    features = tuple(dict.fromkeys(feature for choice in choices for feature in choice))
    split = split_rows(len(target.units), source.test_size, source.split_seed)
    for model, choice in zip(models, choices, strict=True):
        _require_workable(model, choice, target)
    content = as_csv([*features, target])
    return Study(features, target, tuple(choices), split, f"data-{sha256(content).hexdigest()[:10]}.csv", content)


def _generated(data: Curve, source: Source, models: Sequence[Model]) -> tuple[Variable, list[tuple[Variable, ...]]]:
    *xs, y = generate(data)
    headings = {heading: x for number, x in enumerate(xs, 1) for heading in (number, x.name)}
    for asker in (source, *models):
        if asker.target not in (None, y.name, len(xs) + 1) or set(asker.features or ()) - headings.keys():
            raise InputError(
                f"the curve has the target {y.name} and the features {', '.join(x.name for x in xs)}. "
                "Name only those in `target` and `features`, or leave them out."
            )
    return y, [
        tuple(headings[name] for name in model.features or source.features or ()) or tuple(xs) for model in models
    ]


def _read(path: Path, source: Source, models: Sequence[Model]) -> tuple[Variable, list[tuple[Variable, ...]]]:
    table = read_table(path, numeric_header=source.numeric_header, sheet=source.sheet)
    targets = {table.find(asker.target) for asker in (source, *models) if asker.target is not None}
    if len(targets) > 1:
        raise InputError("the models have different targets, so their errors cannot be compared. Give one `target`.")
    target = targets.pop() if targets else len(table.header) - 1
    others = [column for column in range(table.has_row_labels, len(table.header)) if column != target]
    choices = [list(map(table.find, model.features or source.features or ())) or others for model in models]
    if not others or not table.row_count:
        raise InputError(f"{path.name} needs rows of numbers, with a column for the target and one for a feature.")
    if any(target in choice for choice in choices):
        raise InputError(f"`{table.header[target]}` is both the target and a feature. Take it out of `features`.")
    used = sorted({target}.union(*choices))
    read = {
        column: Variable(table.header[column], *table.numbers(column, source.thousands))
        for column in tracked(used, "Reading")
    }
    return read[target], [tuple(read[column] for column in choice) for choice in choices]


def _require_workable(model: Model, features: Sequence[Variable], target: Variable) -> None:
    weights = len(features) * model.degree
    if weights > limits.FIT_WEIGHTS:
        raise InputError(
            f"the model has {weights:,} columns, and the most is {limits.FIT_WEIGHTS}. "
            "Name fewer `features`, or lower `degree`."
        )
    bits = 0
    for variable, degree in [(target, 1), *((feature, model.degree) for feature in features)]:
        largest = max(map(abs, variable.units))
        if largest**degree > variable.scale**degree * 10 ** (2 * limits.FIT_EXPONENT):
            raise InputError(f"`{variable.name}` has values too large to fit. Use larger units, or lower `degree`.")
        bits += max(largest, variable.scale).bit_length() * degree * (degree + 1) // 2
    if bits > limits.FIT_BITS or bits * len(target.units) > limits.FIT_ROW_BITS:
        raise InputError("the columns have too many digits to fit exactly. Round them, use fewer, or lower `degree`.")


def fit(study: Study, model: Model, features: tuple[Variable, ...], places: int) -> Fitted:
    """A descent's results are right to `places`. Any other's are exact."""
    rows, test = study.split.train, study.split.test
    columns = [feature.raised(power) for feature in features for power in range(1, model.degree + 1)]
    if not (model.ridge or model.lasso):
        require_enough_samples(len(rows), len(columns) + model.intercept)
    problem = Problem(columns, study.target, rows, model.intercept, model.standardize, model.ridge, model.lasso)
    best, scaling, best_errors = best_fit(problem)
    optimum = tuple(map(shortened, scaling.weights(best)))

    def fitted(weights: Sequence[Fraction], run: Descended | None) -> Fitted:
        line = scaling.line(weights) if run else best
        errors = residuals(problem, line, rows) if run else best_errors
        tested = residuals(problem, line, test) if test else errors
        return Fitted(
            model, features, problem, scaling, line, tuple(weights), optimum, errors, tested, test or rows, run
        )

    if model.method == "normal":
        return fitted(optimum, None)
    land = landscape(problem, scaling)
    rate, epochs = model.rate or land.safe_rate(model.method), model.epochs or _EPOCHS
    schedule = Schedule(model.method, rate, model.batch_size or _BATCH_SIZE, model.shuffle_seed or 0)
    in_floats = fitted(descend(land, schedule, epochs), Descended(land, schedule, epochs))
    if _is_settled(in_floats, descend_in_other_units(land, schedule, epochs), places):
        return in_floats
    return fitted(descend_in_long_decimals(problem, scaling, schedule, epochs), in_floats.run)


def _is_settled(fitted: Fitted, other_weights: Sequence[Fraction], places: int) -> bool:
    """Whether every printed result would stand, were rounding errors many times the gap between two runs."""
    reaches = fitted.reaches
    gaps = [abs(a - b) + abs(a) * _LAST_BIT for a, b in zip(fitted.weights, other_weights, strict=True)]
    shift = Fraction(significant(_MARGIN * dot(gaps, reaches), 3))
    doubts = [shift / reach for reach in reaches]
    results = [*zip(fitted.weights, doubts, strict=True), (fitted.distance, sum(doubts, Fraction(0)))]
    for errors in (fitted.training_errors, fitted.errors):
        results.append((errors.mean_square, shift * (2 * errors.mean_absolute + shift)))
    errors, count = fitted.errors, len(fitted.errors.units)
    results += [(errors.squared, count * results[-1][1]), (errors.absolute, count * shift)]
    results += [(errors.mean_absolute, shift), (root(errors.mean_square), shift)]
    finest = [places] * (len(fitted.weights) + 1)
    finest += [
        places_to_show(value, places) if fitted.has_sound_errors else places for value, _ in results[len(finest) :]
    ]
    return all(
        print_alike(value - doubt, value + doubt, shown) for (value, doubt), shown in zip(results, finest, strict=True)
    )
