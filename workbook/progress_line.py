"""A line on the terminal that says how far a job has got, once it has taken a while.

A thread draws it, so it keeps moving through work that counts nothing. That thread imports nothing and takes no lock
that a worker needs, since the process may fork at any moment. This is why the line is not drawn by rich.
"""

import os
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from time import monotonic
from typing import TYPE_CHECKING

from workbook.progress import Stage, watched

if TYPE_CHECKING:
    from threading import Event

_QUIET_SECONDS = 1.5
_REDRAW_SECONDS = 0.2
_BAR_COLUMNS = 20


@contextmanager
def showing(job: str, *, wanted: bool = True) -> Iterator[None]:
    """Shows the stages of what the block does, or else `job`. The line is wiped when the block ends."""
    if not wanted or sys.stderr is None or not sys.stderr.isatty() or watched.get() is not None:
        yield
        return
    from threading import Event, Thread

    stages, finished = list[Stage](), Event()
    drawing = Thread(target=_draw, args=(sys.stderr.fileno(), job, stages, finished), daemon=True)
    drawing.start()
    watched.set(stages)
    try:
        yield
    finally:
        watched.set(None)
        finished.set()
        drawing.join()


def _draw(terminal: int, job: str, stages: list[Stage], finished: "Event") -> None:
    start, line = monotonic(), ""
    # A terminal that has gone away is no reason to stop the work.
    with suppress(OSError):
        while not finished.wait(_REDRAW_SECONDS if line else _QUIET_SECONDS):
            columns = os.get_terminal_size(terminal).columns or 80
            line = f"{monotonic() - start:3.0f} s  {_described(stages.copy()) or job}".ljust(len(line))[: columns - 1]
            os.write(terminal, f"\r{line}".encode())
        if line:
            os.write(terminal, f"\r{' ' * (columns - 1)}\r".encode())


def _described(stages: Sequence[Stage]) -> str:
    """Gives a bar to the outermost stage that has several items, and a count to those inside it."""
    if not (several := [stage for stage in stages if stage.total > 1]):
        return stages[-1].name if stages else ""
    bar = "#" * (_BAR_COLUMNS * several[0].done // several[0].total)
    return f"[{bar:<{_BAR_COLUMNS}}] " + ": ".join(f"{one.name} {one.done:,}/{one.total:,}" for one in several)
