"""Least squares and ridge regression, solved exactly."""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from math import gcd, lcm
from operator import floordiv

from workbook.errors import InputError
from workbook.methods.matrices import DETERMINANT_FORGOTTEN, dependent_columns, determinant, diagonal, dot
from workbook.methods.progress import tracked
from workbook.values import Array, Exact, matrix

Column = Sequence[Exact]
ONES_FORGOTTEN = "ones-forgotten"


class SingularError(ArithmeticError):
    """The equations have no single solution."""


@dataclass(frozen=True, slots=True)
class NormalSystem:
    """The equations (XᵀX + λD)θ = Xᵀy. `gram` is XᵀX, `penalised` is D, and `moments` is Xᵀy."""

    gram: Array
    moments: tuple[Exact, ...]
    ridge: Exact
    intercept: bool
    samples: int

    @property
    def penalised(self) -> Array:
        return diagonal([int(not self.intercept), *[1] * (len(self.moments) - 1)])

    @property
    def coefficients(self) -> Array:
        """XᵀX + λD."""
        if not self.ridge:
            return self.gram
        pairs = zip(self.gram.rows, self.penalised.rows, strict=True)
        return matrix([g + self.ridge * d for g, d in zip(*pair, strict=True)] for pair in pairs)

    def require_one_solution(self, names: Sequence[str]) -> None:
        """Raises InputError if the equations are singular. `names` are what the message calls the features."""
        if self.ridge:
            return
        require_enough_samples(self.samples, len(self.moments))
        if dependent := dependent_columns(self.gram):
            labels = [*["the intercept's column of ones"] * self.intercept, *names]
            *others, last = (labels[place] for place in dependent)
            raise InputError(
                f"XᵀX is singular, because {last} {_relation(others)}, so the best weights are not unique. "
                "Change or drop that column, or set `ridge`, such as `ridge = 1`."
            )

    def solve(self) -> tuple[Fraction, ...]:
        """Returns the weights, intercept first, of a system that has one solution."""
        return solve_exactly(self.coefficients.rows, self.moments)

    def mistaken(self, mistake: str) -> tuple[Fraction, ...] | None:
        """Returns the weights that a mistake leads to, or None where it has no place."""
        if mistake == DETERMINANT_FORGOTTEN and len(self.moments) > 1:
            factor = determinant(self.coefficients)
            return tuple(factor * weight for weight in self.solve())
        if mistake == ONES_FORGOTTEN and self.intercept:
            return Fraction(0), *solve_exactly([row[1:] for row in self.coefficients.rows[1:]], self.moments[1:])
        return None


def solve_exactly(square: Sequence[Column], right: Column) -> tuple[Fraction, ...]:
    """Solves linear equations, or raises SingularError."""
    # Whole numbers are far quicker to eliminate than fractions, and short ones than long ones. So the right side keeps
    # a denominator of its own, and each column gives up its common factor.
    rows, scales = zip(*map(_in_whole_numbers, square), strict=True)
    sides, bottom = _in_whole_numbers([side * scale for side, scale in zip(right, scales, strict=True)])
    factors = [gcd(*column) or 1 for column in zip(*rows, strict=True)]
    triangle = _triangle([[*map(floordiv, row, factors), side] for row, side in zip(rows, sides, strict=True)])
    # The last pivot is the determinant, or its negative, so by Cramer's rule each unknown times it is whole.
    last, tops = triangle[-1][0], list[int]()
    for pivot, *row, side in reversed(triangle):
        tops.insert(0, (side * last - dot(row, tops)) // pivot)
    return tuple(Fraction(top, last * bottom * factor) for top, factor in zip(tops, factors, strict=True))


def _triangle(rows: list[list[int]]) -> list[list[int]]:
    """Bareiss's elimination, whose divisions are all exact. Each row that it returns starts at its pivot."""
    triangle, previous = [], 1
    for _ in tracked(range(len(rows)), "Solving"):
        if (place := next((i for i, row in enumerate(rows) if row[0]), None)) is None:
            raise SingularError
        triangle.append(rows.pop(place))
        pivot, *lead = triangle[-1]
        rows = [[(pivot * x - first * y) // previous for x, y in zip(rest, lead, strict=True)] for first, *rest in rows]
        previous = pivot
    return triangle


def normal_system(features: Sequence[Column], targets: Column, *, intercept: bool, ridge: Exact = 0) -> NormalSystem:
    """Forms the equations from a column for each feature. The intercept is not penalised."""
    columns = [_in_whole_numbers(column) for column in (*[[1] * len(targets)] * intercept, *features, targets)]
    size, sums = len(columns) - 1, {}
    for i, (left, left_scale) in enumerate(tracked(columns[:size], "Fitting")):
        for j, (right, right_scale) in enumerate(columns[i:], i):
            total, scale = dot(left, right), left_scale * right_scale
            sums[i, j] = sums[j, i] = total if scale == 1 else Fraction(total, scale)
    gram = matrix([sums[i, j] for j in range(size)] for i in range(size))
    return NormalSystem(gram, tuple(sums[i, size] for i in range(size)), ridge, intercept, len(targets))


def require_enough_samples(samples: int, weights: int) -> None:
    if samples < weights:
        raise InputError(
            f"XᵀX is singular, because {weights} weights cannot be found from {samples} "
            f"sample{'s' * (samples != 1)}: with fewer rows than columns, the columns of X are dependent. "
            f"Give at least {weights} samples, or set `ridge`, such as `ridge = 1`."
        )


def _in_whole_numbers(values: Column) -> tuple[list[int], int]:
    """Returns the values times their common denominator, and that denominator."""
    scale = lcm(*{value.denominator for value in values})
    return [value.numerator * (scale // value.denominator) for value in values], scale


def _relation(others: Sequence[str]) -> str:
    if len(others) > 1:
        return f"is a linear combination of {', '.join(others[:-1])} and {others[-1]}"
    return f"is a multiple of {others[0]}" if others else "is all zeros"
