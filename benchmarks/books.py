"""Times `check` on whole books, each as one process with its workers, and prints the megabytes read in a second."""

import argparse
import json
import os
import subprocess
import sys
from pathlib import Path
from time import perf_counter

from workbook.checking.converters import CONVERTERS
from workbook.files.decoding import read_text
from workbook.limits import NOTEBOOK_BYTES
from workbook.proofread.readers.notebook import markdown_cells


def megabytes(path: Path) -> float:
    """Counts only text: a notebook's Markdown cells, and nothing of a PDF or an archive, which are mostly pictures."""
    if path.suffix.lower() == ".ipynb":
        return len("".join(markdown_cells(read_text(path, NOTEBOOK_BYTES)).values()).encode()) / 1e6
    return 0 if path.suffix.lower() in CONVERTERS else path.stat().st_size / 1e6


def measure(paths: list[str]) -> tuple[float, float, float]:
    """Returns the megabytes, the seconds, and the seconds of processor time."""
    before, start = os.times(), perf_counter()
    done = subprocess.run([sys.executable, "-m", "workbook", "check", "--format", "json", *paths], capture_output=True)
    seconds, after = perf_counter() - start, os.times()
    files = json.loads(done.stdout or "{}").get("files") or sys.exit(done.stderr.decode(errors="replace"))
    size = sum(megabytes(Path(file["path"])) for file in files if "error" not in file)
    return size, seconds, after.children_user + after.children_system - before.children_user - before.children_system


def row(name: str, size: float, seconds: float, processor: float) -> str:
    return f"| {name} | {size:.2f} | {seconds:.1f} s | {processor:.1f} s | {size / seconds:.2f} |"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("books", nargs="+", metavar="BOOK", help="a file or a folder, or several with commas between")
    books, results = parser.parse_args().books, []
    print("| book | MB | time | processor time | MB/s |\n| --- | ---: | ---: | ---: | ---: |")
    for book in books:
        results.append(measure(book.split(",")))
        print(row(book, *results[-1]), flush=True)
    print(row("in all", *map(sum, zip(*results, strict=True))))


if __name__ == "__main__":
    main()
