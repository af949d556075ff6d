"""Works an entry's complete keys into a verified exercise."""

from fractions import Fraction
from typing import Any

from workbook.building.spec.entry import Entry
from workbook.errors import errors_in
from workbook.exercise.keys import as_given
from workbook.exercise.paper import Exercise


def work_exercise(entry: Entry, keys: Any, number: int) -> Exercise:
    with errors_in(entry.place):
        solution = entry.kind.solve(keys, entry.settings)
    # Figures change how an exercise looks, and not what it asks.
    settings = {name: value for name, value in as_given(entry.settings).items() if name != "figures"}
    points = Fraction(len(solution.parts)) if entry.placing.points is None else entry.placing.points
    space = entry.kind.space if entry.placing.space is None else float(entry.placing.space)
    given = as_given(keys) | settings
    return Exercise(number, entry.kind.name, given, solution, points, entry.placing.title, space=space)
