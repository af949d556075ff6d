"""Least squares and ridge regression, solved exactly."""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from math import lcm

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
    from sympy.polys.domains import ZZ
    from sympy.polys.matrices import DomainMatrix

    # Scaling an equation keeps its solution, and whole numbers are far quicker to eliminate than fractions.
    equations = zip(square, right, strict=True)
    augmented = DomainMatrix.from_list([_in_whole_numbers((*row, side))[0] for row, side in equations], ZZ)
    reduced, bottom, pivots = augmented.rref_den()
    if list(pivots) != list(range(len(right))):
        raise SingularError
    return tuple(Fraction(int(top), int(bottom)) for top in reduced[:, -1:].to_list_flat())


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
