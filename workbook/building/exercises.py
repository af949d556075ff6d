"""Works an entry's complete keys into a verified exercise."""

from fractions import Fraction
from typing import Any

from workbook.building.spec.entry import Entry
from workbook.errors import InputError, errors_in
from workbook.exercise.keys import as_given
from workbook.exercise.paper import Exercise
from workbook.exercise.points import default_points
from workbook.exercise.steps import Solution


def work_exercise(entry: Entry, keys: Any, number: int) -> Exercise:
    with errors_in(entry.place):
        solution = entry.kind.solve(keys, entry.settings)
        points = _part_points(entry, solution)
    # Figures change how an exercise looks, and not what it asks.
    settings = {name: value for name, value in as_given(entry.settings).items() if name != "figures"}
    space = entry.kind.space if entry.placing.space is None else float(entry.placing.space)
    given = as_given(keys) | settings
    return Exercise(
        number, entry.kind.name, given, solution, points, entry.placing.title, space=space, shape=as_given(entry.shape)
    )


def _part_points(entry: Entry, solution: Solution) -> tuple[Fraction, ...]:
    points, count = entry.placing.points, len(solution.parts)
    if points is None:
        return default_points(solution, entry.worth)
    if isinstance(points, Fraction):
        return (points / count,) * count
    if len(points) != count:
        names = ", ".join(part.name for part in solution.parts)[:300]
        raise InputError(f"`points`: the list needs one number for each part ({names}), so {count}, not {len(points)}.")
    return points
