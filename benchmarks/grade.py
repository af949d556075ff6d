"""Times the marking of 300 students' answers to ten drawn exercises. About one answer in five is wrong."""

import json
import re
import subprocess
import sys
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory
from time import perf_counter

import workbook
from workbook.spreadsheet import as_csv

STUDENTS = 300
SHARE_WRONG = 0.2
SPEC = Path(__file__).with_name("class-set.toml")


def answered(printed: str, random: Random) -> str:
    """Returns the key's answer as it is typed, perhaps with its first digit changed."""
    typed = printed.replace("−", "-").replace(", ", " , ")
    if random.random() < SHARE_WRONG:
        return re.sub("[0-9]", lambda digit: str(int(digit[0]) % 9 + 1), typed, count=1)
    return typed


def main() -> None:
    random = Random(0)
    with TemporaryDirectory() as folder:
        workbook.build(SPEC, folder, formats="md", variants=STUDENTS, jobs=None)
        variants = json.loads(Path(folder, "answers.json").read_bytes())["variants"]
        labels = sorted({label for variant in variants for label in variant["markers"]})
        rows = ([one["id"], *(answered(one["markers"].get(label, ""), random) for label in labels)] for one in variants)
        responses = Path(folder, "responses.csv")
        responses.write_bytes(as_csv([["variant", *labels], *rows]))
        start = perf_counter()
        command = [sys.executable, "-m", "workbook", "grade", folder, str(responses), "--format", "json"]
        subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
        print(f"{STUDENTS} students, {len(labels)} parts each: {perf_counter() - start:.1f} s")


if __name__ == "__main__":
    main()
