import pytest

import workbook
from workbook.building.students.recipients import Recipient
from workbook.errors import InputError
from workbook.marking.responses import read_responses

CLASS = [
    Recipient("bbbbbbbb", "Ann Ash", "001", "ann@example.org"),
    Recipient("cccccccc", "Núñez, Bob", "002", "bob@example.org"),
    Recipient("dddddddd", "Cy Lee", "003"),
]


def read(tmp_path, text, labels=("1a",), recipients=CLASS):
    (tmp_path / "in.csv").write_text(text, encoding="utf-8")
    return read_responses(tmp_path / "in.csv", recipients, labels)


@pytest.mark.parametrize(
    ("header", "row"),
    [
        ("ID,Start time,Email,Name,student", "1,1/4/27 9:00,anonymous,,Bob Nunez"),
        ("Id,Startzeit,Fertigstellungszeit,E-Mail,Name", "1,4.1.27 9:00:00,4.1.27 9:10:00,bob@example.org,"),
        ("ID,Completion time,Name,Name2", "3,9:00,anonymous,bob núñez"),
        ("ID,Student ID Number", "1,2"),
        ("Timestamp,Email Address", "2027/01/04,Bob@Example.org"),
        ("Timestamp,Username,What is your student ID? (required)", "2027/01/04,bob@home.example,002"),
        ("name,id,sis_id", "Bob Núñez,3,002"),
        ("Surname,First name", "Núñez,Bob"),
        ("Username", "bob"),
        ("student", "bob@example.org"),
        ("id,name", "002,Bob"),
        ("1. 请输入你的学号", "002"),
    ],
)
def test_a_row_finds_its_own_paper(tmp_path, header, row):
    rows, notes = read(tmp_path, f"{header},1a\n{row},5\n")
    assert [(row.paper, row.student_id, row.cells) for row in rows] == [(1, "002", {"1a": "5"})]
    assert all("has no row" in note for note in notes)


@pytest.mark.parametrize(
    ("header", "row", "why"),
    [
        ("id,student", "001,Cy Lee", "student `Cy Lee` fits Cy Lee (003); id `001` fits Ann Ash (001)"),
        ("email,variant", "ann@example.org,dddddddd", "variant `dddddddd` fits Cy Lee"),
        ("Name,student", "Ann Ash,Cy Lee", "Name `Ann Ash` fits Ann Ash"),
        ("id,student,variant", "001,Ann Ash,dddddddd", "variant `dddddddd` fits Cy Lee"),
        ("id,student", "1,Di Orr", "student `Di Orr` fits nobody"),
        ("id,student", "104,Ann Ash", "id `104` fits nobody"),
    ],
)
def test_a_row_whose_columns_disagree_is_not_marked(tmp_path, header, row, why):
    rows, notes = read(tmp_path, f"{header},1a\n{row},5\n")
    assert not rows
    assert "row 2 is not marked" in notes[0] and why in notes[0]


def test_an_id_that_is_nobodys_is_outweighed_by_two_columns_or_by_its_whole_column(tmp_path):
    rows, notes = read(tmp_path, "id,name,email,1a\n010,Ann Ash,ann@example.org,5\n")
    assert [row.paper for row in rows] == [0] and "id `010` is nobody's" in notes[0]
    rows, _ = read(tmp_path, "id,name,1a\n4411,Cy Lee,5\n4412,Ann Ash,5\n")
    assert [row.paper for row in rows] == [2, 0]


def test_a_forms_counter_alone_identifies_nobody(tmp_path):
    with pytest.raises(InputError, match="only counts its responses"):
        read(tmp_path, "ID,Start time,Email,Name,1a\n1,9:00,anonymous,,5\n")


@pytest.mark.parametrize(
    "header",
    [
        "1(a) precision,2 recall,x,y",
        "Q1a: your answer,Q2: your answer,x,y",
        "Question 1 (a) What is the weight?,2. A line through the points,x,y",
        "1 a) precision,Exercise 2,1a [Score],2 [Feedback]",
        "1a precision,2 points,Points - 1a precision,1a comment",
        "Question 1a Response,Question 2 Response,Question 1a Score,Question 2 Weight",
        "Answer 1a,Response 2,Question 1a,Question 2",
        "1a,2,1a working,2 + 2",
        "第1题(a),第2题 答案,2nd try,2.1",
    ],
)
def test_long_headings_give_their_part(tmp_path, header):
    [row], _ = read(tmp_path, f"id,{header}\n001,5,6,7,8\n", ["1a", "2"])
    assert row.cells == {"1a": "5", "2": "6"}


def test_a_canvas_quiz_reports_points_are_not_answers(tmp_path):
    text = "name,id,sis_id,section_id,submitted,7001: Q1,2,7002: Q2,1.0\nAnn Ash,3,001,9,today,5,2,6,1\n"
    [row], _ = read(tmp_path, text, ["1", "2"])
    assert (row.paper, row.cells) == (0, {"1": "5", "2": "6"})


@pytest.mark.parametrize("title", ["", "Quiz,1\n", "Name:,Class 3\n"])
@pytest.mark.parametrize("header", ["student,Q1,Q2,Q3", "who,Q1,Q2,Q3", "student,1,2,3", "student,1 sum,2 norm,3 size"])
def test_a_row_of_answers_is_not_the_header(tmp_path, title, header):
    rows, _ = read(tmp_path, f"{title}{header}\nAnn,2,3,1\nBob,1,2,3\n", ["1", "2", "3"], [Recipient("01")])
    assert [list(row.cells.values()) for row in rows] == [["2", "3", "1"], ["1", "2", "3"]]


def test_answers_do_not_stand_in_for_unknown_headings(tmp_path):
    with pytest.raises(InputError, match="no column is headed"):
        read(tmp_path, "student,A,B\nAnn,1,2\nBob,1,2\n", ["1", "2"], [Recipient("01")])


def test_emails_are_kept_by_a_build_and_its_reprint(tmp_path):
    (tmp_path / "quiz.toml").write_text('formats = ["md"]\nexercise = [{ kind = "norm", vector = [3, 4], p = [2] }]')
    (tmp_path / "class.csv").write_text("name,email\nAnn,ann@example.org\nBob,bob@example.org\n")
    (tmp_path / "in.csv").write_text("Email Address,Q1\nbob@example.org,5\n")
    workbook.build(tmp_path / "quiz.toml", tmp_path / "out", roster=tmp_path / "class.csv")
    workbook.build(tmp_path / "out/answers.json", tmp_path / "again")
    [student] = workbook.grade(tmp_path / "again", tmp_path / "in.csv").students
    assert (student.student, student.score) == ("Bob", 1)
