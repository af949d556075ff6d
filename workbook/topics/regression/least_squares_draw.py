"""Draws small data sets whose least-squares or ridge weights are pleasant to find by hand."""

from fractions import Fraction
from random import Random

from workbook.frozen import Frozen
from workbook.maths.linear_equations import determinant, dot
from workbook.maths.values import Exact
from workbook.topics.regression.least_squares import Column, NormalSystem, normal_system

_SLOPES = (-4, -3, -2, -1, 1, 2, 3, 4)
_INTERCEPTS = (-5, -4, -3, -2, -1, 1, 2, 3, 4, 5, 6)
_LARGEST_ERROR = 3
_LARGEST_TARGET = 15
# Of XᵀX, by its size.
_DETERMINANTS = {1: range(2, 241), 2: range(2, 241), 3: range(2, 241), 4: range(40, 401)}
# Up to these sizes the whole exercise is done by hand, so its difficulty is kept even.
_FEW_SAMPLES, _FEW_WEIGHTS = 6, 4
_ATTEMPTS, _COLUMN_ATTEMPTS, _CANDIDATES = 150, 40, 30


class Wanted(Frozen):
    """The size of a data set, and whichever of its halves is fixed."""

    samples: int
    features: int
    intercept: bool
    ridge: Exact
    columns: tuple[Column, ...] | None = None
    targets: Column | None = None

    @property
    def weights(self) -> int:
        return self.features + self.intercept

    @property
    def is_small(self) -> bool:
        return self.samples <= _FEW_SAMPLES and self.weights <= _FEW_WEIGHTS

    @property
    def has_residuals(self) -> bool:
        return self.samples > (self.intercept if self.ridge else self.weights)


class Data(Frozen):
    columns: tuple[Column, ...]
    targets: Column


def draw_data(wanted: Wanted, random: Random) -> Data | None:
    """Returns data with whole weights where the fixed parts allow it, and else with the simplest weights found."""
    for _ in range(_ATTEMPTS if wanted.targets is None else 0):
        if (data := _from_answer(wanted, random)) and _suits(wanted, data):
            return _in_order(wanted, data)
    candidates = (_at_random(wanted, random) for _ in range(_CANDIDATES if wanted.is_small else 1))
    suitable = [data for data in candidates if _suits(wanted, data)]
    return _in_order(wanted, min(suitable, key=lambda data: _awkwardness(wanted, data))) if suitable else None


def _from_answer(wanted: Wanted, random: Random) -> Data | None:
    """θ solves the normal equation exactly when the errors e = y − Xθ have Xᵀe = λDθ, so e is drawn first."""
    errors = [random.randint(-2, 2) * wanted.has_residuals for _ in range(wanted.samples)]
    if wanted.intercept:
        errors[-1] -= sum(errors)
    if abs(errors[-1]) > _LARGEST_ERROR or any(errors) != wanted.has_residuals:
        return None
    pulls: list[Exact] = [wanted.ridge * slope for slope in _SLOPES] if wanted.ridge else [0]
    columns, slopes = [], []
    for place in range(wanted.features):
        drawn = (_column(wanted, random) for _ in range(_COLUMN_ATTEMPTS))
        offered = drawn if wanted.columns is None else [wanted.columns[place]]
        if (column := next((column for column in offered if dot(column, errors) in pulls), None)) is None:
            return None
        columns.append(column)
        slopes.append(_SLOPES[pulls.index(dot(column, errors))] if wanted.ridge else random.choice(_SLOPES))
    targets = _targets(wanted, columns, slopes, errors, random)
    too_large = wanted.is_small and wanted.columns is None and max(max(targets), -min(targets)) > _LARGEST_TARGET
    return None if too_large else Data(tuple(columns), targets)


def _at_random(wanted: Wanted, random: Random) -> Data:
    columns = wanted.columns or tuple(_column(wanted, random) for _ in range(wanted.features))
    if wanted.targets is not None:
        return Data(columns, wanted.targets)
    errors = [random.randint(-2, 2) for _ in range(wanted.samples)]
    targets = _targets(wanted, list(columns), random.choices(_SLOPES, k=wanted.features), errors, random)
    return Data(columns, [round(target) for target in targets])


def _column(wanted: Wanted, random: Random) -> Column:
    values = range(-3, 7) if wanted.features == 1 else range(-2, 4) if wanted.weights < _FEW_WEIGHTS else range(-1, 3)
    if wanted.features == 1 and wanted.samples <= _FEW_SAMPLES:
        return random.sample(values, wanted.samples)
    return random.choices(values, k=wanted.samples)


def _targets(wanted: Wanted, columns: list[Column], slopes: list[int], errors: list[int], random: Random) -> Column:
    intercept = random.choice(_INTERCEPTS) * wanted.intercept
    return [intercept + dot(slopes, row) + error for *row, error in zip(*columns, errors, strict=True)]


def _suits(wanted: Wanted, data: Data) -> bool:
    if wanted.columns is not None:
        return True
    system = _system(wanted, data)
    if not wanted.is_small or wanted.samples < wanted.weights:
        return bool(wanted.ridge or determinant(system.gram))
    # A zero in XᵀX would make one student's inverse much easier than another's.
    all_differ = len(set(zip(*data.columns, strict=True))) == wanted.samples
    return all_differ and all(system.gram.entries) and int(determinant(system.gram)) in _DETERMINANTS[wanted.weights]


def _awkwardness(wanted: Wanted, data: Data) -> tuple[bool, bool, int]:
    weights = _system(wanted, data).solve()
    rows = zip(*[[1] * wanted.samples] * wanted.intercept, *data.columns, strict=True)
    fits_exactly = all(dot(weights, row) == target for row, target in zip(rows, data.targets, strict=True))
    return fits_exactly, Fraction(0) in weights, max(weight.denominator for weight in weights)


def _system(wanted: Wanted, data: Data) -> NormalSystem:
    return normal_system(data.columns, data.targets, intercept=wanted.intercept, ridge=wanted.ridge)


def _in_order(wanted: Wanted, data: Data) -> Data:
    """Sorts samples that are wholly drawn, so that two variants never differ by their order alone."""
    if wanted.columns is not None or wanted.targets is not None:
        return data
    *columns, targets = zip(*sorted(zip(*data.columns, data.targets, strict=True)), strict=True)
    return Data(tuple(columns), targets)
