import re

import pytest

from workbook import build, grade, solve
from workbook.exercise.attempts import Attempt
from workbook.exercise.settings import Settings
from workbook.topics.matrices.kinds.shapes import KIND

SHAPES = {"A": [5, 2], "B": [2, 4], "C": [4, 3], "D": [5, 3]}


@pytest.mark.parametrize(
    ("find", "earlier", "mistake", "expected"),
    [
        (["AB"], [], "inner-sizes-kept", [2, 2]),
        (["A^T"], [], "transpose-ignored", [5, 2]),
        (["A^T D"], [], "transpose-ignored", "undefined"),
        (["A^T B"], [], "transpose-ignored", [5, 4]),
        (["AB"], [], "transpose-ignored", None),
        (["AB", "(AB)C"], [(2, 4)], None, [2, 3]),
        (["AB", "(AB)C"], [None], None, [5, 3]),
        (["AB", "(AB)C"], [(7, 7)], None, None),
        (["AB", "(AB)^T"], [(0, 0)], None, None),
        (["AB", "AB"], [(7, 7)], None, None),
        (["A", "AB"], [(7, 2)], None, [5, 4]),
    ],
)
def test_a_shape_follows_from_earlier_answers_and_a_mistake(find, earlier, mistake, expected):
    keys = KIND.read({"shapes": SHAPES, "find": find})
    assert KIND.rework(keys, Attempt(len(earlier), earlier, Settings(), mistake)) == expected


def test_the_lines_after_a_slip_go_on_from_the_wrong_shape():
    solved = solve("find-the-slip", of="shapes", shapes=SHAPES, find=["(AB)C"], mistake="inner-sizes-kept", step=1)
    assert solved.answers == {"step": 1, "value": [5, 4]}
    assert "finding that (A B)C is undefined: 2 ≠ 4" in " ".join(str(solved).split())


def test_shapes_follow_the_inner_sizes():
    solved = solve("shapes", shapes={"A": [5, 2], "B": [2, 5], "C": [5, 3]}, find=["BA", "(AB)C", "AC", "2A^T + B"])
    assert solved.answers["shapes"] == [[2, 2], [5, 3], "undefined", [2, 5]]


def test_a_shape_is_found_once_and_stated_as_it_is_asked_for():
    key = str(solve("shapes", shapes={"A": [5, 2], "B": [2, 5], "C": [5, 3]}, find=["AB", "(AB)C"]))
    assert key.count("The inner sizes agree") == 2
    assert "(5, 3)" in " ".join(key.split())


def test_sizes_may_be_letters(tmp_path):
    spec, out, responses = tmp_path / "spec.toml", tmp_path / "out", tmp_path / "responses.csv"
    spec.write_text(
        '[[exercise]]\nkind = "shapes"\nshapes = { X = ["n", "d"], w = ["d", 1] }\nfind = ["X w", "X^T", "w X"]'
    )
    build(spec, out, formats=["moodle"])
    responses.write_text('variant,1a,1b,1c\n1,n x 1,"(d, n)",undefined\n1,1 x n,n*d,d x d')
    assert [student.score for student in grade(out, responses).students] == [3, 0]
    quiz = (out / "moodle.xml").read_text(encoding="utf-8")
    assert quiz.count("n = 101, d = 102") == 3
    assert re.findall(r"NUMERICAL:=(\d+)", quiz) == ["101", "1", "102", "101", "0", "0"]
