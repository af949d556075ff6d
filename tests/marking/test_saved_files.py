"""What `grade` makes of the files that students hand in."""

import csv
import json
import re
from zipfile import ZIP_DEFLATED, ZipFile

import pytest

import workbook
from workbook.errors import InputError
from workbook.files.archive import zipped

SPEC = """
title = "Quiz 1"
[[exercise]]
kind = "norm"
vector = [3, 4]
p = [2]
points = 2
[[exercise]]
kind = "matrix"
matrices = { A = [[1, 2], [3, 4]] }
find = "A/2"
points = 4
[[exercise]]
kind = "open"
prompt = "Why?"
answer = "Because."
rubric = ["Says why."]
"""
ROSTER = "student,id,email\nAna Núñez,007,ana@example.edu\nBo Chen,8,bo@example.edu\n李伟,9,\n"
HALF = [["0.5", "1"], ["3/2", "2"]]


class Class:
    def __init__(self, folder, roster=ROSTER):
        self.folder, self.out, self.marks = folder, folder / "out", folder / "marks"
        (folder / "class.csv").write_text(roster, encoding="utf-8")
        self.options = {"roster": folder / "class.csv"} if roster else {}
        self.build(SPEC)

    def build(self, spec):
        (self.folder / "quiz.toml").write_text(spec, encoding="utf-8")
        workbook.build(self.folder / "quiz.toml", self.out, formats="form", **self.options)
        papers = json.loads((self.out / "answers.json").read_text(encoding="utf-8"))["variants"]
        pages = [(self.out / paper["files"]["sheet"]["form"]).read_text(encoding="utf-8") for paper in papers]
        self.pages, self.codes = pages, [paper["id"] for paper in papers]

    def saved(self, paper, first="5", second=HALF, third="", at="10:00", **claims):
        seal = re.search(r'data-seal="(\w+)"', self.pages[paper])[1]
        content = {"workbook-answers": 1, "paper": self.codes[paper], "seal": seal, "saved": f"2027-01-05T{at}:00.000Z"}
        return json.dumps(content | {"answers": {"1": first, "2": second, "3": third}} | claims)

    def grade(self, files, **options):
        with ZipFile(path := self.folder / "submissions.zip", "w", ZIP_DEFLATED) as archive:
            for name, content in files.items():
                archive.writestr(name, content)
        graded = workbook.grade(self.out, path, **options)
        self.notes = "\n".join(graded.notes)
        return graded

    def scores(self, files, **options):
        return {one.student: one.score for one in self.grade(files, **options).students}

    def table(self, name):
        return list(csv.reader((self.marks / name).read_text(encoding="utf-8-sig").splitlines(keepends=True)))


@pytest.fixture
def course(tmp_path):
    return Class(tmp_path)


@pytest.mark.parametrize(
    "names",
    [
        ("núñezana_41_9001_x.json", "chenbo_LATE_42_9002_x-1.json", "李伟_43_9003_我的答案"),
        [f"{name}_{n}_assignsubmission_file/x.json" for n, name in enumerate(["Ana Nunez", "Bo Chen", "李 伟"])],
        [f"{name}_{n}_assignsubmission_file_x.txt" for n, name in enumerate(["Ana Núñez", "Chen Bo", "伟 李"])],
        ("a.pdf", "sub/b", "answers_2027_01_05.json"),
    ],
)
def test_a_download_is_marked_whatever_its_files_are_called(course, names):
    files = dict(zip(names, (course.saved(0), course.saved(1, "6"), course.saved(2, second="")), strict=True))
    assert course.scores(files | {"__MACOSX/._a": "x", "sub/": ""}) == {"Ana Núñez": 6, "Bo Chen": 4, "李伟": 2}
    assert course.notes == ""


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_that_an_editor_saved_again_is_read(course, encoding):
    assert course.scores({"a": course.saved(0).replace(", ", ",\r\n").encode(encoding)}) == {"Ana Núñez": 6}


@pytest.mark.parametrize(
    ("boxes", "verdict", "points"),
    [
        ([["0,5", " 1"], ["1,5", "2"]], "right", 4),
        ([["[[0.5, 1], [1.5, 2]]", ""], ["", ""]], "right", 4),
        ([["0.5", "1"], ["1.5", "7"]], "partial", 3),
        ([["0.5", "1"], ["1.5", ""]], "unreadable", 0),
        ([["0.5", "1"], ["1 1/2", "2"]], "unreadable", 0),
        ([["", " "], ["", ""]], "blank", 0),
    ],
)
def test_a_grid_is_one_answer(course, boxes, verdict, points):
    part = course.grade({"a": course.saved(0, second=boxes)}).students[0].parts[1]
    assert (part.verdict, part.points) == (verdict, points)


def test_bad_files_are_named_and_the_rest_are_marked(course, tmp_path):
    (tmp_path / "other").mkdir()
    bad = {
        "cut": (course.saved(1)[:80], "damaged"),
        "typed": (course.saved(1, first=5), "damaged"),
        "deep": ("[" * 100_000, "not a file of saved answers"),
        "empty": ("", "empty"),
        "photo": (b"\xff\xd8\xff\xe0\x00\x10JFIF", "not a file of saved answers"),
        "zipped": (zipped({"a": course.saved(1).encode()}), "a zip"),
        "page": (course.pages[1], "the page itself"),
        "huge": (course.saved(1, third="a" * 1_000_000), "more than 1,000,000 bytes"),
        "last-week": (Class(tmp_path / "other").saved(1), "another build"),
        "recoded": (course.saved(0).replace(*course.codes[:2]), "code was changed"),
    }
    assert course.scores({"ok": course.saved(0)} | {name: file for name, (file, _) in bad.items()}) == {"Ana Núñez": 6}
    for name, (_, cause) in bad.items():
        assert re.search(f"`{name}` is not marked: .*{cause}", course.notes)
    assert re.findall(r": (.*) is missing", course.notes) == ["Bo Chen (8)", "李伟 (9)"]
    with pytest.raises(InputError, match=r"(?s)no file here can be marked.*`cut` is not marked"):
        course.grade({"cut": bad["cut"][0]})
    assert course.scores({"a": bad["last-week"][0]}, edition=1) == {"Bo Chen": 6}


def test_the_last_saved_of_a_students_files_counts(course):
    assert course.scores({"a": course.saved(0, at="11:00"), "b": course.saved(0, "6")}) == {"Ana Núñez": 6}
    assert "Ana Núñez has 2 files, a second submission: `a`, `b`. The last saved, `a`, is marked." in course.notes


def test_a_classmates_file_earns_nothing_and_cannot_replace_theirs(course):
    files = {"nunezana_1_901_a": course.saved(0), "chenbo_2_902_a": course.saved(0, "6", at="11:00")}
    assert course.scores(files | {"rob_3_903_a": course.saved(0, "7", at="12:00")}) == {"Ana Núñez": 6}
    assert "chenbo handed in the answers of Ana Núñez" in course.notes
    assert "Bo Chen (8) is missing" in course.notes


@pytest.mark.parametrize(
    "name", ["chenbo_2_902_Ana Nunez_1_assignsubmission_", "Bo Chen_2_assignsubmission_file/nunezana_1_901_a"]
)
def test_a_files_own_name_cannot_pass_for_the_accounts(course, name):
    assert course.scores({name: course.saved(0), "a": course.saved(2)}) == {"李伟": 6}


@pytest.mark.parametrize("name", ["Participant_{}_assignsubmission_file/a", "LATE_anon_qX{}zK_901_a"])
def test_under_anonymous_marking_a_disputed_paper_is_left_to_a_person(course, name):
    answers = (course.saved(0), course.saved(0, "6", at="11:00"), course.saved(1))
    files = {name.format(n): file for n, file in enumerate(answers)}
    assert course.scores(files) == {"Bo Chen": 6}
    assert re.search("Ana Núñez is not marked: .* from different accounts", course.notes)


def test_a_file_is_marked_against_the_edition_that_it_was_saved_from(course):
    old = course.saved(0)
    course.build(SPEC.replace("[3, 4]\n", "[5, 12]\n"))
    assert course.scores({"a": old, "b": course.saved(1, "13"), "c": course.saved(2, "5")}) == {
        "Ana Núñez": 6,
        "Bo Chen": 6,
        "李伟": 4,
    }


def test_new_points_and_wording_reach_files_that_were_saved_before(course):
    old = course.saved(0)
    course.build(SPEC.replace("points = 4", "points = 8").replace("Why?", "Why is it so?").replace("Quiz 1", "Test"))
    assert course.scores({"a": old}) == {"Ana Núñez": 10}


def test_without_a_roster_students_say_who_they_are(tmp_path):
    course = Class(tmp_path, roster="")
    files = {
        "a": course.saved(0, student="Ana", id="1"),
        "b": course.saved(0, student="Bo", id="2"),
        "c": course.saved(0, "6", student="Cy", id="1"),
        "chendee_4_904_x": course.saved(0, "7"),
    }
    assert course.scores(files, output=course.marks) == {"Ana": 6, "Bo": 6, "Cy": 4, "chendee": 4}
    for note in ("`a`, `b` are copies of one file", "`a`, `c` have different names, and one id", "has no name in it"):
        assert note in course.notes
    assert [row[0] for row in course.table("moodle.csv")[1:]] == ["Bo", "chendee"]


@pytest.mark.parametrize("name", ["=cmd|x", "''12.0", "\x1b[2J\ud800../<b>", "x" * 5_000])
def test_a_students_text_stays_text_and_stops_no_later_run(tmp_path, name):
    course = Class(tmp_path, roster="")
    files = {"a\x1b[2J": course.saved(0, third="<script>\x00\udc00", student=name, id=name), "b\x1b[2J": "?"}
    course.grade(files, output=course.marks)
    header, row = course.table("to-mark.csv")
    row[header.index("points")] = "1"
    with (course.marks / "to-mark.csv").open("w", encoding="utf-8-sig", newline="") as file:
        csv.writer(file).writerows([header, row])
    graded = course.grade(files, output=course.marks)
    assert graded.students[0].score == 7
    assert "\x1b" not in str(graded) + course.notes
    [page] = (course.marks / "feedback").iterdir()
    assert "&lt;script&gt;" in page.read_text(encoding="utf-8")
    for table in ("gradebook.csv", "canvas.csv", "moodle.csv", "to-mark.csv"):
        assert not any(cell.startswith("=") for row in course.table(table) for cell in row)


def test_canvas_and_moodle_get_the_settled_scores_with_ids_as_they_are(course):
    files = {"a": course.saved(0), "b": course.saved(1, third="Because"), "c": course.saved(2, "6")}
    course.grade(files, output=course.marks)
    assert course.table("canvas.csv") == [
        ["Student", "ID", "SIS User ID", "SIS Login ID", "Section", "Quiz 1"],
        ["Points Possible", "", "", "", "", "7"],
        ["Ana Núñez", "", "007", "ana@example.edu", "", "6"],
        ["李伟", "", "9", "", "", "4"],
    ]
    assert course.table("moodle.csv")[1:] == [["Ana Núñez", "007", "ana@example.edu", "6"], ["李伟", "9", "", "4"]]
    assert "leave out 1 student" in course.notes


def test_columns_that_a_marker_adds_stay_with_their_rows(course):
    files = {name: course.saved(paper, third="Because") for paper, name in enumerate("abc")}
    course.grade(files, output=course.marks)
    header, ana, bo, li = course.table("to-mark.csv")
    bo[header.index("points")] = "1"
    added = ["Bo Chen", "1", *[""] * (len(header) - 2)]
    rows = [["TA", *header, "seen"], ["", *li, ""], ["Kim", *bo, "1/2"], ["Lee", *ana, ""], ["ask", *added, ""]]
    with (course.marks / "to-mark.csv").open("w", encoding="utf-8-sig", newline="") as file:
        csv.writer(file).writerows([*rows, ["total", *[""] * len(header), "3"]])
    for _ in range(2):
        course.grade(files, output=course.marks)
        assert [(row[0], row[1], row[3], *row[-2:]) for row in course.table("to-mark.csv")] == [
            ("student", "part", "points", "TA", "seen"),
            ("Bo Chen", "1", "", "ask", ""),
            ("Ana Núñez", "3", "", "Lee", ""),
            ("Bo Chen", "3", "1", "Kim", "'1/2"),
            ("李伟", "3", "", "", ""),
            ("", "", "", "total", "3"),
        ]
