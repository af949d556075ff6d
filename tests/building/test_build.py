import json
import subprocess
import sys
import tomllib

import pytest

import workbook
from workbook.building.spec.load import BUNDLED_SPEC
from workbook.catalogue import example
from workbook.topics import find_kind, kind_names

SPEC = """
title = "Quiz"
seed = 0
decimals = 2
rounding = "carried"
exercise = [
  { kind = "descent", f = "x^2", start = 1, rate = "1/6", steps = 2, points = 3 },
  { kind = "regression-descent", method = "sgd", steps = 2 },
]
"""


@pytest.fixture
def spec(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "quiz.toml").write_text(SPEC)
    return tmp_path / "quiz.toml"


def variants_in(folder):
    return json.loads((folder / "answers.json").read_bytes())["variants"]


def snapshot(folder):
    return {path.relative_to(folder): path.read_bytes() for path in folder.rglob("*.*") if path.is_file()}


def test_one_variant_is_a_sheet_a_key_and_answers(spec):
    built = workbook.build(spec, formats="md")
    documents, figures = [*built.files[:3], built.files[-1]], built.files[3:-1]
    assert [path.as_posix() for path in documents] == [
        f"build/quiz/{n}" for n in ("sheet.md", "key.md", "answers.json", "responses.csv")
    ]
    assert {path.parent.as_posix() for path in figures} == {"build/quiz/key-figures"}
    [variant] = variants_in(built.folder)
    assert variant["files"] == {"sheet": {"md": "sheet.md"}, "key": {"md": "key.md"}}
    parts = [(part["label"], part["answer"], part["points"]) for part in variant["exercises"][0]["parts"]]
    assert parts == [("1a", "0.67", 1.5), ("1b", "0.45", 1.5)]
    assert [part["points"] for part in variant["exercises"][1]["parts"]] == [2, 1]


def test_given_asks_the_same_exercise_again(spec):
    for variant in variants_in(workbook.build(spec, formats="md", variants=2).folder):
        for exercise in variant["exercises"]:
            again = json.loads(workbook.solve(exercise["kind"], **exercise["given"]).render("json"))
            assert (again["given"], again["answers"]) == (exercise["given"], exercise["answers"])


@pytest.mark.parametrize(("method", "variants", "formats"), [("fork", 4, "md,tex,pdf"), ("spawn", 24, "md")])
def test_several_processes_write_the_same_bytes_as_one(spec, tmp_path, method, variants, formats):
    alone = workbook.build(spec, "alone", formats=formats, variants=variants)
    # Once Typst is loaded, workers are spawned on every system.
    code = f"import workbook{', typst' if method == 'spawn' else ''}\n"
    code += f"workbook.build('quiz.toml', 'shared', formats='{formats}', variants={variants}, jobs=2)"
    subprocess.run([sys.executable, "-c", code], check=True)
    assert snapshot(tmp_path / "shared") == snapshot(alone.folder)


def test_every_kind_is_drawn_alike_in_another_process(tmp_path):
    own = [example(find_kind(name)) for name in ("choice", "custom", "open")]
    drawn = [f'[[exercise]]\nkind = "{name}"' for name in kind_names() if name not in ("choice", "custom", "open")]
    (spec := tmp_path / "all.toml").write_text(
        "\n".join(["figures = false", "seed = 0", *own, *drawn]), encoding="utf-8"
    )
    alone = workbook.build(spec, tmp_path / "alone", formats="md", variants=4)
    code = "import workbook, workbook.building.planning as orders\norders._DRAWS_PER_WORKER = 1\n"
    code += "workbook.build('all.toml', 'shared', formats='md', variants=4, jobs=2)"
    subprocess.run([sys.executable, "-c", code], check=True, cwd=tmp_path)
    assert snapshot(tmp_path / "shared") == snapshot(alone.folder)


def test_a_failed_verification_leaves_the_previous_output_whole(spec, monkeypatch):
    folder = workbook.build(spec, formats="md", variants=2).folder
    before, allowed = snapshot(folder), iter(range(2))

    def verify(solution):
        if next(allowed, None) is None:
            raise workbook.VerificationError("a line is false.")

    monkeypatch.setattr("workbook.exercise.kind.verify", verify)
    with pytest.raises(workbook.VerificationError, match=r"quiz\.toml: exercise 2"):
        workbook.build(spec, formats="md", variants=3, seed=9)
    assert snapshot(folder) == before


def test_variants_with_nothing_to_draw_are_pointed_out(spec):
    spec.write_text('exercise = [{ kind = "derivative", f = "x^2" }]')
    [note] = workbook.build(spec, formats="md", variants=2).notes
    assert "all the same" in note


def test_the_bundled_workbooks_have_every_kind():
    specs = (tomllib.loads(path.read_text("utf-8")) for path in BUNDLED_SPEC.parent.glob("*.toml"))
    assert {exercise["kind"] for spec in specs for exercise in spec.get("exercise", [])} == set(kind_names())


def test_a_latex_table_that_runs_over_a_page_repeats_its_header(tmp_path):
    (tmp_path / "long.toml").write_text('exercise = [{ kind = "descent", steps = 60, figures = false }]')
    workbook.build(tmp_path / "long.toml", tmp_path / "out", formats="tex")
    head, rows = (tmp_path / "out" / "sheet.tex").read_text(encoding="utf-8").split(r"\endhead")
    assert "step & gradient" in head
    assert rows.count(r"\hline") == 60


def test_a_rebuild_keeps_a_stale_file_that_it_reads(spec, tmp_path):
    (tmp_path / "d.csv").write_text("area,rooms,price\n1,1,2\n2,1,3\n3,2,7\n4,4,8\n")
    spec.write_text('exercise = [{ kind = "fit", data = "d.csv" }]')
    [handout] = workbook.build(spec, "out", formats="md").folder.glob("data-*.csv")
    spec.write_text(f'exercise = [{{ kind = "fit", data = "{handout.as_posix()}", features = ["area"] }}]')
    for _ in range(2):
        assert workbook.build(spec, "out", formats="md").exercises == 1
        assert handout.is_file()


def test_a_numbered_variant_needs_no_leading_zero(spec):
    built = workbook.build(spec, formats="md", variants=3, student="2")
    assert [variant["id"] for variant in variants_in(built.folder)] == ["02"]


def test_a_paper_that_joins_a_class_says_when_it_passes_over_the_named_formats(spec):
    workbook.build(spec, formats="md", variants=2)
    assert not workbook.build(spec, formats="md", variants=2, student="2").notes
    [note] = workbook.build(spec, formats="tex", variants=2, student="2").notes
    assert "the class has the formats md" in note


def test_a_function_of_another_letter_gets_a_note(spec):
    spec.write_text('exercise = [{ kind = "derivative", f = "t^2" }, { kind = "derivative", f = "t x" }]')
    [note] = workbook.build(spec, formats="md").notes
    assert "exercise 1 (derivative): `f` has no x in it" in note
    assert 'variable = "t"' in note
