"""Slows Python's garbage collector for the length of a job."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager

_ALLOCATIONS_BETWEEN_COLLECTIONS = 1_000_000


@contextmanager
def collecting_rarely() -> Iterator[None]:
    """Records are many, small and free of cycles, so the collector's usual pace only costs time."""
    usual = gc.get_threshold()
    # A threshold of 0 has turned the collector off.
    gc.set_threshold(usual[0] and max(usual[0], _ALLOCATIONS_BETWEEN_COLLECTIONS))
    try:
        yield
    finally:
        gc.set_threshold(*usual)
