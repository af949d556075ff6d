import runpy
from pathlib import Path
from random import Random
from types import SimpleNamespace

import pytest

from workbook.proofread.document import proofread

fuzz = SimpleNamespace(**runpy.run_path(str(Path(__file__).parents[2] / "benchmarks/fuzz.py")))


@pytest.mark.parametrize("suffix", fuzz.SUFFIXES)
def test_any_text_is_checked_and_its_findings_quote_their_places(suffix):
    random = Random(suffix)
    for _ in range(100):
        fuzz.exercise(fuzz.mutated(fuzz.document(random), random), suffix)
        fuzz.exercise(fuzz.mutated(fuzz.formula(random), random), suffix)


@pytest.mark.parametrize("suffix", fuzz.FORMATS)
def test_any_file_is_checked_or_refused(suffix, tmp_path):
    for seed in range(25):
        fuzz.exercise_file(seed, tmp_path / f"fuzz{suffix}")


@pytest.mark.parametrize("suffix", [".md", ".tex"])
@pytest.mark.parametrize("opener", ["$", r"\[", r"\(", "<!--", r"\begin{align}"])
def test_thousands_of_unmatched_openers_hide_nothing(opener, suffix):
    [finding] = proofread(f"{opener} some words " * 10_000 + "\n\nSo $2+2=5$.", suffix).findings
    assert (finding.line, finding.column) == (3, 9)
