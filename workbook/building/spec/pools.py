"""Pools: neighbouring tables that share a place on the paper."""

from workbook.building.spec.entry import Entry
from workbook.errors import InputError

# The tables that may fill one place, each as the indices of its `count` entries. Outside a pool there is one.
Slot = tuple[range, ...]


def require_same_place(member: Entry, first: Entry, *, opens: bool) -> None:
    """`opens` is whether the member has a section or an intro that the pool's first has not."""
    pool = f'the pool "{first.placing.pool}"'
    if opens:
        raise InputError(
            f"{member.place}: a `section` or `intro` comes before all of {pool}. "
            "Move it to the pool's first exercise, or give this one a `story`."
        )
    if member.placing.count != first.placing.count:
        raise InputError(
            f"{member.place}: `count` is {member.placing.count}, but {first.placing.count} for the first of {pool}. "
            "Make them the same, so that every paper has as many exercises."
        )
