"""Decides whether descent on a quadratic diverges.

There a step multiplies the gradient by a fixed symmetric matrix, so growth in any one step proves divergence.
"""

from fractions import Fraction
from operator import mul

from workbook.maths.linear_equations import rows_in_whole_numbers
from workbook.maths.matrix_arithmetic import dot
from workbook.maths.values import as_fraction, is_exact
from workbook.topics.descent.step import Batch, Descent, Page, State, one_step
from workbook.topics.descent.walk import Walk

_STEPS_AHEAD, _BITS_AHEAD = 200, 20_000


def gradient_grows(descent: Descent, run: Walk, places: int | None) -> bool:
    """Whether the gradient would grow if the run went on, with nothing rounded."""
    last = run.steps[-1]
    if not any(abs(entry) > 1e-20 for entry in last.gradient) or last.after.point == last.before.point:
        return False
    following = one_step(descent, State(tuple(map(as_fraction, last.after.point))), last.batch, Page())
    first, second = following.gradient, one_step(descent, following.after, last.batch, Page()).gradient
    # The margin keeps the rounding of reals from passing an endless oscillation off as growth.
    if as_fraction(dot(second, second)) > as_fraction(dot(first, first)) * (1 + Fraction(1, 10**20)):
        return True
    # Carried rounding may wipe out an entry that is still small.
    return places is None and _grows_later(descent, last.batch)


def _grows_later(descent: Descent, batch: Batch) -> bool:
    """A direction that diverges may be hidden at first by a larger one that shrinks."""
    start, axes = descent.start, range(len(descent.start))
    points = [start, *(tuple(entry + (place == axis) for place, entry in enumerate(start)) for axis in axes)]
    gradient, *moved = slopes = [one_step(descent, State(point), batch, Page()).gradient for point in points]
    if not all(is_exact(entry) for slope in slopes for entry in slope):
        return False
    factor = [[(i == j) - descent.rate * (moved[i][j] - gradient[j]) for j in axes] for i in axes]
    if all(sum(map(abs, row)) <= 1 for row in factor):
        return False
    (rows, unit), ([vector], _) = rows_in_whole_numbers(factor), rows_in_whole_numbers([gradient])
    size = max(abs(entry).bit_length() for row in rows for entry in row)
    for _ in range(min(_STEPS_AHEAD, _BITS_AHEAD // size) + 1):
        before, vector = vector, [sum(map(mul, row, vector)) for row in rows]
    return bool(dot(vector, vector) > unit**2 * dot(before, before))
