"""Times workbook beside R/exams and another checker, as whole processes that take turns, and prints the ratios."""

import argparse
import json
import os
import platform
import shlex
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory, mkdtemp
from time import perf_counter

WORKBOOK = [sys.executable, "-m", "workbook"]
OUTPUT = "{output}"
ONE_LINE = "So $12 + 9 = 21$.\n"


@dataclass(frozen=True)
class Race:
    """`warm_up` is a small job for the peer, which may take a minute over the real one."""

    ours: list[str]
    peer: list[str]
    warm_up: list[str]
    peer_folder: Path | None = None


@dataclass(frozen=True)
class Build:
    work: str
    goal: float
    form: str
    variants: int

    def needs(self) -> tuple[str, ...]:
        return ("exams", "spec")

    def race(self, options: argparse.Namespace, scratch: Path) -> Race:
        size, exams = str(self.variants), [*shlex.split(options.exams), self.form]
        ours = [*WORKBOOK, "build", str(options.spec), "--format", self.form, "--variants", size, "-o", OUTPUT]
        return Race(ours, [*exams, size, OUTPUT], [*exams, "1", OUTPUT], options.exams_folder)


@dataclass(frozen=True)
class Check:
    """Each text of `data_set` becomes a file, and one line stands in where there is none."""

    work: str
    goal: int
    data_set: str | None = None
    arguments: tuple[str, ...] = ()

    def needs(self) -> tuple[str, ...]:
        return ("checker", "data") if self.data_set else ("checker",)

    def race(self, options: argparse.Namespace, scratch: Path) -> Race:
        texts = [ONE_LINE]
        if self.data_set:
            texts = [json.loads(line)["text"] for line in (options.data / self.data_set).read_bytes().splitlines()]
        files = [f"{mkdtemp(dir=scratch)}/text.md" for _ in texts]
        for file, text in zip(files, texts, strict=True):
            Path(file).write_text(text, encoding="utf-8")
        return checking_race(options.checker, files, self.arguments)


def checking_race(checker: str, files: list[str], arguments: tuple[str, ...] = ()) -> Race:
    ours, peer = arguments or ("check", "--format", "json", *files), shlex.split(checker)
    return Race([*WORKBOOK, *ours], [*peer, *files], [*peer, *files[:3]])


@dataclass(frozen=True)
class CheckFiles:
    work: str = "`check` on the named files"
    goal: int = 10

    def needs(self) -> tuple[str, ...]:
        return ("checker", "files")

    def race(self, options: argparse.Namespace, scratch: Path) -> Race:
        return checking_race(options.checker, options.files)


ROWS: dict[str, Build | Check | CheckFiles] = {
    "pdf": Build("30 variants, PDF sheets and keys", 15, "pdf", 30),
    "md": Build("30 variants, Markdown", 6, "md", 30),
    "moodle": Build("30 variants, Moodle XML", 6, "moodle", 30),
    "one-pdf": Build("one variant, PDF", 2.5, "pdf", 1),
    "math": Check("`check` on MATH solutions", 15, "math.jsonl"),
    "gsm8k": Check("`check` on GSM8K solutions", 4, "gsm8k.jsonl"),
    "bigbench": Check("`check` on BIG-Bench traces", 50, "bigbench-mistakes.jsonl"),
    "line": Check("`check` on one line", 2),
    "help": Check("`--help`, beside the peer on one line", 2, arguments=("--help",)),
    "files": CheckFiles(),
}


def seconds_to_run(command: list[str], scratch: Path, folder: Path | None = None) -> float:
    # Both run from compiled bytecode, as installed packages do, whatever the shell has set.
    environment = os.environ | {"PYTHONDONTWRITEBYTECODE": "", "PYTHONPYCACHEPREFIX": str(scratch / "bytecode")}
    command = [mkdtemp(dir=scratch) if word == OUTPUT else word for word in command]
    start = perf_counter()
    done = subprocess.run(command, capture_output=True, env=environment, cwd=folder)
    seconds = perf_counter() - start
    # Status 1 with a JSON report means that slips were found. Without one it is a crash.
    if done.returncode and not (done.returncode == 1 and done.stdout.startswith(b"{")):
        sys.exit(f"{shlex.join(command[:8])} failed:\n{done.stderr.decode(errors='replace')}")
    return seconds


def medians(race: Race, runs: int, scratch: Path) -> tuple[float, float]:
    rounds = [
        (seconds_to_run(race.ours, scratch), seconds_to_run(peer, scratch, race.peer_folder))
        for peer in [race.warm_up, *[race.peer] * runs]
    ]
    ours, peer = map(median, zip(*rounds[1:], strict=True))
    return ours, peer


def read_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--exams", metavar="COMMAND", help="builds with R/exams; FORMAT VARIANTS FOLDER are added")
    parser.add_argument("--exams-folder", type=Path, metavar="DIR", help="where that command runs")
    parser.add_argument(
        "--spec", type=Path, metavar="FILE", help="the sheet that the R/exams command builds, as a spec"
    )
    parser.add_argument("--checker", metavar="COMMAND", help="the other checker; the files are added")
    parser.add_argument("--data", type=Path, metavar="DIR", help="holds the .jsonl sets, with a `text` on each line")
    parser.add_argument("--files", nargs="+", metavar="FILE", help="documents of your own, for the row `files`")
    parser.add_argument("--rows", nargs="+", choices=ROWS, help="by default, all")
    parser.add_argument("--runs", type=int, default=1, help="the median of this many runs is shown, after a warm-up")
    options = parser.parse_args()
    options.rows = options.rows or [name for name in ROWS if name != "files" or options.files]
    if options.runs < 1:
        parser.error("--runs must be 1 or more")
    for name in options.rows:
        for option in ROWS[name].needs():
            if getattr(options, option) is None:
                parser.error(f"the row `{name}` needs --{option}. Give it, or choose other --rows")
    return options


def main() -> None:
    options = read_options()
    print(f"median of {options.runs}, {os.cpu_count()} cores, {platform.system()}, Python {platform.python_version()}")
    print("\n| work | workbook | peer | times as fast | goal |\n| --- | ---: | ---: | ---: | ---: |", flush=True)
    with TemporaryDirectory() as scratch:
        for row in (ROWS[name] for name in options.rows):
            ours, peer = medians(row.race(options, Path(scratch)), options.runs, Path(scratch))
            print(f"| {row.work} | {ours:.2f} s | {peer:.2f} s | {peer / ours:.1f} | {row.goal} |", flush=True)


if __name__ == "__main__":
    main()
