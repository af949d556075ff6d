"""Finds the part whose answer could be read from the gaps of the exercise's other parts."""

from workbook.building.quiz.gaps import shape_of
from workbook.exercise.paper import Exercise
from workbook.exercise.steps import Chain, Display, Role
from workbook.maths.expr import Expr, Matrix, Tuple, variables_of


def given_away(exercise: Exercise) -> int | None:
    """Returns the part's index, if there is one."""
    solution = exercise.solution
    if exercise.kind == "matrix-law":
        left, right, _ = solution.parts
        return 2 if shape_of(left.answer) != shape_of(right.answer) else None
    if exercise.kind == "find-the-slip":
        lines = [chain for block in solution.aids if isinstance(block, Display) for chain in block.chains]
        sound = {_form(line.sides[-1]) for line in lines if line.role is not Role.SLIP}
        mended = solution.parts[1].statement
        return 0 if isinstance(mended, Chain) and _form(mended.sides[-1]) not in sound else None
    return None


def _form(result: Expr) -> tuple[tuple[int, ...], bool]:
    """What its gaps would tell of a result: how they are laid out, and whether it is a formula."""
    array = next((node for node in result.walk() if isinstance(node, Matrix | Tuple)), result)
    return shape_of(array), bool(variables_of(result))
