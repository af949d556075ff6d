import csv
import json
from collections import Counter

import pytest

from workbook import build, grade, solve
from workbook.errors import InputError

POOL = """
[[exercise]]
section = "Errors"
pool = "a"
kind = "metrics"

[[exercise]]
pool = "a"
kind = "soft-threshold"

[[exercise]]
section = "Norms"
kind = "norm"
"""


def papers(folder, spec, out="out", **options):
    (folder / "quiz.toml").write_text(spec)
    build(folder / "quiz.toml", folder / out, **{"formats": "md", "seed": 3} | options)
    return [one["exercises"] for one in json.loads((folder / out / "answers.json").read_text("utf-8"))["variants"]]


def points(exercise):
    return [part["points"] for part in exercise["parts"]]


def test_a_pool_is_dealt_evenly_and_is_marked_and_reprinted(tmp_path):
    made = papers(tmp_path, POOL, variants=6, formats="md,moodle,qti")
    assert Counter(paper[0]["kind"] for paper in made) == {"metrics": 3, "soft-threshold": 3}
    assert all([one["section"] for one in paper] == ["Errors", "Norms"] for paper in made)
    [total] = {sum(sum(points(one)) for one in paper) for paper in made}
    assert all(isinstance(worth, int) for paper in made for worth in points(paper[0]))
    marks = grade(tmp_path / "out/answers.json", tmp_path / "out/markers.csv")
    assert [(one.score, one.total) for one in marks.students] == [(total, total)] * 6
    build(tmp_path / "out/answers.json", tmp_path / "again", formats="md")
    for sheet in (tmp_path / "out/sheets").glob("*.md"):
        assert sheet.read_bytes() == (tmp_path / "again/sheets" / sheet.name).read_bytes()


def test_a_students_paper_and_points_do_not_depend_on_the_class(tmp_path):
    def class_of(ids, out):
        with (tmp_path / "class.csv").open("w", newline="") as file:
            csv.writer(file).writerows([["name", "id"], *([f"Student {one}", one] for one in ids)])
        return papers(tmp_path, POOL + '[[exercise]]\nkind = "derivative"', out, roster=tmp_path / "class.csv")

    everyone = class_of(range(10), "all")
    assert {paper[0]["kind"] for paper in everyone} == {"metrics", "soft-threshold"}
    assert class_of([7, 2], "two") == [everyone[7], everyone[2]]


def test_a_pool_with_a_count_and_one_members_points(tmp_path):
    spec = POOL.replace('pool = "a"', 'pool = "a"\ncount = 2')
    spec = spec.replace('"soft-threshold"', '"soft-threshold"\npoints = 9')
    for first, second, last in papers(tmp_path, spec, variants=2):
        assert (first["kind"], last["kind"], last["section"]) == (second["kind"], "norm", "Norms")
        assert first["given"] != second["given"]
        assert sum(points(first)) == sum(points(second)) == 9


@pytest.mark.parametrize(
    ("first", "second", "message"),
    [
        ("points = [1, 1, 1, 1]", "points = 5", "`points` come to 5, but to 4 earlier in the pool"),
        ("count = 2", "", "`count` is 1, but 2"),
        ("", 'section = "Other"', "Move it to the pool's first exercise"),
    ],
)
def test_members_that_disagree_are_refused(tmp_path, first, second, message):
    spec = POOL.replace('"metrics"', f'"metrics"\n{first}').replace('"soft-threshold"', f'"soft-threshold"\n{second}')
    with pytest.raises(InputError, match=message):
        papers(tmp_path, spec)


def test_a_class_shares_the_operation_and_the_points_while_twins_differ(tmp_path):
    spec = '[[exercise]]\nkind = "matrix"\ncount = 2\n'
    spec += '[[exercise]]\nkind = "derivation"\n[[exercise]]\nkind = "derivative"'
    made = papers(tmp_path, spec, variants=8)
    [operations] = {(paper[0]["given"]["find"], paper[1]["given"]["find"]) for paper in made}
    assert set(operations) == {"A*B", "A^-1"}
    assert len({paper[2]["given"]["of"] for paper in made}) == 1
    assert len({str(list(map(points, paper))) for paper in made}) == 1
    assert len({str(paper[0]["given"]) for paper in made}) == 8
    assert not any("rule" in sheet.read_text("utf-8") for sheet in (tmp_path / "out/sheets").glob("*.md"))


def test_default_points_follow_the_work():
    def worth(kind, **keys):
        return solve(kind, **keys).exercise.points

    small, large = (worth("matrix", operation="inverse", size=size) for size in (2, 3))
    assert worth("matrix", operation="sum", size=2) < small < large < worth("normal-equation", features=2)
    assert worth("derivative", f="x^5") < worth("derivative", rule="quotient")


def test_a_part_that_is_worked_in_a_table_shares_the_points_of_the_next():
    curve, area = solve("roc", actual=[1, 0, 1, 0, 0, 1], scores=[9, 8, 6, 4, 3, 1]).exercise.part_points
    assert curve == area > 1
