"""Shares files among processes, when there is enough text to pay for starting them."""

import os
import signal
import sys
from collections.abc import Callable, Iterator, Sequence
from typing import TypeVar

from workbook.errors import WorkbookError

Task = TypeVar("Task")
Result = TypeVar("Result")
_BYTES_PER_WORKER = {"fork": 100_000, "spawn": 400_000}
_MOST_WORKERS = 16
_CHUNKS_PER_WORKER = 16


def in_order(work: Callable[[Task], Result], tasks: Sequence[Task], size: int, jobs: int | None) -> Iterator[Result]:
    """`size` is the bytes of all the tasks, and `jobs` the most processes, or None for one a core."""
    # Typst's threads do not survive a fork.
    method = "fork" if sys.platform == "linux" and "typst" not in sys.modules else "spawn"
    cores = len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1
    workers = min(jobs or cores, _MOST_WORKERS, len(tasks), size // _BYTES_PER_WORKER[method])
    if workers < 2:
        yield from map(work, tasks)
        return

    from concurrent.futures.process import BrokenProcessPool, ProcessPoolExecutor
    from multiprocessing import get_context

    pool = ProcessPoolExecutor(workers, get_context(method), _start_worker)
    try:
        yield from pool.map(work, tasks, chunksize=1 + len(tasks) // (workers * _CHUNKS_PER_WORKER))
    except BrokenProcessPool:
        raise WorkbookError("a worker process was ended, perhaps for lack of memory. Try --jobs 1.") from None
    finally:
        pool.shutdown(cancel_futures=True)


def _start_worker() -> None:
    from threading import Thread

    # A worker writes nothing, so Ctrl-C may end it at once, with no traceback.
    for ending in (signal.SIGINT, signal.SIGTERM):
        signal.signal(ending, signal.SIG_DFL)
    Thread(target=_exit_with_parent, daemon=True).start()


def _exit_with_parent() -> None:
    from multiprocessing import parent_process

    if parent := parent_process():
        parent.join()
        os._exit(1)
