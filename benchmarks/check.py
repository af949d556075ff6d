"""Times `workbook check` beside another checker, as whole processes that take turns."""

import argparse
import os
import platform
import shlex
import subprocess
import sys
from statistics import median
from tempfile import TemporaryDirectory
from time import perf_counter


def seconds_to_run(command: list[str], cache: str) -> float:
    # Both run from compiled bytecode, as installed packages do, whatever the shell has set.
    environment = os.environ | {"PYTHONDONTWRITEBYTECODE": "", "PYTHONPYCACHEPREFIX": cache}
    start = perf_counter()
    done = subprocess.run(command, capture_output=True, env=environment)
    seconds = perf_counter() - start
    # Status 1 with a report means that slips were found. Without one it is a crash.
    if done.returncode not in (0, 1) or (done.returncode and not done.stdout):
        sys.exit(f"{shlex.join(command)} failed:\n{done.stderr.decode(errors='replace')}")
    return seconds


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("peer", help="the other checker's command, in quotes; the files are added to it")
    parser.add_argument("files", nargs="+")
    parser.add_argument("--runs", type=int, default=5, help="the median of this many runs is shown")
    options = parser.parse_args()
    ours = [sys.executable, "-m", "workbook", "check", "--format", "json", *options.files]
    commands = ours, [*shlex.split(options.peer), *options.files]
    # The first round only warms the caches.
    with TemporaryDirectory() as cache:
        rounds = [[seconds_to_run(command, cache) for command in commands] for _ in range(options.runs + 1)][1:]
    own, peer = map(median, zip(*rounds, strict=True))
    print(f"median of {options.runs}, {os.cpu_count()} cores, Python {platform.python_version()}")
    print(f"workbook {own:.2f} s, peer {peer:.2f} s: {peer / own:.1f} times as fast")


if __name__ == "__main__":
    main()
