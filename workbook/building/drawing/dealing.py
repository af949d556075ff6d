"""Deals each paper one table of every pool."""

from collections import Counter
from collections.abc import Iterator
from random import Random

from workbook.building.spec.load import Spec


def dealt(spec: Spec, seed: int, owner: str | int) -> list[int]:
    """Returns the entries of a paper, by their places. Its owner is a student's identity, or a variant's index."""
    places, seen = list[int](), Counter[str | None]()
    for slot in spec.slots:
        seen[pool := spec.entries[slot[0].start].placing.pool] += 1
        if len(slot) == 1:
            places += slot[0]
            continue
        # Variants get every member once before any comes again. A student's choice depends on no other student.
        deal, turn = divmod(owner, len(slot)) if isinstance(owner, int) else (owner, 0)
        places += Random(f"{seed} pool {seen[pool]} {pool} {deal}").sample(slot, len(slot))[turn]
    return places


def lone_members(spec: Spec) -> Iterator[str]:
    for slot in spec.slots:
        if len(slot) == 1 and (entry := spec.entries[slot[0].start]).placing.pool:
            yield f'{entry.place}: no neighbour is in its pool "{entry.placing.pool}", so every paper gets it.'
