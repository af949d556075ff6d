"""Works an entry's complete keys into a verified exercise."""

from fractions import Fraction
from typing import Any

from workbook.errors import WorkbookError
from workbook.inputs.entry import Entry
from workbook.paper import Exercise
from workbook.steps import Role
from workbook.working.keys import as_given


def work_exercise(entry: Entry, keys: Any, number: int) -> Exercise:
    try:
        solution = entry.kind.solve(keys, entry.settings)
    except WorkbookError as error:
        raise error.within(entry.place) from None
    # Figures change how an exercise looks, and not what it asks.
    settings = {name: value for name, value in as_given(entry.settings).items() if name != "figures"}
    points = Fraction(len(solution.parts)) if entry.placing.points is None else entry.placing.points
    return Exercise(number, entry.kind.name, as_given(keys) | settings, solution, points, entry.placing.title)


def count_equalities(exercise: Exercise) -> int:
    """Counts the `=` and `≈` that the judge confirmed. A definition claims nothing."""
    claims = (chain for chain in exercise.solution.chains() if chain.role is Role.CLAIM)
    return sum(link.relation in ("=", "≈") for chain in claims for link in chain.links)
