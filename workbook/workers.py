"""Shares work among processes, when there is enough of it to pay for starting them."""

import gc
import os
import signal
import sys
from collections import deque
from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import contextmanager
from threading import Thread
from typing import Any, TypeVar

from workbook.errors import WorkbookError

Task = TypeVar("Task")
Result = TypeVar("Result")
# How much text a worker must check to repay its start.
_BYTES_PER_WORKER = {"fork": 30_000, "spawn": 400_000}
_ENDINGS = (signal.SIGINT, signal.SIGTERM)
_MOST_WORKERS = 16
_CHUNKS_PER_WORKER = 16
# Garbage waits in every worker at once, so they collect more often than the main process.
_ALLOCATIONS_BETWEEN_COLLECTIONS = 100_000


def start_method() -> str:
    # Typst's threads do not survive a fork, and a child that needs them would wait for ever.
    return "fork" if sys.platform == "linux" and "typst" not in sys.modules else "spawn"


def worker_count(jobs: int | None, worthwhile: int) -> int:
    """`jobs` is the most processes to use, or None for one a core. Returns 0 where this process alone will do."""
    cores = os.cpu_count() or 1
    if sys.platform == "linux":
        cores = len(os.sched_getaffinity(0))
    count = min(jobs or cores, _MOST_WORKERS, worthwhile)
    return count if count > 1 else 0


def in_order(
    work: Callable[[Task], Result], tasks: Sequence[Task], size: int, jobs: int | None
) -> Generator[Result, None, None]:
    """Does many small tasks, which are `size` bytes of text in all."""
    workers = worker_count(jobs, min(len(tasks), size // _BYTES_PER_WORKER[start_method()]))
    with in_processes(work, tasks, workers, chunked=True) as results:
        yield from results


@contextmanager
def in_processes(
    work: Callable[[Task], Result], tasks: Sequence[Task], workers: int, *, chunked: bool = False
) -> Iterator[Iterator[Result]]:
    """Sets the workers going, and gives the results in the order of the tasks. With none, this process works.

    A forked worker inherits `work`, and a spawned one is sent it once.
    """
    if not workers:
        yield map(work, tasks)
        return
    import pickle
    from concurrent.futures.process import BrokenProcessPool, ProcessPoolExecutor
    from multiprocessing import get_context

    sent = work if start_method() == "fork" else pickle.dumps(work)
    pool = ProcessPoolExecutor(workers, get_context(start_method()), _start_worker, (sent,))
    watcher = None
    try:
        # Workers inherit the mask, and so print no traceback for a Ctrl-C that comes as they start.
        # Here, an interruption in the midst of a fork would be ignored.
        _hold_interrupts(True)
        try:
            # Not `pool.map`, which cancels its tasks from this thread, while a broken pool fails them from its own.
            size = 1 + chunked * len(tasks) // (workers * _CHUNKS_PER_WORKER)
            chunks = deque(pool.submit(_work_on, tasks[start : start + size]) for start in range(0, len(tasks), size))
        finally:
            # A pool that breaks as it starts may overlook its newest worker, and then wait for it.
            watcher = _end_together(pool)
        _hold_interrupts(False)
        yield (result for _ in range(len(chunks)) for result in chunks.popleft().result())
    except BrokenProcessPool:
        raise WorkbookError("a worker process was ended, perhaps for lack of memory. Try --jobs 1.") from None
    finally:
        _hold_interrupts(False)
        pool.shutdown(cancel_futures=True)
        if watcher:
            watcher.join()


def _end_together(pool: Any) -> Thread:
    """Once one worker has ended, ends the others, so that nobody is left to write to the pool's pipe.

    Otherwise the pool waits for ever for the rest of a result whose worker was killed as it sent it.
    Python has no public way to reach the pipe or the workers.
    """
    from multiprocessing.connection import wait

    pool._result_queue._writer.close()
    processes = list(pool._processes.values())

    def watch() -> None:
        if processes:
            wait([process.sentinel for process in processes])
        for process in processes:
            process.kill()

    watcher = Thread(target=watch, daemon=True)
    watcher.start()
    return watcher


def _hold_interrupts(held: bool) -> None:
    if sys.platform != "win32":
        signal.pthread_sigmask(signal.SIG_BLOCK if held else signal.SIG_UNBLOCK, _ENDINGS)


_work: Callable[[Any], Any]


def _start_worker(work: Callable[[Any], Any] | bytes) -> None:
    import pickle

    global _work
    # A worker writes nothing, so Ctrl-C may end it at once, with no traceback.
    for ending in _ENDINGS:
        signal.signal(ending, signal.SIG_DFL)
    _hold_interrupts(False)
    Thread(target=_exit_with_parent, daemon=True).start()
    gc.set_threshold(_ALLOCATIONS_BETWEEN_COLLECTIONS)
    # Unpickling may do long work, so it waits until the worker can be ended quietly.
    _work = pickle.loads(work) if isinstance(work, bytes) else work
    # Collecting what was inherited would copy every page that it is on.
    gc.freeze()


def _work_on(tasks: Sequence[object]) -> list[Any]:
    return list(map(_work, tasks))


def _exit_with_parent() -> None:
    """A killed parent cannot stop its workers, which would live on and hold the output folder's lock."""
    from multiprocessing import parent_process

    if parent := parent_process():
        parent.join()
        os._exit(1)
