"""Lets a long calculation say how far it has got, to whoever is watching."""

from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from typing import TypeVar

T = TypeVar("T")


@dataclass(slots=True, eq=False)
class Stage:
    """A `total` of 0 is work that cannot be counted."""

    name: str
    total: int
    done: int = 0


# The stages that are under way, outermost first, or None while nobody is watching.
watched: ContextVar[list[Stage] | None] = ContextVar("watched", default=None)


@contextmanager
def stage(name: str, total: int = 0) -> Iterator[Stage]:
    if (stages := watched.get()) is None:
        stages = []
    stages.append(own := Stage(name, total))
    try:
        yield own
    finally:
        stages.remove(own)


def counted(items: Iterable[T], total: int, name: str) -> Iterator[T]:
    """Yields the items, and counts each as done when the next is asked for."""
    with stage(name, total) as own:
        for item in items:
            yield item
            own.done += 1


def tracked(items: Collection[T], name: str) -> Iterator[T]:
    return iter(items) if watched.get() is None else counted(items, len(items), name)
