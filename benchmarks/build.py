"""Times `workbook build` as whole processes: one variant and thirty, in each format."""

import argparse
import os
import platform
import subprocess
import sys
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from time import perf_counter

from workbook.render.documents import FORMATS

CLASS_SIZES = (1, 30)


def seconds_to_build(spec: Path, form: str, variants: int) -> float:
    with TemporaryDirectory() as folder:
        options = ["-o", folder, "--format", form, "--variants", str(variants)]
        start = perf_counter()
        done = subprocess.run([sys.executable, "-m", "workbook", "build", spec, *options], capture_output=True)
        seconds = perf_counter() - start
    if done.returncode:
        sys.exit(done.stderr.decode())
    return seconds


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("spec", nargs="?", type=Path, default=Path(__file__).with_name("class-set.toml"))
    parser.add_argument("--runs", type=int, default=3, help="the median of this many runs is shown")
    parser.add_argument("--formats", nargs="+", default=[*FORMATS, "moodle", "qti"], help="by default, all")
    options = parser.parse_args()
    print(f"{options.spec.name}, median of {options.runs}, {os.cpu_count()} cores, Python {platform.python_version()}")
    print(f"\n| format | {' | '.join(f'--variants {size}' for size in CLASS_SIZES)} |")
    print("| --- |" + " ---: |" * len(CLASS_SIZES))
    for form in options.formats:
        runs = ([seconds_to_build(options.spec, form, size) for _ in range(options.runs)] for size in CLASS_SIZES)
        print(f"| {form} | {' | '.join(f'{median(times):.2f} s' for times in runs)} |", flush=True)


if __name__ == "__main__":
    main()
