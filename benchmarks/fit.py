"""Times `workbook build` on a large table, from the file to the key. Run it on a terminal to see the progress bar."""

import argparse
import resource
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory
from time import perf_counter

import numpy as np

GOAL_SECONDS, GOAL_MEGABYTES = 10, 1000
SPEC = '[[exercise]]\nkind = "fit"\ndata = "table.csv"\nstandardize = true\ntest_size = 0.2\n'


def write_table(path: Path, rows: int, columns: int) -> None:
    random = np.random.RandomState(0)
    features = random.normal(0, 10, (rows, columns - 1))
    target = features @ random.normal(size=columns - 1) + random.normal(size=rows)
    header = ",".join([*(f"x{k}" for k in range(1, columns)), "y"])
    np.savetxt(path, np.column_stack([features, target]), "%.4f", ",", header=header, comments="")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, default=100_000)
    parser.add_argument("--columns", type=int, default=20)
    options = parser.parse_args()
    with TemporaryDirectory() as folder:
        write_table(Path(folder, "table.csv"), options.rows, options.columns)
        Path(folder, "fit.toml").write_text(SPEC, encoding="utf-8")
        start = perf_counter()
        done = subprocess.run([sys.executable, "-m", "workbook", "build", "fit.toml"], cwd=folder)
        seconds = perf_counter() - start
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    megabytes = usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3)
    print(
        f"{options.rows:,} rows of {options.columns} columns: {seconds:.1f} s ({usage.ru_utime + usage.ru_stime:.1f} s "
        f"of processor time) and {megabytes:.0f} MB. The goal is under {GOAL_SECONDS} s and {GOAL_MEGABYTES} MB."
    )
    sys.exit(done.returncode or int(seconds >= GOAL_SECONDS or megabytes >= GOAL_MEGABYTES))


if __name__ == "__main__":
    main()
