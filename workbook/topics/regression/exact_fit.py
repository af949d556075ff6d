"""Fits a linear model to columns of data in exact arithmetic, and confirms the fit from its residuals."""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from math import isqrt, lcm
from operator import mul

from workbook.errors import InputError, VerificationError
from workbook.frozen import Frozen, replace
from workbook.maths.linear_equations import SingularError, dot
from workbook.progress import counted, tracked
from workbook.topics.regression.dataset import Variable
from workbook.topics.regression.lasso import solve_lasso
from workbook.topics.regression.least_squares import normal_system, solve_exactly

_ROOT_DIGITS = 50
_ZERO, _ONE = Fraction(0), Fraction(1)


class Problem(Frozen):
    """`rows` are the training rows. The penalties mean what `alpha` does in scikit-learn's Ridge and Lasso."""

    columns: Sequence[Variable]
    target: Variable
    rows: Sequence[int]
    intercept: bool
    standardize: bool
    ridge: Fraction
    lasso: Fraction


class Predictor(Frozen):
    """The prediction `offset` + Σ slope × column, in the data's own units."""

    offset: Fraction
    slopes: tuple[Fraction, ...]


class Scaling(Frozen):
    """The model sees (column − centre) / spread. A spread that is irrational has 50 digits, and `squares` are exact."""

    intercept: bool
    centres: tuple[Fraction, ...]
    spreads: tuple[Fraction, ...]
    squares: tuple[Fraction, ...]

    def weights(self, line: Predictor) -> tuple[Fraction, ...]:
        scaled = (slope * spread for slope, spread in zip(line.slopes, self.spreads, strict=True))
        return *[line.offset + dot(line.slopes, self.centres)] * self.intercept, *scaled

    def line(self, weights: Sequence[Fraction]) -> Predictor:
        slopes = tuple(w / spread for w, spread in zip(weights[self.intercept :], self.spreads, strict=True))
        return Predictor((weights[0] if self.intercept else _ZERO) - dot(slopes, self.centres), slopes)


@dataclass(frozen=True)
class Residuals:
    """Prediction minus target, for each row: `units` / `scale`."""

    units: Sequence[int]
    scale: int

    @cached_property
    def squared(self) -> Fraction:
        return Fraction(dot(self.units, self.units), self.scale**2)

    @cached_property
    def absolute(self) -> Fraction:
        return Fraction(sum(map(abs, self.units)), self.scale)

    @cached_property
    def mean_square(self) -> Fraction:
        return self.squared / len(self.units)

    @cached_property
    def mean_absolute(self) -> Fraction:
        return self.absolute / len(self.units)


def root(value: Fraction) -> Fraction:
    """Returns the square root: exactly if it is a fraction, and else to at least 50 digits."""
    extra = 10**_ROOT_DIGITS
    return Fraction(isqrt(value.numerator * value.denominator * extra**2), value.denominator * extra)


def residuals(problem: Problem, line: Predictor, rows: Sequence[int]) -> Residuals:
    variables = [*problem.columns, problem.target]
    factors = [slope / variable.scale for slope, variable in zip((*line.slopes, -_ONE), variables, strict=True)]
    scale = lcm(line.offset.denominator, *(factor.denominator for factor in factors))
    start, whole = int(line.offset * scale), [int(factor * scale) for factor in factors]
    table = counted(zip(*(variable.at(rows) for variable in variables), strict=True), len(rows), "Measuring")
    return Residuals([sum(map(mul, whole, row), start) for row in table], scale)


def best_fit(problem: Problem) -> tuple[Predictor, Scaling, Residuals]:
    """Returns the optimum, and its residuals on the training rows in the order of the table.

    Standardising only reweighs the penalties, so it is solved in the data's own units.
    """
    # Exact sums are the same in any order, and the rows are far quicker to fetch in their own.
    problem = problem if isinstance(problem.rows, range) else replace(problem, rows=sorted(problem.rows))
    count, columns = len(problem.rows), [column.at(problem.rows) for column in problem.columns]
    system = normal_system(columns, problem.target.at(problem.rows), intercept=True)
    scales = [1, *(column.scale for column in problem.columns)]
    sums = [
        [Fraction(g, a * b) for g, b in zip(row, scales, strict=True)]
        for row, a in zip(system.gram.rows, scales, strict=True)
    ]
    total, *moments = (Fraction(m, a * problem.target.scale) for m, a in zip(system.moments, scales, strict=True))
    gram, size = [row[1:] for row in sums[1:]], len(columns)
    means = [entry / count if problem.intercept or problem.standardize else _ZERO for entry in sums[0][1:]]
    # Centring takes the intercept out of the equations, and so out of the penalty.
    gram = [[gram[i][j] - count * means[i] * means[j] for j in range(size)] for i in range(size)]
    moments = [moment - total * mean for moment, mean in zip(moments, means, strict=True)]
    scaling = _scaling(problem, means, [gram[j][j] / count for j in range(size)])
    for j, square in enumerate(scaling.squares):
        gram[j][j] += problem.ridge * square
    try:
        if problem.lasso:
            slopes = tuple(solve_lasso(gram, moments, [count * problem.lasso * spread for spread in scaling.spreads]))
        else:
            slopes = solve_exactly(gram, moments)
    except SingularError:
        names = [f"`{column.name}`" for column in problem.columns]
        normal_system(columns, [0] * count, intercept=problem.intercept or problem.standardize).require_one_solution(
            names
        )
        raise
    line = Predictor((total / count if problem.intercept else _ZERO) - dot(slopes, means), slopes)
    return line, scaling, confirm_optimal(problem, line, scaling)


def _scaling(problem: Problem, means: Sequence[Fraction], variances: Sequence[Fraction]) -> Scaling:
    if not problem.standardize:
        return Scaling(problem.intercept, (_ZERO,) * len(means), (_ONE,) * len(means), (_ONE,) * len(means))
    if _ZERO in variances:
        raise InputError(
            f"`{problem.columns[variances.index(_ZERO)].name}` has the same value in every training row, so "
            "`standardize` would divide by a standard deviation of 0. Leave that column out of `features`."
        )
    return Scaling(problem.intercept, tuple(means), tuple(map(root, variances)), tuple(variances))


def confirm_optimal(problem: Problem, line: Predictor, scaling: Scaling) -> Residuals:
    """Checks the optimality conditions exactly, from the residuals that it returns and none of the solver's sums."""
    errors = residuals(problem, line, problem.rows)
    total = Fraction(sum(errors.units), errors.scale)
    holds = not (problem.intercept and total)
    for j, column in enumerate(tracked(problem.columns, "Confirming")):
        slope, bound = line.slopes[j], len(problem.rows) * problem.lasso * scaling.spreads[j]
        gradient = Fraction(dot(column.at(problem.rows), errors.units), errors.scale * column.scale)
        gradient += problem.ridge * scaling.squares[j] * slope - scaling.centres[j] * total
        holds &= gradient == (-bound if slope > 0 else bound) if slope else abs(gradient) <= bound
    if not holds:
        raise VerificationError(
            "the fitted weights fail their optimality conditions, so nothing was written. "
            "This is a fault in workbook: please report it with your spec."
        )
    return errors
