"""Least squares and ridge regression, solved exactly."""

from collections.abc import Sequence
from fractions import Fraction

from workbook.errors import InputError
from workbook.frozen import Frozen
from workbook.maths.elimination import dependent_columns
from workbook.maths.linear_equations import determinant, dot, in_whole_numbers, over, solutions
from workbook.maths.matrix_arithmetic import diagonal
from workbook.maths.values import Array, Exact, matrix
from workbook.progress import tracked

Column = Sequence[Exact]
ONES_FORGOTTEN = "ones-forgotten"


class NormalSystem(Frozen):
    """The equations (XᵀX + λD)θ = Xᵀy. `gram` is XᵀX, `penalised` is D, and `moments` is Xᵀy."""

    gram: Array
    moments: tuple[Exact, ...]
    ridge: Exact
    intercept: bool
    samples: int

    @property
    def penalised(self) -> Array:
        return diagonal(int(not self.intercept), *[1] * (len(self.moments) - 1))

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
        if not determinant(self.gram):
            labels = [*["the intercept's column of ones"] * self.intercept, *names]
            *others, last = (labels[place] for place in dependent_columns(self.gram))
            raise InputError(
                f"XᵀX is singular, because {last} {_relation(others)}, so the best weights are not unique. "
                "Change or drop that column, or set `ridge`, such as `ridge = 1`."
            )

    def solve(self) -> tuple[Fraction, ...]:
        """Returns the weights, intercept first, of a system that has one solution."""
        return solve_exactly(self.coefficients.rows, self.moments)


def solve_exactly(square: Sequence[Column], right: Column) -> tuple[Fraction, ...]:
    """Solves linear equations, or raises SingularError."""
    [solution] = solutions(square, [right])
    return solution


def normal_system(features: Sequence[Column], targets: Column, *, intercept: bool, ridge: Exact = 0) -> NormalSystem:
    """Forms the equations from a column for each feature. The intercept is not penalised."""
    columns = [in_whole_numbers(column) for column in (*[[1] * len(targets)] * intercept, *features, targets)]
    size, sums = len(columns) - 1, {}
    for i, (left, left_scale) in enumerate(tracked(columns[:size], "Fitting")):
        for j, (right, right_scale) in enumerate(columns[i:], i):
            sums[i, j] = sums[j, i] = over(dot(left, right), left_scale * right_scale)
    gram = matrix([sums[i, j] for j in range(size)] for i in range(size))
    return NormalSystem(gram, tuple(sums[i, size] for i in range(size)), ridge, intercept, len(targets))


def require_enough_samples(samples: int, weights: int) -> None:
    if samples < weights:
        raise InputError(
            f"XᵀX is singular, because {weights} weights cannot be found from {samples} "
            f"sample{'s' * (samples != 1)}: with fewer rows than columns, the columns of X are dependent. "
            f"Give at least {weights} samples, or set `ridge`, such as `ridge = 1`."
        )


def _relation(others: Sequence[str]) -> str:
    if len(others) > 1:
        return f"is a linear combination of {', '.join(others[:-1])} and {others[-1]}"
    return f"is a multiple of {others[0]}" if others else "is all zeros"
