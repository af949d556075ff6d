"""Settles what each exercise is worth, so that every paper of a build has the same total."""

from collections.abc import Mapping
from fractions import Fraction
from typing import Any

from workbook.answers.writing import write_number
from workbook.building.exercises import work_exercise
from workbook.building.spec.entry import Entry
from workbook.building.spec.load import Spec
from workbook.errors import InputError
from workbook.exercise.points import with_total
from workbook.frozen import replace


def with_class_points(spec: Spec, samples: Mapping[int, Any], *, is_one_paper: bool) -> list[Entry]:
    """Returns the entries with a `worth` wherever papers could differ. `samples` are from `draw_samples`.

    A pool is worth what any member states, or else what its hardest member earns.
    """
    entries = list(spec.entries)
    for places in (places for slot in spec.slots for places in zip(*slot, strict=True)):
        if len(places) == 1 and (places[0] not in samples or is_one_paper):
            continue
        total = _stated([entries[place] for place in places])
        unset = [place for place in places if entries[place].placing.points is None]
        worked = [work_exercise(entries[place], samples.get(place, entries[place].asked), 1) for place in unset]
        for place, exercise in zip(unset, worked, strict=True):
            total = max(one.points for one in worked) if total is None else total
            worth = exercise.part_points if exercise.points == total else with_total(exercise.solution, total)
            entries[place] = replace(entries[place], worth=worth)
    return entries


def _stated(members: list[Entry]) -> Fraction | None:
    """Returns the points that the instructor gave any of a pool's members."""
    given = [(one, points) for one in members if (points := one.placing.points) is not None]
    totals = [sum(points, Fraction()) if isinstance(points, tuple) else points for _, points in given]
    for (member, _), total in zip(given, totals, strict=True):
        if total != totals[0]:
            raise InputError(
                f"{member.place}: `points` come to {write_number(total)}, but to {write_number(totals[0])} earlier in "
                f'the pool "{member.placing.pool}". Make them the same, so that every paper has the same total.'
            )
    return totals[0] if totals else None
