"""What each part is worth when the instructor does not say."""

from fractions import Fraction

from workbook.exercise.steps import Solution


def default_points(solution: Solution) -> tuple[Fraction, ...]:
    return (Fraction(1),) * len(solution.parts)
