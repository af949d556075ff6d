"""What an instructor meets between one part of the product and another."""

import json
import os
import sys

import pytest

import workbook
from workbook.errors import InputError
from workbook.topics import kind_names

CHOICE = 'exercise = [{ kind = "choice", prompt = "Which?", right = "This", wrong = ["That"] }]'
NORM = 'exercise = [{ kind = "norm", vector = [3, 4] }]'


def built(folder, text, name="quiz.toml", formats="md", **options):
    (folder / name).write_text(text, encoding="utf-8")
    return workbook.build(folder / name, folder / "out", formats=formats, **options)


@pytest.mark.parametrize("kind", [name for name in kind_names() if name not in ("choice", "custom", "open")])
def test_given_pasted_back_gives_the_same_key(kind):
    for seed in range(2):
        drawn = workbook.solve(kind, seed=seed, figures=False)
        assert str(workbook.solve(kind, figures=False, **json.loads(json.dumps(drawn.given)))) == str(drawn)


@pytest.mark.parametrize(
    ("typed", "printed"), [("3*x^2 + 2*x", "3x² + 2x"), ("3·x^2", "3 · x²"), ("2*3*x", "2 × 3x"), ("x*2", "x · 2")]
)
def test_a_star_is_printed_as_a_teacher_writes_the_product(typed, printed):
    assert str(workbook.solve("derivative", f=typed)).startswith(f"Differentiate f(x) = {printed}.")


def test_a_negative_multiple_of_a_matrix_is_one_step():
    key = str(workbook.solve("matrix", matrices={"A": [[1, 2]]}, find="-3*A"))
    assert key.count("Multiply every entry") == 1
    assert "of A by −3" in key


def test_a_choice_may_repeat_its_order_without_a_note(tmp_path):
    assert built(tmp_path, CHOICE, variants=5).notes == ()
    (roster := tmp_path / "class.csv").write_text("student\nAda\nBo\nCy\n")
    (named := tmp_path / "named").mkdir()
    assert built(named, CHOICE, roster=roster).notes == ()


@pytest.mark.parametrize(
    ("spec", "has_room"),
    [
        (CHOICE, False),
        ('exercise = [{ kind = "find-the-slip", of = "derivative" }]', False),
        (CHOICE.replace("{", "{ space = 2,"), True),
        (NORM, True),
    ],
)
def test_room_is_left_only_where_there_is_working_to_do(tmp_path, spec, has_room):
    sheet = (built(tmp_path, spec).folder / "sheet.md").read_text(encoding="utf-8")
    assert ("<br><br>" in sheet) == has_room


def test_a_build_of_quiz_files_alone_counts_its_equalities(tmp_path):
    assert "Verified" in str(built(tmp_path, NORM, formats="moodle"))


def test_an_argument_that_the_locale_could_not_read_is_taken_as_utf8(tmp_path):
    folder = built(tmp_path, NORM, course="数学".encode().decode("ascii", "surrogateescape")).folder
    assert "数学" in (folder / "sheet.md").read_text(encoding="utf-8")
    with pytest.raises(InputError, match=r"`course`.*UTF-8"):
        built(tmp_path, NORM, course="数学".encode("gbk").decode("ascii", "surrogateescape"))


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux allows any bytes in a file's name")
def test_a_spec_may_have_a_name_that_is_not_utf8(tmp_path):
    folder = built(tmp_path, NORM, name=os.fsdecode(b"quiz\xca.toml")).folder
    assert json.loads((folder / "answers.json").read_bytes())["title"] == "quiz\ufffd"


def test_a_roster_pasted_from_a_terminal_or_a_chat_has_only_its_students(tmp_path):
    names = [f"Student number {number}" for number in range(15)]
    (roster := tmp_path / "class.csv").write_text("\n".join(["student", "---", "\x1b[32mAda\x1b[0m", *names, "```"]))
    answers = json.loads((built(tmp_path, NORM, roster=roster).folder / "answers.json").read_bytes())
    assert [variant["student"] for variant in answers["variants"]] == ["Ada", *names]


@pytest.mark.parametrize("jobs", [1, 2])
def test_students_who_share_papers_are_marked_in_the_order_of_their_rows(tmp_path, jobs):
    folder = built(tmp_path, NORM, variants=3).folder
    rows = [f"0{1 + row % 3},S{row},{7 + row % 2},5" for row in range(100)]
    (responses := tmp_path / "responses.csv").write_text("\n".join(["variant,student,1a,1b", *rows]))
    marked = [(student.student, student.score) for student in workbook.grade(folder, responses, jobs=jobs).students]
    assert marked == [(f"S{row}", 2 - row % 2) for row in range(100)]
