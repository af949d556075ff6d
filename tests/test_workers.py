"""Workers that fail, or are killed at the worst moment."""

import multiprocessing
import os
import signal
import subprocess
import sys
from contextlib import suppress
from pathlib import Path
from time import monotonic, sleep

import pytest

from workbook.workers import beside, in_processes

# The worker sends the start of a long message and dies, as one does that is killed while it sends a result.
SCRIPT = """
import os, signal, struct, sys
from multiprocessing.connection import Connection
from workbook import workers
from workbook.errors import WorkbookError

def cut_short(connection, message):
    connection._send(struct.pack("!i", 10**6) + b"the start")
    os.kill(os.getpid(), signal.SIGKILL)

def work(task):
    if task == 3:
        Connection._send_bytes = cut_short
    return task

if __name__ == "__main__":
    workers.start_method = lambda: sys.argv[1]
    try:
        with workers.in_processes(work, range(8), 2) as results:
            list(results)
    except WorkbookError as error:
        print(error)
"""


@pytest.mark.skipif(sys.platform != "linux", reason="it cuts a POSIX pipe short")
@pytest.mark.parametrize("method", ["fork", "spawn"])
def test_a_worker_killed_as_it_sends_a_result_is_not_waited_for(tmp_path, method):
    (script := tmp_path / "script.py").write_text(SCRIPT)
    run = subprocess.run([sys.executable, script, method], capture_output=True, text=True, timeout=30, check=True)
    assert "a worker process was ended" in run.stdout


INTERRUPTED_IN_A_FORK = """
import os, signal, sys
from workbook import workers

ending = getattr(signal, sys.argv[1])
signal.signal(ending, signal.default_int_handler)
os.register_at_fork(after_in_parent=lambda: signal.raise_signal(ending))
try:
    with workers.in_processes(abs, range(8), 2) as results:
        list(results)
except KeyboardInterrupt:
    print("interrupted")
"""


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux forks")
@pytest.mark.parametrize("ending", ["SIGINT", "SIGTERM"])
def test_an_interruption_as_workers_start_is_not_lost(ending):
    command = [sys.executable, "-c", INTERRUPTED_IN_A_FORK, ending]
    run = subprocess.run(command, capture_output=True, text=True, timeout=30, check=True)
    assert (run.stdout, run.stderr) == ("interrupted\n", "")


def test_a_tasks_error_comes_after_the_earlier_results_and_no_worker_is_left():
    with in_processes(int, ["1", "2", "x", "4"], 2) as results:
        assert [next(results), next(results)] == [1, 2]
        with pytest.raises(ValueError, match="'x'"):
            next(results)
    assert not multiprocessing.active_children()


def living(group):
    """Returns the processes of a group that have not ended."""
    found = []
    for file in Path("/proc").glob("[0-9]*/stat"):
        with suppress(OSError):
            state, _, its_group = file.read_text().rpartition(")")[2].split()[:3]
            if int(its_group) == group and state != "Z":
                found.append(int(file.parent.name))
    return found


def wait_until(condition):
    deadline = monotonic() + 60
    while not condition():
        assert monotonic() < deadline
        sleep(0.02)


@pytest.mark.skipif(sys.platform != "linux", reason="it lists processes in /proc")
@pytest.mark.parametrize(
    ("ended", "status", "message"),
    [("all", 130, "Interrupted.\n"), ("worker", 2, "a worker process was ended"), ("parent", -9, "")],
)
def test_a_build_that_is_ended_leaves_no_process_and_no_paper(tmp_path, ended, status, message):
    (tmp_path / "quiz.toml").write_text('exercise = [{ kind = "norm" }]')
    command = [sys.executable, "-m", "workbook", "build", "quiz.toml", "-o", "out", "--variants", "150", "--jobs", "2"]
    build = subprocess.Popen(
        command,
        cwd=tmp_path,
        stderr=subprocess.PIPE,
        text=True,
        start_new_session=True,
        # Tests that run in the background would pass on that Ctrl-C is ignored.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )
    wait_until(lambda: len(living(build.pid)) == 3)
    if ended == "all":
        os.killpg(build.pid, signal.SIGINT)
    else:
        os.kill(build.pid if ended == "parent" else max(set(living(build.pid)) - {build.pid}), signal.SIGKILL)
    _, errors = build.communicate(timeout=60)
    assert build.returncode == status
    assert message in errors and "Traceback" not in errors
    wait_until(lambda: not living(build.pid))
    assert not (tmp_path / "out" / ("answers.json" if ended == "parent" else "")).exists()


def test_a_job_that_ignores_ctrl_c_keeps_its_workers():
    usual = signal.signal(signal.SIGINT, signal.SIG_IGN)
    try:
        with in_processes(signal.raise_signal, [signal.SIGINT] * 2, 2) as results:
            assert list(results) == [None, None]
    finally:
        signal.signal(signal.SIGINT, usual)


@pytest.mark.skipif(sys.platform != "linux", reason="only a forked worker inherits the barrier")
def test_heavy_tasks_at_the_front_go_to_different_workers(monkeypatch):
    monkeypatch.setattr("workbook.workers.start_method", lambda: "fork")
    both = multiprocessing.get_context("fork").Barrier(2, timeout=60)

    def work(task):
        # The first two wait for each other, which they cannot do in one chunk.
        if task < 2:
            both.wait()
        return task

    with in_processes(work, range(500), 2, chunked=True, weights=[1000, 1000, *[1] * 498]) as results:
        assert list(results) == list(range(500))


BESIDE = """
import multiprocessing, os
from workbook import workers

workers.worker_count = lambda *_: 2
with workers.beside(os.getpid, None) as result:
    print(result() != os.getpid(), multiprocessing.active_children())
"""


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux forks")
def test_a_job_done_beside_another_has_a_worker_that_ends_with_it():
    run = subprocess.run([sys.executable, "-c", BESIDE], capture_output=True, text=True, timeout=60, check=True)
    assert run.stdout == "True []\n"


def test_a_job_done_beside_another_stays_in_the_one_process_that_is_allowed():
    with beside(os.getpid, 1) as result:
        assert result() == os.getpid()
