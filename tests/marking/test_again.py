import csv
import shutil

import pytest

import workbook

SPEC = """
title = "Quiz"
exercise = [
  { kind = "choice", prompt = "Which loss is robust?", right = "MSE", wrong = ["MAE"], points = 2 },
  { kind = "custom", prompt = "Double <<a>>.", values = { a = 50 }, formulas = ["d = 3a"], points = 1 },
  { kind = "open", prompt = "Why?", answer = "Because.", points = 4 },
]
"""
CORRECTED = SPEC.replace('"MSE", wrong = ["MAE"], points = 2', '"MAE", wrong = ["MSE"], points = 3').replace("3a", "2a")


class Course:
    def __init__(self, folder):
        self.folder = folder
        (folder / "class.csv").write_text("name,id\nAnn,1\nBob,2\n")

    def build(self, spec):
        (self.folder / "quiz.toml").write_text(spec)
        options = {"formats": "md", "seed": 0, "roster": self.folder / "class.csv"}
        workbook.build(self.folder / "quiz.toml", self.folder / "out", **options)

    def grade(self, table):
        (self.folder / "in.csv").write_text(table)
        return workbook.grade(self.folder / "out", self.folder / "in.csv", output=self.folder / "marks")

    def scores(self):
        with (self.folder / "marks" / "gradebook.csv").open(encoding="utf-8-sig") as file:
            return {row["student"]: (row["score"], row["total"]) for row in csv.DictReader(file)}


@pytest.fixture
def course(tmp_path):
    (course := Course(tmp_path)).build(SPEC)
    course.grade("id,1,2,3\n2,MAE,100,text\n")
    (tmp_path / "marks" / "to-mark.csv").write_text("student,part,points\nBob,3,1.5\n")
    return course


@pytest.mark.parametrize(
    ("spec", "score"),
    [(CORRECTED, ("5.5", "8")), (SPEC.replace("points = 4", "points = 9"), ("1.5", "12"))],
    ids=["key", "points"],
)
def test_a_correction_reaches_those_who_were_marked_before(course, spec, score):
    course.build(spec)
    notes = course.grade("id,1,2,3\n1,MAE,100,\n").notes
    assert course.scores()["Bob"] == score and any("Bob 2" in note and "again" in note for note in notes)
    assert (course.folder / "marks" / "canvas.csv").read_text().splitlines()[1].endswith(f",{score[1]}")


def test_it_reaches_the_columns_that_a_table_lacks(course):
    course.build(CORRECTED)
    course.grade("id,1\n2,MAE\n")
    assert course.scores() == {"Bob": ("5.5", "8")}


@pytest.mark.parametrize("is_deleted", [False, True])
def test_responses_are_never_marked_against_other_questions(course, is_deleted):
    if is_deleted:
        shutil.rmtree(course.folder / "out")
    course.build(SPEC.replace("a = 50", "a = 25").replace("Double", "Quadruple").replace("3a", "4a"))
    course.grade("id,1,2,3\n1,MSE,100,\n" if is_deleted else "id,1,2,3\n1,MSE,150,\n")
    assert course.scores()["Bob"] == ("1.5", "7")
