"""Lets a long calculation say how far it has got, to whoever is listening."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from typing import TypeVar

T = TypeVar("T")
# Is told the stage, how many of its items are done, and how many it has.
Listener = Callable[[str, int, int], None]
_listener: ContextVar[Listener | None] = ContextVar("listener", default=None)


@contextmanager
def listening(listener: Listener) -> Iterator[None]:
    earlier = _listener.get()
    _listener.set(listener)
    try:
        yield
    finally:
        _listener.set(earlier)


def tracked(items: Sequence[T], stage: str) -> Iterator[T]:
    listener = _listener.get()
    for done, item in enumerate(items):
        if listener:
            listener(stage, done, len(items))
        yield item
