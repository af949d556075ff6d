"""Times a class of 300 as PDF, through to the joined sheets and the markers' table. Memory is measured on Linux."""

import subprocess
import sys
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from time import perf_counter

STUDENTS = 300
NAMES = ("李喆", "Zoë Nguyễn", "José O'Brien", "王小明", "Ada Lovelace")


def megabytes(process: int) -> float:
    """Adds up a process and its workers, with the pages that they share counted once."""
    with suppress(OSError):
        lines = Path(f"/proc/{process}/smaps_rollup").read_text().splitlines()
        workers = Path(f"/proc/{process}/task/{process}/children").read_text().split()
        own = sum(int(line.split()[1]) for line in lines if line.startswith("Pss:")) / 1000
        return own + sum(megabytes(int(worker)) for worker in workers)
    return 0


def main() -> None:
    with TemporaryDirectory() as folder:
        roster = Path(folder, "class.csv")
        rows = (f"{number:06},{NAMES[number % len(NAMES)]}\n" for number in range(STUDENTS))
        roster.write_text("id,name\n" + "".join(rows), encoding="utf-8")
        spec = Path(__file__).with_name("class-set.toml")
        options = ["--roster", str(roster), "--format", "pdf", "-o", str(Path(folder, "out"))]
        start, peak = perf_counter(), 0.0
        build = subprocess.Popen([sys.executable, "-m", "workbook", "build", spec, *options])
        while build.poll() is None:
            peak = max(peak, megabytes(build.pid))
            with suppress(subprocess.TimeoutExpired):
                build.wait(0.5)
        print(f"{STUDENTS} students: {perf_counter() - start:.1f} s, {peak:.0f} MB at the peak")
    sys.exit(build.returncode)


if __name__ == "__main__":
    main()
