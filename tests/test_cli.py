import json
import os
import subprocess
import sys
from pathlib import Path

import pytest
from click.testing import CliRunner

from workbook.building.spec.load import BUNDLED_SPEC
from workbook.cli import main
from workbook.errors import VerificationError


@pytest.fixture(autouse=True)
def in_scratch(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def run(*arguments):
    return CliRunner().invoke(main, arguments, catch_exceptions=False)


def test_a_bundled_workbook_is_given_to_edit():
    assert run("new", "--from", "neural-networks", "mine.toml").exit_code == 0
    assert run("build", "mine.toml", "--format", "md").exit_code == 0
    assert Path("build/mine/key.md").read_text("utf-8").startswith("# Neural networks")
    assert "classification" in run("new", "--from", "trees").output


def test_the_starter_spec_builds_and_is_never_overwritten():
    assert run("new").exit_code == 0
    assert "Built 3 variants of 5 exercises" in run("build", "quiz.toml", "--format", "md").stdout
    Path("quiz.toml").write_text("mine")
    assert run("new").exit_code == 2
    assert Path("quiz.toml").read_text() == "mine"


def test_solve_prints_one_exercise_as_json():
    result = run("solve", "descent", "f=θ²", "start=1", "rate=0.4", "steps=2", "--format", "json")
    assert json.loads(result.stdout)["answers"]["path"] == [["0.2"], ["0.04"]]


def test_solve_draws_from_its_seed():
    first, again, other = (run("solve", "normal-equation", "--seed", seed).stdout for seed in "112")
    assert first == again != other


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["solve", "decent"], "Did you mean `descent`?"),
        (["solve", "derivative", "f=ln x", "at=-1"], "no value at x = −1"),
        (["kinds", "gradeint"], "Did you mean `gradient`?"),
        (["build", "absent.toml"], "absent.toml: the file cannot be read"),
        (["build", "--format", "md,rtf"], "`rtf`"),
        (["build", "--variants", "0"], "`variants`"),
    ],
)
def test_bad_input_is_one_message_and_status_2(arguments, message):
    result = run(*arguments)
    assert (result.exit_code, result.stdout, list(Path().iterdir())) == (2, "", [])
    assert message in result.stderr


@pytest.mark.parametrize(("failure", "status"), [(VerificationError("a line is false."), 3), (KeyboardInterrupt, 130)])
def test_a_failed_check_and_an_interruption_have_their_own_status(monkeypatch, failure, status):
    def verify(solution):
        raise failure

    monkeypatch.setattr("workbook.exercise.kind.verify", verify)
    assert run("build").exit_code == status


@pytest.mark.parametrize("argument", ["kinds", "--help"])
def test_a_closed_pipe_is_silent(argument):
    reader, writer = os.pipe()
    os.close(reader)
    done = subprocess.run([sys.executable, "-m", "workbook", argument], stdout=writer, stderr=subprocess.PIPE)
    os.close(writer)
    assert (done.returncode, done.stderr) == (141, b"")


def test_a_full_disk_leaves_no_starter_spec(monkeypatch):
    def write_bytes(path, content):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(Path, "write_bytes", write_bytes)
    result = run("new")
    assert (result.exit_code, list(Path().iterdir())) == (2, [])
    assert "quiz.toml: this cannot be written (No space left on device)" in result.stderr


@pytest.mark.skipif(sys.platform != "linux", reason="elsewhere file names are always Unicode")
def test_chinese_names_work_in_an_ascii_locale():
    Path("数 据.csv").write_text("x,y\n1,2\n2,4\n3,7\n")
    Path("测 验.toml").write_text('figures = false\nexercise = [{ kind = "fit", data = "数 据.csv" }]', "utf-8")
    ascii_only = os.environ | {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    command = [sys.executable, "-m", "workbook", "build", "测 验.toml", "--format", "md"]
    assert "build/测 验" in subprocess.check_output(command, env=ascii_only, encoding="utf-8")
    # A script cannot be started again, so it is told what is wrong.
    script = [sys.executable, "-c", r"import workbook; workbook.solve('fit', data='\u6570.csv')"]
    assert b"cannot be written in ascii" in subprocess.run(script, env=ascii_only, capture_output=True).stderr


def test_a_spec_is_validated_before_any_heavy_import():
    code = (
        "import pathlib, sys, workbook.cli, workbook.building.build\n"
        "workbook.building.spec.load.load_spec(pathlib.Path(sys.argv[1]), {})\n"
        "print(*{'sympy', 'numpy', 'typst', 'rich'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", code, BUNDLED_SPEC], text=True).split() == []
