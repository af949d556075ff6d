import csv
import json
from fractions import Fraction

import pytest

import workbook
from workbook.errors import InputError

SPEC = """
figures = false
exercise = [
  { kind = "matrix", matrices = { A = [[1, 2], [3, 4]], B = [[2, 0], [1, 2]] }, find = "AB", points = 4 },
  { kind = "matrix", matrices = { A = [[2, 0], [5, 3]] }, find = "A^T", points = 4 },
  { kind = "descent", f = "x^2 + y^2", start = [10, 30], rate = 0.1, steps = 2, points = 4 },
  { kind = "shapes", shapes = { A = [5, 2], B = [2, 3] }, find = ["AB"] },
]
"""
HEADER = ["id", "1", "2", "3a", "3b", "4"]
ANN, LI = ["007", "no idea", "", "(8, 24)", "(1, 5)", "5x3"], ["8", "=no; idea\n" * 9, "", "", "", "3x5"]


def saved(path, rows, encoding="utf-8", **dialect):
    with path.open("w", newline="", encoding=encoding, errors="replace") as file:
        csv.writer(file, **dialect).writerows(rows)
    return path


def rows_of(path):
    with path.open(newline="", encoding="utf-8-sig") as file:
        return list(csv.DictReader(file))


@pytest.fixture(scope="module")
def papers(tmp_path_factory):
    folder = tmp_path_factory.mktemp("papers")
    (folder / "quiz.toml").write_text(SPEC, encoding="utf-8")
    roster = saved(folder / "class.csv", [["id", "name"], ["007", "Ann"], ["8", "李明"]])
    return workbook.build(folder / "quiz.toml", folder / "out", formats="md", seed=0, roster=roster).folder


@pytest.fixture
def run(papers, tmp_path):
    def graded(*rows, **options):
        typed = saved(tmp_path / "in.csv", [HEADER, *(rows or (ANN, LI))])
        return workbook.grade(papers, typed, output=tmp_path / "marks", **options)

    return graded


@pytest.fixture
def table(run, tmp_path):
    run()
    return tmp_path / "marks" / "to-mark.csv"


def fill(table, cells, **options):
    rows = [row | cells for row in rows_of(table)]
    names = sorted(rows[0])
    saved(table, [["Marks"], [], names, *([row[name] for name in names] for row in rows)], **options)


@pytest.mark.parametrize(
    ("label", "cell", "points"),
    [
        # AB is [[4, 4], [10, 8]].
        ("1", "[[4, 4], [10, 9]]", 3),
        ("1", "[[4, 5], [11, 9]]", 1),
        ("1", "[[4, 4], [4, 4]]", 0),
        ("1", "[[4, 4, 0], [10, 8, 0]]", 0),
        ("1", "[[4, 4]]", 0),
        ("2", "[[2, 0], [5, 3]]", 0),
        ("2", "[[0, 0], [0, 0]]", 0),
        ("2", "[[7, 8], [0, 9]]", 0),
        ("2", "[[2, 5], [0, 9]]", 3),
        ("2", "[[1, 1], [0, 1]]", 0),
        ("3a", "(8, 8)", 1),
        ("4", "5x2", 0),
    ],
)
def test_right_entries_earn_their_share_and_guesses_none(papers, tmp_path, label, cell, points):
    [student] = workbook.grade(papers, saved(tmp_path / "in.csv", [["id", label], ["8", cell]])).students
    [part] = (part for part in student.parts if part.label == label)
    assert (part.verdict, part.points) == ("partial" if points else "wrong", points)


@pytest.mark.parametrize(
    ("cell", "carried", "strict"), [("(7.2, 19.2)", 2, 0), ("(7.2, 5)", 1, 0), ("(5, 19.2)", 1, 1)]
)
def test_entries_carry_an_error(papers, tmp_path, cell, carried, strict):
    # Each step multiplies by 0.8, so the first is (8, 24).
    typed = saved(tmp_path / "in.csv", [["id", "3a", "3b"], ["8", "(9, 24)", cell]])
    scores = [workbook.grade(papers, typed, carry=carry).students[0].score for carry in (True, False)]
    assert scores == [1 + carried, 1 + strict]


def test_papers_of_the_first_release_stay_all_or_nothing(papers, tmp_path):
    document = json.loads((papers / "answers.json").read_bytes())
    del document["variants"][1]["exercises"][0]["parts"][0]["type"]
    (tmp_path / "answers.json").write_text(json.dumps(document))
    graded = workbook.grade(tmp_path, saved(tmp_path / "in.csv", [["id", "1"], ["8", "[[4, 4], [10, 9]]"]]))
    assert graded.students[0].parts[0].verdict == "wrong"


@pytest.mark.parametrize("options", [{}, {"delimiter": ";", "encoding": "cp1252"}, {"encoding": "utf-16"}])
def test_hand_marks_are_taken_in_and_kept(run, table, options):
    assert [(row["student"], row["part"], row["out of"]) for row in rows_of(table)] == [
        ("Ann", "1", "4"),
        ("李明", "1", "4"),
    ]
    assert rows_of(table)[1]["response"].startswith("'=no") and "2 responses still wait" in str(run())
    fill(table, {"points": "1,5", "comment": "-1 <b>for the sign"}, **options)
    assert [one.score for one in run().students] == [Fraction(9, 2), Fraction(3, 2)]
    run(ANN)
    table.unlink()
    assert not run(ANN).waiting
    assert [(row["points"], row["comment"]) for row in rows_of(table)] == [("1.5", "'-1 <b>for the sign")] * 2
    gradebook = rows_of(table.with_name("gradebook.csv"))
    assert [(row["score"], row["comments"]) for row in gradebook] == [
        (score, "1: -1 <b>for the sign") for score in ("1.5", "4.5")
    ]
    pages = [path.read_text(encoding="utf-8") for path in table.parent.glob("feedback/*")]
    assert len(pages) == 2 and all("-1 &lt;b&gt;for the sign" in page for page in pages)


def test_an_added_row_overrides_the_machine_until_it_is_cleared(run, table):
    saved(table, [["Student", "Part", "Points"], ["7", "Q3(a)", "0.5"]])
    part = run().students[0].parts[2]
    assert (part.verdict, part.points, part.by_hand) == ("partial", 0.5, True)
    fill(table, {"points": ""})
    assert run().students[0].parts[2].points == 0.5
    fill(table, {"points": "clear"})
    assert run().students[0].parts[2].points == 2


def test_a_changed_response_keeps_its_mark_and_is_pointed_out(run, table):
    fill(table, {"points": "1"})
    changed = ["007", "[[4, 4], [10, 8]]", *ANN[2:]]
    for _ in range(2):
        graded = run(changed, LI)
        assert graded.students[0].parts[0].points == 1 and "Ann 007 1. The mark still counts" in graded.notes[-1]
    assert rows_of(table)[0]["marked for"] == "no idea"
    fill(table, {"marked for": ""})
    assert not run(changed, LI).notes


def test_repeated_rows_keep_their_own_marks_when_they_move(run, tmp_path):
    again = ["007", "not sure", *ANN[2:]]
    run(ANN, again)
    saved(tmp_path / "marks/to-mark.csv", [["student", "part", "points", "row"], ["Ann", "1", "1", "2"]])
    assert [one.parts[0].points for one in run(again, ANN).students] == [0, 1]
    run(ANN, again)
    for _ in range(2):
        run(again)
    assert [row["score"] for row in rows_of(tmp_path / "marks/gradebook.csv")] == ["4", "3"]
    fill(tmp_path / "marks/to-mark.csv", {"points": "clear"})
    run(again)
    assert [row["score"] for row in rows_of(tmp_path / "marks/gradebook.csv")] == ["3"]


@pytest.mark.parametrize(
    ("row", "words"),
    [
        (["Ann", "1", "5"], "out of 4"),
        (["Ann", "1", "-1"], "not a number of points"),
        (["Ann", "1", "1/2"], "not a number of points"),
        (["Ann", "9z", "1"], "no part `9z`"),
        (["Cy", "1", "1"], "no student"),
        (["", "1", "1"], "`student` is empty"),
        (["李明", "1", "3"], "row 2 gives this part other points"),
    ],
)
def test_a_bad_row_is_named_and_nothing_is_written(run, table, row, words):
    before = saved(table, [["student", "part", "points"], ["8", "1", "2"], row]).read_bytes()
    with pytest.raises(InputError, match=f"to-mark.csv: row 3: .*{words}"):
        run(force=True)
    assert table.read_bytes() == before


def test_hand_marks_outlive_a_crash_and_a_damaged_ledger(run, table, monkeypatch):
    fill(table, {"points": "2"})
    before = table.read_bytes()
    with monkeypatch.context() as patch:
        patch.setattr("pathlib.Path.replace", failing_once(type(table).replace, "gradebook.csv"))
        with pytest.raises(InputError, match="cannot be written"):
            run()
    assert table.read_bytes() == before
    table.with_name("marks.json").write_text("{")
    with pytest.raises(InputError, match="would lose the marks"):
        run(force=True)
    table.with_name("marks.json").unlink()
    table.with_name("gradebook.csv").unlink()
    assert run().students[1].score == 2


def failing_once(move, name):
    failures = [OSError("the disk is full")]

    def moved(path, target):
        if failures and path.parent.name == "new" and path.name == name:
            raise failures.pop()
        return move(path, target)

    return moved


EXAM = """
[[exercise]]
kind = "choice"
prompt = "Which are even?"
right = ["2", "4"]
wrong = ["3", "5"]
points = 4

[[exercise]]
kind = "open"
prompt = "Why is the sky blue?"
answer = "Short waves scatter."
rubric = ["Names scattering.", "Is brief."]

[[exercise]]
kind = "descent"
f = "x^2"
start = 1000
rate = 0.1
steps = 3
points = [1, 2, 2]
figures = false
"""


@pytest.fixture(scope="module")
def exam(tmp_path_factory):
    folder = tmp_path_factory.mktemp("exam")
    (folder / "exam.toml").write_text(EXAM, encoding="utf-8")
    return workbook.build(folder / "exam.toml", folder / "out", formats="md", seed=0).folder


def test_a_wrong_tick_cancels_a_right_one(exam, tmp_path):
    points = {"2; 4": 4, "2": 2, "2; 4; 5": 2, "2; 3": 0, "3": 0, "A, B, C, D": 0}
    graded = workbook.grade(exam, saved(tmp_path / "in.csv", [["student", "1"], *([cell, cell] for cell in points)]))
    assert {one.student: one.score for one in graded.students} == points


def test_a_key_gives_the_marking_scheme(exam):
    key, sheet = ((exam / name).read_text(encoding="utf-8") for name in ("key.md", "sheet.md"))
    assert "Points: 1 for (a), 2 each for (b)–(c)." in key and "Ticks earn" in key and "earlier error" in key
    assert "Each right entry" not in key and "Ticks earn" not in sheet


def test_feedback_has_the_question_and_the_working_from_the_first_error(exam, tmp_path):
    typed = saved(tmp_path / "in.csv", [["student", "2", "3a", "3b"], ["Ann", "Short waves scatter.", "800", "1"]])
    graded = workbook.grade(exam, typed, output=tmp_path / "marks")
    assert [(part.verdict, part.points) for _, part in graded.waiting] == [("open", 0)]
    [row] = rows_of(tmp_path / "marks/to-mark.csv")
    assert (row["rubric"], row["right answer"]) == ("Names scattering. / Is brief.", "Short waves scatter.")
    before, rest = graded.files[-1].read_text(encoding="utf-8").split("<details>")
    folded, shown = rest.split("</details>")
    assert "Why is the sky blue?" in before and "1 response still waits" in before
    # The steps reach 800, 640 and 512.
    assert ">800<" in folded and ">640<" not in folded and ">640<" in shown


def test_feedback_never_shows_another_paper_than_was_marked(exam, tmp_path):
    document = json.loads((exam / "answers.json").read_bytes())
    (stored := tmp_path / "answers.json").write_text(json.dumps(document))
    graded = workbook.grade(stored, saved(tmp_path / "in.csv", [["student", "3a"], ["Ann", "1"]]))
    document["variants"][0]["markers"]["3a"] = "7"
    stored.write_text(json.dumps(document))
    page = graded.write(tmp_path / "marks")[-1].read_text(encoding="utf-8")
    assert "sky" not in page and "Right answer:</span> 800" in page


@pytest.mark.parametrize(
    ("name", "code", "is_hers"),
    [
        ("Mary O’Neil", "", True),
        ("ONeil, Mary", "", True),
        ("Mary O'Niel", "3", True),
        ("Mary O'Niel", "", False),
        ("Mary O'Neill", "3", False),
        ("Bo Chen", "3", False),
    ],
)
def test_a_name_may_be_retyped_unless_it_could_be_anothers(tmp_path, name, code, is_hers):
    (tmp_path / "quiz.toml").write_text(SPEC, encoding="utf-8")
    roster = saved(tmp_path / "class.csv", [["id", "name"], ["3", "Mary O'Neil"], ["4", "Mary O'Neill"]])
    papers = workbook.build(tmp_path / "quiz.toml", tmp_path / "out", formats="md", seed=0, roster=roster).folder
    typed, marks = saved(tmp_path / "in.csv", [["id", "1"], ["3", "no idea"], ["4", ""]]), tmp_path / "marks"
    notes = workbook.grade(papers, typed, output=marks).notes
    assert sum("there is no column" in note for note in notes) == 1
    saved(marks / "to-mark.csv", [["student", "id", "part", "points"], [name, code, "1", "2"]])
    if is_hers:
        assert [one.score for one in workbook.grade(papers, typed, output=marks).students] == [2, 0]
    else:
        with pytest.raises(InputError, match="no student"):
            workbook.grade(papers, typed, output=marks)
