import os
import sys

import pytest

from workbook import progress_line as progress
from workbook.progress import counted, stage, tracked
from workbook.progress_line import showing

pytestmark = pytest.mark.skipif(os.name == "nt", reason="Windows has no pseudo-terminal")


@pytest.fixture
def terminal(monkeypatch):
    """Returns a function that attaches a terminal, and returns one that reads it up to a given text."""
    screen, device = os.openpty()

    def read_until(text):
        shown = ""
        while text not in shown:
            shown += os.read(screen, 1).decode()
        return shown

    def attach():
        monkeypatch.setattr(sys, "stderr", stream)
        return read_until

    with os.fdopen(device, "w") as stream:
        yield attach
    os.close(screen)


def test_each_stage_of_a_long_job_is_shown_and_then_wiped(terminal, monkeypatch):
    monkeypatch.setattr(progress, "_QUIET_SECONDS", 0.01)
    monkeypatch.setattr(progress, "_REDRAW_SECONDS", 0.01)
    read_until = terminal()
    with showing("Solving"):
        read_until(" s  Solving")
        with stage("Joining"):
            read_until(" s  Joining")
        for paper in counted("ab", 2, "Building"):
            for column in tracked("xyz", "Fitting"):
                if paper + column == "bz":
                    read_until("[##########          ] Building 1/2: Fitting 2/3")
    print("Done", file=sys.stderr, flush=True)
    assert read_until("Done").endswith(f"\r{' ' * 79}\rDone")


def test_a_short_job_shows_nothing(terminal, monkeypatch):
    monkeypatch.setattr(progress, "_QUIET_SECONDS", 600)
    read_until = terminal()
    with showing("Building"):
        assert list(counted("ab", 2, "Building")) == ["a", "b"]
    print("Done", file=sys.stderr, flush=True)
    assert read_until("Done") == "Done"
