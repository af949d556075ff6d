"""A progress bar that appears on a terminal once a build has taken a while."""

import sys
from collections.abc import Iterable, Iterator
from contextlib import ExitStack
from time import monotonic
from typing import TypeVar

from workbook.methods.progress import listening

T = TypeVar("T")
_QUIET_SECONDS = 0.7
_REDRAW_SECONDS = 0.1


class Progress:
    def __init__(self, *, wanted: bool) -> None:
        self._next_draw = monotonic() + _QUIET_SECONDS if wanted and sys.stderr.isatty() else float("inf")

    def track(self, items: Iterable[T], total: int, stage: str) -> Iterator[T]:
        """Yields the items, and counts each as done when the next is asked for. A long item shows its own stages."""
        with ExitStack() as shown:
            bar = None

            def draw(stage: str, done: int, total: int) -> None:
                nonlocal bar
                if done == total or monotonic() < self._next_draw:
                    return
                if bar is None:
                    from rich import console, progress

                    # No refreshing thread, which would not survive the fork that starts the workers.
                    bar = progress.Progress(console=console.Console(stderr=True), transient=True, auto_refresh=False)
                    shown.enter_context(bar).add_task(stage)
                bar.update(bar.task_ids[0], description=stage, completed=done, total=total, refresh=True)
                self._next_draw = monotonic() + _REDRAW_SECONDS

            for done, item in enumerate(items, 1):
                with listening(draw):
                    yield item
                draw(stage, done, total)


SILENT = Progress(wanted=False)
