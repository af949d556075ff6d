"""Shares work among processes, when there is enough of it to pay for starting them.

Each worker has a pipe of its own, which closes if the worker is killed. The pools of `concurrent.futures` and loky
share one pipe, and wait for ever for the rest of a result whose worker was killed as it sent it.
"""

import gc
import os
import signal
import sys
import threading
from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from functools import partial
from itertools import chain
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
_ALLOCATIONS_BETWEEN_COLLECTIONS = 25_000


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
    work: Callable[[Task], Result], tasks: Sequence[Task], size: int, jobs: int | None, weights: Sequence[int] = ()
) -> Generator[Result, None, None]:
    """Does many small tasks, which are `size` bytes of text in all. `weights` are for tasks that differ in size."""
    workers = worker_count(jobs, min(len(tasks), size // _BYTES_PER_WORKER[start_method()]))
    with in_processes(work, tasks, workers, chunked=True, weights=weights) as results:
        yield from results


@contextmanager
def in_processes(
    work: Callable[[Task], Result],
    tasks: Sequence[Task],
    workers: int,
    *,
    chunked: bool = False,
    weights: Sequence[int] = (),
) -> Iterator[Iterator[Result]]:
    """Sets the workers going, and gives the results in the order of the tasks. With none, this process works.

    A forked worker inherits the work and the tasks, and a spawned one is sent them once.
    """
    if not workers:
        yield map(work, tasks)
        return
    from concurrent.futures import ThreadPoolExecutor

    chunks = _chunks(weights or [1] * len(tasks), workers * _CHUNKS_PER_WORKER if chunked else len(tasks))
    pipes: list[Any] = []
    own = threading.local()
    with ExitStack() as cleanup:
        # Each thread feeds one worker. The workers are killed first, so that no thread is left waiting.
        threads = ThreadPoolExecutor(workers, initializer=lambda: setattr(own, "pipe", pipes.pop()))
        cleanup.callback(threads.shutdown, cancel_futures=True)
        with _interrupts_held():
            pipes += [cleanup.enter_context(_worker(partial(_work_on, work, tasks))) for _ in range(workers)]
            results = threads.map(lambda chunk: _ask(own.pipe, chunk), chunks)
        yield chain.from_iterable(results)


def _chunks(weights: Sequence[int], count: int) -> Iterator[slice]:
    """Cuts the tasks into runs that each weigh a `count`th of the whole, or as little more as can be."""
    whole, start, weight = sum(weights), 0, 0
    for end, own in enumerate(weights, 1):
        weight += own
        if weight * count >= whole or end == len(weights):
            yield slice(start, end)
            start, weight = end, 0


def _work_on(work: Callable[[Task], Result], tasks: Sequence[Task], chunk: slice) -> list[Result]:
    return list(map(work, tasks[chunk]))


@contextmanager
def beside(work: Callable[[], Result], jobs: int | None) -> Iterator[Callable[[], Result]]:
    """Does one job while the block runs, and gives what waits for its result.

    Where it can, it forks a worker, which ends with the job and so gives its memory back. Elsewhere a thread does it.
    """
    from concurrent.futures import ThreadPoolExecutor

    forks = start_method() == "fork" and worker_count(jobs, 2) > 0
    with ThreadPoolExecutor(1) as thread, ExitStack() as running:
        results = running.enter_context(in_processes(lambda _: work(), [None], int(forks)))

        def result() -> Result:
            with running:
                return next(results)

        yield thread.submit(result).result


@contextmanager
def _interrupts_held() -> Iterator[None]:
    """Puts Ctrl-C off while workers start. In the midst of a fork it would be lost, or print a worker's traceback."""
    if sys.platform == "win32":
        yield
        return
    if start_method() == "spawn":
        from multiprocessing import resource_tracker

        # The first spawn would start this, which lets the signals through again.
        resource_tracker.ensure_running()
    usual = signal.pthread_sigmask(signal.SIG_BLOCK, _ENDINGS)
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, usual)


@contextmanager
def _worker(work: Callable[[Any], Any]) -> Iterator[Any]:
    """Starts a worker, gives the pipe to it, and kills it at the end. It writes no file, so nothing is lost."""
    import multiprocessing
    import pickle

    context: Any = multiprocessing.get_context(start_method())
    ours, theirs = context.Pipe()
    sent = work if start_method() == "fork" else pickle.dumps(work)
    process = context.Process(target=_serve, args=(theirs, sent), daemon=True)
    with theirs:
        process.start()
    try:
        yield ours
    finally:
        process.kill()
        process.join()


def _ask(pipe: Any, chunk: slice) -> list[Any]:
    try:
        pipe.send(chunk)
        answer: list[Any] | BaseException = pipe.recv()
    except (EOFError, OSError):
        raise WorkbookError("a worker process was ended, perhaps for lack of memory. Try --jobs 1.") from None
    if isinstance(answer, BaseException):
        raise answer
    return answer


def _serve(pipe: Any, sent: Callable[[Any], Any] | bytes) -> None:
    """Answers each chunk of tasks with its results, or with the error that then ends this worker."""
    import pickle
    from traceback import format_exc

    # Ctrl-C ends a worker at once, with no traceback, unless the job is in the background and ignores it.
    for ending in _ENDINGS:
        if signal.getsignal(ending) != signal.SIG_IGN:
            signal.signal(ending, signal.SIG_DFL)
    if sys.platform != "win32":
        signal.pthread_sigmask(signal.SIG_UNBLOCK, _ENDINGS)
    threading.Thread(target=_exit_with_parent, daemon=True).start()
    gc.set_threshold(_ALLOCATIONS_BETWEEN_COLLECTIONS)
    try:
        # Unpickling may do long work, so it waits until the worker can be ended quietly.
        work = pickle.loads(sent) if isinstance(sent, bytes) else sent
        # Collecting what was inherited would copy every page that it is on.
        gc.freeze()
        while True:
            pipe.send(work(pipe.recv()))
    except BaseException as error:
        error.add_note(f"In a worker process:\n{format_exc()}")
        # The pipe is broken if the parent was killed.
        with suppress(OSError):
            pipe.send(error)
        raise SystemExit(1) from error


def _exit_with_parent() -> None:
    """A killed parent cannot stop its workers, which would live on and hold the output folder's lock."""
    from multiprocessing import parent_process

    if parent := parent_process():
        parent.join()
        os._exit(1)
