"""Times each job on a usual input and on one ten times the size, as a command and as a Python call.

Memory is the peak of a process and its workers, and is measured on Linux.
"""

import argparse
import json
import subprocess
import sys
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory
from time import perf_counter
from typing import NamedTuple

import numpy as np

CLASS_SET, WITH_FIGURES = (Path(__file__).with_name(name) for name in ("class-set.toml", "with-figures.toml"))
NAMES = ("李喆", "Zoë Nguyễn", "José O'Brien", "王小明", "Ada Lovelace")
SECONDS_BETWEEN_SAMPLES = 0.2


class Job(NamedTuple):
    """The same work as a command's arguments and as a call of a function in `workbook`."""

    arguments: list[str]
    call: str


def build(spec: Path, **options: object) -> Job:
    flags = [word for name, value in options.items() for word in (f"--{name}", str(value))]
    call = f"build({str(spec)!r}, formats='pdf', jobs=None, **{options!r})"
    return Job(["build", str(spec), "--format", "pdf", *flags], call)


def solve(kind: str, **keys: object) -> Job:
    assignments = [f"{name}={json.dumps(value)}" for name, value in keys.items()]
    return Job(["solve", kind, *assignments], f"solve({kind!r}, **{keys!r}).render()")


def written(path: Path, text: str) -> Path:
    path.write_text(text, encoding="utf-8")
    return path


def roster(spec: Path, folder: Path, students: int) -> Job:
    rows = "".join(f"{number:06},{NAMES[number % len(NAMES)]}\n" for number in range(students))
    return build(spec, roster=str(written(folder / "class.csv", f"id,name\n{rows}")))


def exercises(folder: Path, count: int) -> Job:
    text = CLASS_SET.read_text(encoding="utf-8").replace(" },", f", count = {count // 10} }},")
    return build(written(folder / "long.toml", text))


def inverse(_: Path, side: int) -> Job:
    rows = np.random.RandomState(0).randint(-9, 10, (side, side)).tolist()
    job = solve("matrix", matrices={"A": rows}, find="A^-1")
    return job._replace(arguments=["solve", "matrix", f"matrices={{A = {rows}}}", "find=A^-1"])


def fit(folder: Path, rows: int) -> Job:
    random = np.random.RandomState(0)
    features = random.normal(0, 10, (rows, 19))
    table = np.column_stack([features, features @ random.normal(size=19) + random.normal(size=rows)])
    np.savetxt(folder / "table.csv", table, "%.4f", ",", header=",".join("abcdfghjklmnopqrstuy"), comments="")
    spec = '[[exercise]]\nkind = "fit"\ndata = "table.csv"\nstandardize = true\ntest_size = 0.2\n'
    return build(written(folder / "fit.toml", spec))


def check(folder: Path, kilobytes: int, *, in_sections: bool) -> Job:
    random, pieces, size = Random(0), list[str](), 0
    while size < 1000 * kilobytes:
        a, b, c = (random.randint(2, 99) for _ in range(3))
        piece = (
            f"Each of the {a} samples adds the same amount to the loss, so ${a} \\times {b} + {c} = {a * b + c}$. "
            f"The slope comes from the power rule, which gives $({b}x^2 + {c}x)' = {2 * b}x + {c}$ at every point. "
        )
        if in_sections:
            piece = f"\n\n## Example {len(pieces)}\n\n" * (len(pieces) % 10 == 0) + f"{piece}\n\n"
        pieces.append(piece)
        size += len(piece)
    path = written(folder / "book.md", "".join(pieces))
    return Job(["check", str(path)], f"check({str(path)!r}, jobs=None).render('text')")


CASES: dict[str, tuple[str, tuple[int, int], Callable[[Path, int], Job]]] = {
    "variants": ("variants as PDF", (30, 300), lambda _, count: build(CLASS_SET, variants=count)),
    "roster": ("students as PDF, with figures", (30, 300), lambda *place: roster(WITH_FIGURES, *place)),
    "exercises": ("exercises on one PDF", (10, 100), exercises),
    "steps": (
        "steps of SAG",
        (1_000, 10_000),
        lambda _, steps: solve("regression-descent", method="sag", x=[1, 2, 3], y=[2, 4, 7], rate=0.001, steps=steps),
    ),
    "quartic": (
        "steps down a quartic",
        (100, 1_000),
        lambda _, steps: solve("descent", f="x^4 - 3x^2 + x", start=2, rate=0.001, steps=steps),
    ),
    "inverse": ("rows of an inverse", (3, 8), inverse),
    "nested": (
        "nested functions to differentiate",
        (3, 30),
        lambda _, depth: solve("derivative", f="sin(1 + " * depth + "x" + ")" * depth),
    ),
    "fit": ("rows of 20 columns to fit", (10_000, 100_000), fit),
    "book": ("kB of a book to check", (500, 5_000), lambda *place: check(*place, in_sections=True)),
    "paragraph": ("kB on one line to check", (100, 1_000), lambda *place: check(*place, in_sections=False)),
}


def megabytes(process: int) -> float:
    """Adds up a process and its workers, with the pages that they share counted once."""
    with suppress(OSError):
        lines = Path(f"/proc/{process}/smaps_rollup").read_text().splitlines()
        workers = Path(f"/proc/{process}/task/{process}/children").read_text().split()
        own = sum(int(line.split()[1]) for line in lines if line.startswith("Pss:")) / 1000
        return own + sum(megabytes(int(worker)) for worker in workers)
    return 0


def measure(*arguments: str) -> tuple[float, float]:
    """Returns the seconds and megabytes that Python takes with these arguments."""
    with TemporaryDirectory() as folder:
        start, peak = perf_counter(), 0.0
        process = subprocess.Popen([sys.executable, *arguments], cwd=folder, stdout=subprocess.DEVNULL)
        while process.poll() is None:
            peak = max(peak, megabytes(process.pid))
            with suppress(subprocess.TimeoutExpired):
                # A short job is sampled more often, or it would end unseen.
                process.wait(min(SECONDS_BETWEEN_SAMPLES, (perf_counter() - start) / 5))
        seconds = perf_counter() - start
    if process.returncode:
        sys.exit(process.returncode)
    return seconds, peak


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", nargs="+", choices=CASES, default=list(CASES), help="by default, all")
    print("| work | small | large | large, from Python | memory, large |\n| --- | ---: | ---: | ---: | ---: |")
    for work, sizes, prepare in (CASES[name] for name in parser.parse_args().rows):
        times = []
        for size in sizes:
            with TemporaryDirectory() as folder:
                job = prepare(Path(folder), size)
                seconds, peak = measure("-m", "workbook", *job.arguments)
                times.append(seconds)
                if size == sizes[-1]:
                    times.append(measure("-c", f"import workbook; workbook.{job.call}")[0])
        cells = " | ".join(f"{seconds:.1f} s" for seconds in times)
        print(f"| {sizes[0]:,} and {sizes[1]:,} {work} | {cells} | {peak:.0f} MB |", flush=True)


if __name__ == "__main__":
    main()
