import csv
import json
from fractions import Fraction
from random import Random

import pytest
from click.testing import CliRunner

import workbook
from workbook import workers
from workbook.cli import main
from workbook.errors import InputError

SPEC = """
figures = false
exercise = [
  { kind = "regression-descent", x = [1, 2, 3], y = [2, 4, 6], rate = 0.1, steps = 3 },
  { kind = "derivative", f = "x^2 sin(x)" },
  { kind = "matrix", matrices = { A = [[1, 2], [3, 4]], B = [[0, 1], [1, 0]] }, find = "AB" },
  { kind = "matrix", matrices = { A = [[1, 2], [3, 4]] }, find = "A^-1" },
  { kind = "descent", f = "x^2 + y^2", start = [1, 3], rate = 0.1, steps = 2 },
  { kind = "tangent", f = "x^2", at = 3 },
  { kind = "stationary-points", f = "x^3 - 3x" },
  { kind = "shapes", shapes = { A = [5, 2], B = [2, 3] }, find = ["AB", "BA"] },
  { kind = "derivation", of = "normal-equation" },
  { kind = "derivation", of = "loss-gradient" },
  { kind = "norm", vector = [1, -2, 3] },
  { kind = "matrix", matrices = { A = [[1, 2], [3, 4]] }, find = "3A" },
  { kind = "matrix", matrices = { u = [1, 2, 3] }, find = "u^T" },
  { kind = "gradient", f = "w^2 b", variables = ["w", "b"] },
  { kind = "derivative", f = "-x y" },
  { kind = "tangent", f = "x^2 + 3", at = 0 },
  { kind = "descent", f = "w^2 + 2b^2", variables = ["w", "b"], start = [1, 2], rate = 0.1, steps = 2 },
  { kind = "normal-equation", x = [1, 2, 3], y = [3, 5, 7] },
]
"""
CASES = {
    ("1a", "right"): [
        "0.9333",
        "14/15",
        "0,9333",
        "０．９３３３",
        "w_1 = 0.9333",
        "≈ 0.9334",
        r"$\frac{14}{15}$",
        "=14/15",
        "14/15 (0.9333)",
        "0.9333 (14/15)",
        "14/15 or 0.9333",
        "0·9333",
        "0.9333...",
        "0.9333 (4 d.p.)",
    ],
    ("1a", "wrong"): [
        "0.93",
        "0.933",
        "0.9335",
        "1",
        "(1, 2)",
        "0.1*28/3",
        "0.5 (2)",
        "0.9333 or 0.5",
        "1.0 or 14/15",
        "(1, 2.5) or 0.9333",
    ],
    ("1a", "unreadable"): [
        "1,234",
        "2-Jan",
        "1/2/2027",
        "1月2日",
        "46389",
        "idk",
        "1/0",
        "9^9^9^9",
        "1e999999999",
        "1 1/2",
    ],
    ("2", "right"): ["2x sin x + x² cos x", "f'(x) = x(2sin(x) + x*cos(x))", "X^2cos(x)+2xsin(x)"],
    ("2", "wrong"): ["d/dx(x^2 sin(x))", "(x^2 sin x)'", "f'(x)", "2x cos x", "2", "x^3/3", "1/x (x + 1)"],
    ("2", "unreadable"): ["no idea", "__import__('os')", "(" * 3000, '"' * 3001],
    ("3", "right"): [
        "[[2,1],[4,3]]",
        "[2 1; 4 3]",
        "2,1;4,3",
        "(2, 1), (4, 3)",
        r"\begin{pmatrix}2&1\\4&3\end{pmatrix}",
    ],
    ("3", "wrong"): ["A*B", "[[1,2],[3,4]]*[[0,1],[1,0]]", "[[2,4],[1,3]]", "[[1*0+2*1,1],[4,3]]"],
    ("4", "wrong"): ["(1/2)[4 -2; -3 1]"],
    ("4", "right"): [
        "(-1/2)[4 -2; -3 1]",
        "A^-1 = -0.5*[4,-2;-3,1]",
        "[4 -2; -3 1]/-2",
        "A^-1 ≈ [-2 1;1,5 -0,5]",
        "[[-2, 1], [1½, -½]]",
        "-1/2 [[4,-2],[-3,1]]",
        "[[-2, 1], [1,5, -0,5]]",
        "[[-4,2],[3,-1]]/2",
    ],
    ("5a", "right"): [
        "(0,8; 2,4)",
        "(0,8, 2,4)",
        "0.8 2.4",
        "x = 0.8, y = 2.4",
        "（0.8，2.4）",
        "[[0.8],[2.4]]",
        "(0.8, 2.4)^T",
        "[0.8 2.4]'",
        "⟨0.8, 2.4⟩",
        "y = 2.4, x = 0.8",
        "w2 = 2.4, w1 = 0.8",
    ],
    ("5a", "unreadable"): ["(0,8,2,4)", "second = 2.4, first = 0.8"],
    ("5a", "wrong"): ["y = 0.8, x = 2.4", "θ₂ = 0.8, θ₁ = 2.4"],
    ("6b", "right"): [
        "y = 6x - 9",
        "y - 9 = 6(x - 3)",
        "3(2x-3)",
        "6x - y = 9",
        "y/3 = 2x - 3",
        "6x = y + 9",
        "9 = 6x - y",
        "L(x) = 6x - 9",
        "tangent: y = 6x - 9",
        "Y = 6x-9",
        "y - 9 = 6(x-3) ∴ y = 6x-9",
        "y-9=6(x-3) 即 y=6x-9",
        r"y-9=6(x-3) \Rightarrow y=6x-9",
        "y - 9 = 6(x - 3) gives y = 6x - 9",
        "9+6(x-3) = 6x-9",
        "2) y=6x-9",
        "y - 9 = 6(x - 3), so y = 6x - 9",
        "y - 9 = 6(x - 3) => y = 6x - 9",
    ],
    ("6b", "wrong"): ["y/2 = 6x - 9"],
    ("6b", "unreadable"): ["y^2 = 6x - 9", "xy = 6x - 9", "x = 6x - 9", "dy/dx = 6x - 9"],
    ("7a", "right"): ["x = -1 and x = 1", "-1, 1", "x = ±1", "[-1.  1.]"],
    ("7b", "right"): ["Max, min", "极大值点、极小值点", "a maximum at x = -1 and a minimum at x = 1"],
    ("7b", "wrong"): ["min, max", "none"],
    ("7b", "unreadable"): ["not max, min"],
    ("8a", "right"): ["5x3", "5 × 3", "[5, 3]", "r = 5, c = 3", "rows = 5, columns = 3"],
    ("8a", "wrong"): ["3x5", "undefined"],
    ("8b", "right"): ["Not defined", "无定义", "n/a"],
    ("8b", "unreadable"): ["none"],
    ("8b", "wrong"): ["2x2"],
    ("9a", "right"): ["X^T(X theta - y)/m", "(1/m)X'(Xθ - y)"],
    ("9a", "unreadable"): ["1/m (X^TXθ - X^Ty)"],
    ("9b", "right"): [r"\theta = (X^TX)^{-1}X^Ty", "(X'X)^-1X'y"],
    ("9b", "wrong"): ["theta", "X^T y (X^T X)^-1", "(X X^T)^-1 X^T y"],
    ("10b", "right"): [r"\frac{1}{m}\sum_{i=1}^{m} (x_i^T\theta - y_i) x_i", "(1/m) Σ_{j=1}^m (θ^T x_j - y_j) x_j"],
    ("10b", "wrong"): [r"\sum_{j=1}^{m} (\theta^T x_j - y_j) x_j"],
    ("11a", "wrong"): ["1+2+3"],
    ("11b", "right"): ["√14", "sqrt(14) ≈ 3.7417", "√14 (3.7417)"],
    ("11b", "wrong"): ["sqrt(1+4+9)"],
    ("12", "wrong"): ["3*[[1,2],[3,4]]", "3A"],
    ("13", "right"): ["[[1, 2, 3]]", "[1 2 3]", "1; 2; 3"],
    ("13", "wrong"): ["[[1], [2], [3]]"],
    ("13", "unreadable"): ["[1; 2; 3]"],
    ("14", "right"): [
        "∂f/∂b = w^2, ∂f/∂w = 2wb",
        "f_w = 2wb, f_b = w^2",
        "∇f = (∂f/∂w = 2wb, ∂f/∂b = w^2)",
        "f_b(w,b) = w^2, f_w(w,b) = 2wb",
    ],
    ("15", "right"): ["-1*y", "(-y)"],
    ("15", "wrong"): ["y", "+y", "yes"],
    ("16b", "right"): ["y = 3", "3"],
    ("16b", "unreadable"): ["x = 3"],
    ("17a", "right"): ["w1 = 0.8, b1 = 1.2", "b' = 1.2, w' = 0.8", "w_new = 0.8, b_new = 1.2"],
    ("17a", "wrong"): ["b1 = 0.8, w1 = 1.2"],
    ("18a", "right"): ["b = 1, a = 2", "a = 1, b = 2", "w = 2, b = 1", "slope = 2, intercept = 1", "θ1 = 2, θ0 = 1"],
    ("18a", "wrong"): ["w = 1, b = 2", "slope = 1, intercept = 2", "θ1 = 1, θ0 = 2"],
    ("14", "wrong"): ["f_b = 2wb, f_w = w^2"],
}


def built(folder, spec=SPEC, **options):
    (folder / "quiz.toml").write_text(spec, encoding="utf-8")
    return workbook.build(folder / "quiz.toml", folder / "out", formats="md", **{"seed": 0} | options)


def saved(path, rows):
    with path.open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows(rows)
    return path


@pytest.fixture(scope="module")
def paper(tmp_path_factory):
    return built(tmp_path_factory.mktemp("paper")).folder


@pytest.fixture
def class_of_three(tmp_path):
    roster = saved(tmp_path / "roster.csv", [["id", "name"], ["007", "=Ann<b>"], ["8", "Bo"], ["9", "Bo"]])
    return built(tmp_path, 'exercise = [{ kind = "norm", vector = [3, 4] }]', roster=roster).folder


@pytest.mark.parametrize(("label", "verdict"), CASES)
def test_each_form_gets_its_verdict(paper, tmp_path, label, verdict):
    cells = CASES[label, verdict]
    graded = workbook.grade(paper, saved(tmp_path / "in.csv", [["variant", label], *(["1", cell] for cell in cells)]))
    found = {part.response: part.verdict for one in graded.students for part in one.parts if part.label == label}
    assert found == dict.fromkeys(cells, verdict)


@pytest.mark.parametrize(
    ("cells", "verdicts"),
    [
        # Each step is w ← (8w + 14)/15.
        (["0.9333", "1.3411", "1.6486"], "right wrong carried"),
        (["1", "1.4667", "1.7156"], "wrong carried carried"),
        (["1", "1.4311", "1.6966"], "wrong right right"),
        (["2", "2", "2"], "wrong wrong wrong"),
        (["", "1.3411", "1.7"], "blank wrong wrong"),
    ],
)
def test_errors_are_carried_forward(paper, tmp_path, cells, verdicts):
    responses = saved(tmp_path / "in.csv", [["1A", "Q1(b)", "1.c"], cells])
    [student] = workbook.grade(paper, responses).students
    assert [part.verdict for part in student.parts[:3]] == verdicts.split()
    right, carried = (sum(part.worth for part in student.parts if part.verdict == one) for one in ("right", "carried"))
    assert student.score == right + carried
    assert workbook.grade(paper, responses, carry=False).students[0].score == right


def test_digits_that_were_not_written_down_are_allowed_for(tmp_path):
    # Each step multiplies by −9: 0.123449 leads to −1.111041, and 0.1234 to −1.1106.
    folder = built(tmp_path, 'exercise = [{ kind = "descent", f = "x^2", start = 1, rate = 5, steps = 2 }]').folder
    rows = [["1a", "1b"], ["0.1234", "-1.1110"], ["0.1234", "-1.1120"]]
    graded = workbook.grade(folder, saved(tmp_path / "in.csv", rows))
    assert [one.parts[1].verdict for one in graded.students] == ["carried", "wrong"]


def test_rows_and_columns_that_do_not_fit_are_reported(class_of_three, tmp_path):
    rows = [
        ["1A", "Student", "ID", "time"],
        ["7", "", "7", "9:00"],
        ["1", "", "007", ""],
        ["7", "Bo", "", ""],
        ["7", "Cy"],
    ]
    graded = workbook.grade(class_of_three, saved(tmp_path / "in.csv", rows))
    assert [(one.student_id, one.score) for one in graded.students] == [("007", 1), ("007", 0)]
    for words in ("no column `1b`", "fits 2 students", "(`Cy`) is an unknown", "rows 2, 3", "Bo (9) has no row"):
        assert any(words in note for note in graded.notes), words


def test_reports_keep_students_text_as_text(class_of_three, tmp_path):
    responses = saved(tmp_path / "in.csv", [["id", "1a", "1b"], ["007", "<script>", "25"], ["8", "7", "5"]])
    arguments = ["grade", str(class_of_three), str(responses), "--format", "json", "-o", str(tmp_path / "marks")]
    result = json.loads(CliRunner().invoke(main, arguments).stdout)
    assert [part["share_right"] for part in result["parts"]] == [0.5, 0.5]
    assert [mistake["students"] for mistake in result["mistakes"]] == [1]
    assert ",'=Ann<b>,'007,0,2,,0,1a" in (tmp_path / "marks/gradebook.csv").read_text(encoding="utf-8")
    pages = [path.read_text(encoding="utf-8") for path in (tmp_path / "marks").rglob("*.html")]
    assert len(pages) == 3 and sum("&lt;script&gt;" in page for page in pages) == 2
    assert not any("<script>" in page or "<b>" in page for page in pages)


def test_reports_never_replace_a_build(class_of_three):
    graded = workbook.grade(class_of_three, class_of_three / "responses.csv")
    assert not graded.notes and {part.verdict for one in graded.students for part in one.parts} == {"blank"}
    with pytest.raises(workbook.InputError, match="own folder"):
        graded.write(class_of_three)


@pytest.mark.parametrize("force", [False, True])
def test_a_rebuild_renews_empty_responses_and_keeps_filled_ones(tmp_path, force):
    spec = 'exercise = [{ kind = "norm" }]'
    responses = built(tmp_path, spec).folder / "responses.csv"
    built(tmp_path, spec, variants=2, force=force)
    assert responses.read_text(encoding="utf-8-sig") == "variant,student,id,1a,1b\n'01,,,,\n'02,,,,\n"
    filled = saved(responses, [["variant", "1a"], ["01", "7"]]).read_bytes()
    for _ in range(2):
        assert any("kept" in note for note in built(tmp_path, spec, force=force).notes)
        assert responses.read_bytes() == filled


@pytest.mark.parametrize("method", [workers.start_method(), "spawn"])
def test_several_processes_give_the_same_report(tmp_path, monkeypatch, method):
    spec = 'figures = false\nexercise = [{ kind = "regression-descent" }, { kind = "norm", vector = [3, 4] }]'
    folder = built(tmp_path, spec, variants=3).folder
    rows = [["variant", "student", "1a", "1b", "2b"], *([n % 3 + 1, f"S{n}", n / 10, "1/3", n] for n in range(30))]
    responses = saved(tmp_path / "in.csv", rows)
    alone = workbook.grade(folder, responses)
    monkeypatch.setattr(workers, "start_method", lambda: method)
    monkeypatch.setattr(workers, "worker_count", lambda jobs, worthwhile: jobs)
    assert workbook.grade(folder, responses, jobs=2).render("json") == alone.render("json")
    assert [one.student for one in alone.students if one.parts[-1].verdict == "right"] == ["S5"]


def test_a_folder_that_is_built_again_is_marked_afresh(tmp_path):
    responses = saved(tmp_path / "in.csv", [["1a"], ["7.0"]])
    for vector, verdict in (("[3, 4]", "right"), ("[3, 5]", "wrong")):
        folder = built(tmp_path, f'exercise = [{{ kind = "norm", vector = {vector} }}]').folder
        edition = 1 + (verdict == "wrong")
        assert workbook.grade(folder, responses, edition=edition).students[0].parts[0].verdict == verdict


def test_the_same_answer_is_marked_by_what_each_student_wrote_before_it(paper, tmp_path):
    rows = [["1a", "1b"], ["1", "1.4667"], ["0.9333", "1.4667"], ["1", "1.4667"]]
    graded = workbook.grade(paper, saved(tmp_path / "in.csv", rows))
    assert [one.parts[1].verdict for one in graded.students] == ["carried", "wrong", "carried"]


@pytest.mark.parametrize("parts", [[], [{}], [{"label": "1a"}], 3])
def test_a_damaged_record_is_named(tmp_path, parts):
    stored = built(tmp_path, 'exercise = [{ kind = "norm" }]').folder / "answers.json"
    document = json.loads(stored.read_bytes())
    document["variants"][0]["exercises"][0]["parts"] = parts
    stored.write_text(json.dumps(document))
    with pytest.raises(InputError, match="exercise 1: `given` or `parts` is damaged"):
        workbook.grade(stored, saved(tmp_path / "in.csv", [["1a"], ["1"]]))


@pytest.mark.parametrize("label", ["1d", "1e"])
def test_parts_that_ask_for_other_steps_are_not_marked_as_todays(tmp_path, label):
    spec = 'exercise = [{ kind = "descent", f = "x^2", start = 1, rate = 0.1, steps = 13, points = 13 }]'
    stored = built(tmp_path, spec).folder / "answers.json"
    document = json.loads(stored.read_bytes())
    parts = document["variants"][0]["exercises"][0]["parts"]
    parts[3:] = [parts[11] | {"label": "1d"}, parts[12] | {"label": "1e"}]
    del document["variants"][0]["markers"]
    stored.write_text(json.dumps(document))
    # These are 0.8⁴ and 0.8⁵, where the paper asked for 0.8¹² and 0.8¹³.
    responses = saved(tmp_path / "in.csv", [[label], [{"1d": "0.4096", "1e": "0.3277"}[label]]])
    with pytest.raises(InputError, match=r"exercise 1.*has 5 parts, where this version of workbook sets 13"):
        workbook.grade(stored, responses)
    [note] = workbook.build(stored, tmp_path / "again").notes
    assert "13 parts where the old one had 5" in note


def test_a_very_long_descent_stores_a_part_for_each_step_and_marks_the_five_it_asks(tmp_path):
    spec = tmp_path / "long.toml"
    spec.write_text('exercise = [{ kind = "descent", f = "x^2", start = 1, rate = 0.25, steps = 120, points = 10 }]')
    workbook.build(spec, tmp_path / "out", formats="md")
    [exercise] = json.loads((tmp_path / "out" / "answers.json").read_text())["variants"][0]["exercises"]
    parts = exercise["parts"]
    assert [Fraction(part["answer"].strip("()")) for part in parts] == [Fraction(1, 2**n) for n in range(1, 121)]
    assert [part["label"] for part in parts] == ["1a", "1b", "1c", *(f"1s{n}" for n in range(4, 119)), "1d", "1e"]
    assert [part["points"] for part in parts] == [2, 2, 2, *[0] * 115, 2, 2]
    (tmp_path / "typed.csv").write_text("variant,1a,1b,1c,1d,1e\n01,0.5,0.25,9,0,0\n")
    graded = workbook.grade(tmp_path / "out", tmp_path / "typed.csv")
    [student] = graded.students
    assert [part.verdict for part in student.parts] == ["right", "right", "wrong", "right", "right"]
    assert (student.score, student.total, graded.notes) == (8, 10, ())
    assert workbook.build(tmp_path / "out" / "answers.json", tmp_path / "again").notes == ()


@pytest.mark.parametrize(
    ("exercise", "cells", "verdicts", "note"),
    [
        # x³ − 6x has its maximum at −√2.
        ('kind = "stationary-points", f = "x^3 - 6x"', ["√2, -√2", "min, max"], "wrong carried", "ascending"),
        ('kind = "stationary-points", f = "x^3 - 6x"', ["2, -2", "min, max"], "wrong wrong", ""),
        ('kind = "derivative", f = "x^2", at = 3', ["x^2", "9"], "wrong wrong", ""),
        ('kind = "derivative", f = "x^2", at = 3', ["3x^2", "27"], "wrong carried", "follows"),
        (
            'kind = "matrix-law", matrices = { A = [[1, 2], [3, 4]], B = [[0, 1], [1, 0]] }, left = "AB", right = "BA"',
            ["[[2, 1], [4, 3]]", "[[3, 4], [1, 2]]", "yes"],
            "right right wrong",
            "",
        ),
    ],
)
def test_a_later_part_is_read_beside_the_students_own_earlier_ones(tmp_path, exercise, cells, verdicts, note):
    folder = built(tmp_path, f"exercise = [{{ {exercise} }}]").folder
    [student] = workbook.grade(folder, saved(tmp_path / "in.csv", [["1a", "1b", "1c"], cells])).students
    assert [part.verdict for part in student.parts] == verdicts.split()
    notes = "".join(part.note or "" for part in student.parts)
    assert note in notes if note else not notes


def test_a_row_is_never_marked_on_the_paper_of_an_id_that_its_name_and_variant_contradict(tmp_path):
    roster = saved(tmp_path / "roster.csv", [["id", "name"], ["007", "Ada"], ["7", "Bo"], ["1001.0", "Cy"]])
    folder = built(tmp_path, 'exercise = [{ kind = "norm" }]', roster=roster).folder
    ada, _, cy = json.loads((folder / "answers.json").read_text(encoding="utf-8"))["variants"]
    assert cy["student_id"] == "1001"
    rows = [["7", "Ada", ada["id"], "1"], ["7", "Cy", cy["id"], "1"], ["1001.0", "", "", "1"]]
    graded = workbook.grade(folder, saved(tmp_path / "in.csv", [["id", "student", "variant", "1a"], *rows]))
    assert [(one.row, one.student) for one in graded.students] == [(2, "Ada"), (4, "Cy")]
    assert any("row 3" in note and "not marked" in note for note in graded.notes)


def test_a_table_that_was_only_saved_again_stops_no_rebuild(tmp_path):
    spec = 'exercise = [{ kind = "norm" }]'
    saved(built(tmp_path, spec).folder / "responses.csv", [["variant", "1a", "1b"], ["1", "", ""], []])
    assert built(tmp_path, spec, seed=2).exercises == 1


def test_a_build_refuses_the_folder_of_a_gradebook(class_of_three, tmp_path):
    workbook.grade(class_of_three, class_of_three / "responses.csv").write(tmp_path / "marks")
    with pytest.raises(InputError, match="reports of `workbook grade` are here"):
        workbook.build(tmp_path / "quiz.toml", tmp_path / "marks", formats="md", force=True)
    assert (tmp_path / "marks" / "gradebook.csv").is_file()


def test_no_mistyped_response_stops_the_marking(paper, tmp_path):
    random, labels = Random(1), sorted({label for label, _ in CASES})
    typed = {label: [cell for key, cells in CASES.items() if key[0] == label for cell in cells] for label in labels}
    strays = [*"=,;()[]'y x±·½…/^-0.", " or ", " (0.5)", "y=", "9^9^9", " (1, 2.5)"]

    def mistyped(cell):
        place = random.randint(0, len(cell))
        return cell[:place] + random.choice(strays) + cell[place + random.randrange(2) :]

    rows = [[mistyped(mistyped(random.choice(typed[label])[:80])) for label in labels] for _ in range(150)]
    assert len(workbook.grade(paper, saved(tmp_path / "in.csv", [labels, *rows])).students) == len(rows)
