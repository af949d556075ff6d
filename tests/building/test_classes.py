import csv
import json
import re
from pathlib import Path

import pypdfium2
import pytest

import workbook
from workbook.exercise.kind import Kind

SAMPLE = Path(__file__).with_name("format-1.json").read_text()
SPEC = """
title = "Quiz"
seed = 0
figures = false
paper = "letter"
course = "MATH 101"
instructions = "Show *all* of $x$."
exercise = [
  { kind = "derivative", rule = "product", section = "Rules", intro = "Go on.", points = "1/3", space = 2.5 },
  { kind = "descent", f = "x^2", start = 1, rate = "1/6", steps = 1, title = "Down" },
]
"""


@pytest.fixture(autouse=True)
def _in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("quiz.toml").write_text(SPEC)


def build(rows, output="out", formats="md", **options):
    Path("class.csv").write_text("\n".join(["name,id", *rows]), encoding="utf-8")
    return workbook.build("quiz.toml", output, roster="class.csv", formats=formats, **options)


def snapshot(folder, pattern="[!.]*"):
    files = (path for top in Path(folder).glob(pattern) for path in (top, *top.rglob("*")) if path.is_file())
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in files}


def variants(folder="out"):
    return json.loads(Path(folder, "answers.json").read_bytes())["variants"]


def test_sorting_or_a_late_enrolment_changes_no_paper():
    build(["Ada,1", "Bo,", "Bo,"], "before")
    build(["Late,9", "Bo,", "Bo,", "Ada,1"], "after")
    assert snapshot("before", "keys").items() < snapshot("after", "keys").items()
    assert len({json.dumps(variant["exercises"]) for variant in variants("after")}) == 4


def test_no_name_steers_a_path_or_a_spreadsheet():
    names = ["../x", "CON", "con", "=1+1", "O'Brien & <b>", "李喆"]
    build([f"{name}," for name in names])
    files = list(snapshot("out", "sheets"))
    assert len(files) == 6 and all(re.fullmatch(r"sheets/([a-z0-9]+-)*[a-z0-9]{8}\.md", name) for name in files)
    assert [variant["student"] for variant in variants()] == names
    rows = list(csv.DictReader(Path("out/markers.csv").read_text(encoding="utf-8-sig").splitlines()))
    assert (rows[3]["student"], rows[5]["student"], rows[0]["2"]) == ("'=1+1", "李喆", "0.6667")


def test_a_file_name_keeps_every_latin_letter():
    build(["Søren Łęcki-Weiß Æ,7"])
    assert [name[:-12] for name in snapshot("out", "keys")] == ["keys/7-soren-lecki-weiss-ae"]


def test_shared_numbers_are_reported():
    Path("quiz.toml").write_text(
        'seed = 0\nexercise = [{ kind = "derivation", loss = "sum", samples = 9, features = 2 }]'
    )
    assert "share their numbers with another in exercise 1" in build([f"S{n}," for n in range(5)]).notes[0]


def test_one_student_joins_the_class_as_a_whole_build_would_have_it():
    build(["Ada,1", "Bo,2"], formats="pdf")
    assert build(["Ada,1", "Bo,2", "李喆,3"], student="李喆").variants == 1
    build(["Ada,1", "Bo,2", "李喆,3"], "whole", formats="pdf")
    assert snapshot("out") == snapshot("whole")
    pages = [page.get_textpage().get_text_range() for page in pypdfium2.PdfDocument("out/sheets.pdf")]
    assert [bool(page.strip()) for page in pages] == [True, False] * 3
    assert "0.6667" in pypdfium2.PdfDocument("out/markers.pdf")[0].get_textpage().get_text_range()


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"student": "Bo"}, "2 students are called `Bo`. Give --student one of 1, 2"),
        ({"student": "Cy"}, "no student `Cy`"),
        ({"student": "1", "seed": 5}, "another `seed`, 0"),
        ({"student": "1", "course": "MATH 2"}, 'another `course`, "MATH 101"'),
        ({"student": "1", "date": "4 March"}, "no `date`"),
        ({"variants": 3}, "Leave out --variants"),
    ],
)
def test_a_request_that_does_not_fit_the_class_is_refused(options, message):
    build(["Bo,1", "Bo,2"])
    with pytest.raises(workbook.InputError, match=message):
        build(["Bo,1", "Bo,2"], **options)


def test_a_moved_folder_is_reprinted_with_no_draw_and_no_other_file(monkeypatch):
    Path("course/own/md").mkdir(parents=True)
    Path("course/points.csv").write_text("x,y\n1,2\n2,3\n3,7\n")
    ours = Path(__file__).parents[2] / "templates/md/page.jinja"
    Path("course/own/md/page.jinja").write_text("House style\n\n" + ours.read_text())
    spec = 'templates = "own"\nlang = "zh"' + SPEC.replace("},\n]", '},\n{ kind = "fit", data = "points.csv" }]')
    Path("course/quiz.toml").write_text(spec)
    Path("class.csv").write_text("name,id\nAda,007\nBo,8\n")
    before = snapshot(workbook.build("course/quiz.toml", "out", roster="class.csv", formats="md").folder)
    Path("course").rename("gone")
    Path("out").rename("moved")
    monkeypatch.delattr(Kind, "complete")
    for folder in ("again", "moved"):
        assert workbook.build("moved/answers.json", folder).notes == ()
        assert snapshot(folder) == before


def test_a_format_1_file_is_reprinted_and_a_changed_answer_is_reported():
    Path("answers.json").write_text(SAMPLE)
    assert workbook.build("answers.json", "out").notes == ()
    assert "0.7025" in Path("out/key.md").read_text(encoding="utf-8")
    assert variants()[0]["exercises"][0]["points"] == "1"
    Path("answers.json").write_text(SAMPLE.replace("88/225", "89/225"))
    assert "variant 01, exercise 1 (path, 1b)" in workbook.build("answers.json", "out").notes[0]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (SAMPLE[:200], "damaged or cut short"),
        ("[]", "`format` is missing"),
        (SAMPLE.replace('"format": 1', '"format": 2'), "newer workbook"),
        (SAMPLE.replace('"01"', '"../x"'), "`id` is missing or damaged"),
        (SAMPLE.replace('"y": [2, 4, 6], ', ""), "`given` lacks `y`"),
        (SAMPLE.replace('"seed": 0', '"setup": {"templates": "../x"}'), "`templates` is missing or damaged"),
    ],
)
def test_a_damaged_file_is_explained(text, message):
    Path("answers.json").write_text(text)
    with pytest.raises(workbook.InputError, match=f"answers.json: .*{message}"):
        workbook.build("answers.json", "out")
