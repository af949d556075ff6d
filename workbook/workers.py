"""Shares work among processes, when there is enough of it to pay for starting them."""

import os
import signal
import sys
from collections.abc import Callable, Generator, Sequence
from typing import TypeVar

from workbook.errors import WorkbookError

Task = TypeVar("Task")
Result = TypeVar("Result")
# How much text a worker must check to repay its start.
_BYTES_PER_WORKER = {"fork": 30_000, "spawn": 400_000}
_MOST_WORKERS = 16
_CHUNKS_PER_WORKER = 16


def start_method() -> str:
    # Typst's threads do not survive a fork, and a child that needs them would wait for ever.
    return "fork" if sys.platform == "linux" and "typst" not in sys.modules else "spawn"


def worker_count(jobs: int | None, worthwhile: int) -> int:
    """`jobs` is the most processes to use, or None for one a core."""
    cores = len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1
    return min(jobs or cores, _MOST_WORKERS, worthwhile)


def in_order(
    work: Callable[[Task], Result], tasks: Sequence[Task], size: int, jobs: int | None
) -> Generator[Result, None, None]:
    """Does many small tasks, which are `size` bytes of text in all."""
    workers = worker_count(jobs, min(len(tasks), size // _BYTES_PER_WORKER[start_method()]))
    if workers < 2:
        yield from map(work, tasks)
    else:
        yield from in_processes(work, tasks, workers, chunk=1 + len(tasks) // (workers * _CHUNKS_PER_WORKER))


def in_processes(
    work: Callable[[Task], Result],
    tasks: Sequence[Task],
    workers: int,
    *,
    chunk: int = 1,
    prepare: Callable[[], None] | None = None,
) -> Generator[Result, None, None]:
    """Yields the results in the order of the tasks. Each worker calls `prepare` first."""
    from concurrent.futures.process import BrokenProcessPool, ProcessPoolExecutor
    from multiprocessing import get_context

    pool = ProcessPoolExecutor(workers, get_context(start_method()), _start_worker, (prepare,))
    try:
        yield from pool.map(work, tasks, chunksize=chunk)
    except BrokenProcessPool:
        raise WorkbookError("a worker process was ended, perhaps for lack of memory. Try --jobs 1.") from None
    finally:
        pool.shutdown(cancel_futures=True)


def _start_worker(prepare: Callable[[], None] | None) -> None:
    from threading import Thread

    # A worker writes nothing, so Ctrl-C may end it at once, with no traceback.
    for ending in (signal.SIGINT, signal.SIGTERM):
        signal.signal(ending, signal.SIG_DFL)
    Thread(target=_exit_with_parent, daemon=True).start()
    if prepare:
        prepare()


def _exit_with_parent() -> None:
    """A killed parent cannot stop its workers, which would live on and hold the output folder's lock."""
    from multiprocessing import parent_process

    if parent := parent_process():
        parent.join()
        os._exit(1)
