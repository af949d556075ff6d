"""Workers that are killed at the worst moment."""

import subprocess
import sys

import pytest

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
