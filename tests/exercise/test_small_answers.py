import csv
import json
import re
from fractions import Fraction

import pytest

import workbook

SMALL = 'kind = "custom"\nprompt = "Divide <<a>>."\nvalues = { a = 3 }\nformulas = ["p = a/70000"]'


def built(folder, exercise, formats="md"):
    (folder / "quiz.toml").write_text(f"[[exercise]]\n{exercise}", encoding="utf-8")
    workbook.build(folder / "quiz.toml", folder / "out", formats=formats, seed=1)
    return folder / "out"


def verdicts(out, label, responses):
    table = out.parent / "typed.csv"
    with table.open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows([("student", label), *((f"s{n}", text) for n, text in enumerate(responses))])
    return [part.verdict for row in workbook.grade(out, table).students for part in row.parts if part.label == label]


@pytest.mark.parametrize(
    ("exercise", "label", "printed", "right", "wrong"),
    [
        (SMALL, "1", "0.0000429", ["4.29e-5", "0.00004286", "3/70000"], ["0", "-0.0000429", "0.00004", "0.0001"]),
        (f'{SMALL}\nrounding = "carried"', "1", "0.0000429", ["0.0000429"], ["0", "0.0000"]),
        (f"{SMALL}\ndecimals = 1", "1", "0.0000429", ["0.0000429"], ["0.0"]),
        ('kind = "derivative"\nf = "x/10^6"', "1", "1000000", ["1e-6"], ["0", "-0.000001", "0.000002"]),
        (
            'kind = "derivative"\nf = "e^(-x)"\nat = 200',
            "1b",
            r"-1.38 \times 10^{-87}",
            ["-1.38e-87"],
            ["0", "1.38e-87"],
        ),
        ('kind = "norm"\nvector = [0.0001, 0.0001]\np = 2', "1", "0.000141", ["0.000141"], ["0.0001", "0.0002"]),
        ('kind = "metrics"\nactual = [1, 2]\npredicted = [1.003, 2.001]', "1b", "0.000005", ["5e-6"], ["0", "0.00001"]),
        (
            'kind = "normal-equation"\nx = [7001, 30011]\ny = [1, 2]',
            "1a",
            "0.0000435",
            ["0.6957, 0.0000435"],
            ["0.6957, 0"],
        ),
        (
            'kind = "matrix"\nmatrices = { A = [[70000, 0], [0, 3]] }\nfind = "A^-1"',
            "1",
            "70000",
            ["0.0000143 0; 0 0.3333"],
            ["0 0; 0 0.3333"],
        ),
    ],
)
def test_a_small_result_is_asked_printed_and_marked_to_significant_digits(
    tmp_path, exercise, label, printed, right, wrong
):
    out = built(tmp_path, exercise)
    assert "keep 3 significant digits" in (out / "sheet.md").read_text(encoding="utf-8")
    assert printed in (out / "key.md").read_text(encoding="utf-8")
    assert verdicts(out, label, right) == ["right"] * len(right)
    assert set(verdicts(out, label, wrong)) <= {"wrong", "partial"}
    assert not workbook.check(out / "key.md").findings


def test_a_small_error_of_a_fit_keeps_its_digits_but_floating_point_noise_does_not(tmp_path):
    for last, expected in (("0.301", True), ("0.30000000000000004", False)):
        (tmp_path / "d.csv").write_text(f"x,y\n1,0.1\n2,0.2\n3,{last}\n")
        text = str(workbook.solve("fit", data=tmp_path / "d.csv", figures=False))
        # The residuals are 1, −2 and 1 six-thousandths.
        assert ("MSE ≈ 0.0000000556" in text, "significant" in text) == (expected, expected)


def test_a_descent_keeps_its_places(tmp_path):
    out = built(tmp_path, 'kind = "descent"\nf = "x^2"\nstart = 1\nrate = 0.49\nsteps = 3')
    assert "significant" not in (out / "sheet.md").read_text(encoding="utf-8")
    assert verdicts(out, "1c", ["0.0000", "0.000008"]) == ["right", "right"]


def test_a_paper_that_asked_only_for_places_is_marked_by_them(tmp_path):
    out = built(tmp_path, SMALL)
    stored = json.loads((out / "answers.json").read_text(encoding="utf-8"))
    del stored["variants"][0]["exercises"][0]["parts"][0]["significant_digits"]
    (out / "answers.json").write_text(json.dumps(stored), encoding="utf-8")
    assert verdicts(out, "1", ["0.0000"]) == ["right"]


def test_what_cancellation_leaves_is_no_small_result():
    solved = workbook.solve("custom", prompt="Find it.", formulas=["r = sqrt(2)^2 - 2"])
    assert "significant" not in str(solved) and solved.answers["r"] == 0


def test_a_quiz_marks_the_significant_digits(tmp_path):
    text = (built(tmp_path, SMALL, "moodle") / "moodle.xml").read_text(encoding="utf-8")
    [(centre, tolerance)] = re.findall(r"NUMERICAL:=([\d.e-]+):([\d.e-]+)", text)
    assert (Fraction(centre), Fraction(tolerance)) == (Fraction("0.0000429"), Fraction("0.0000001"))
    assert "significant digits" in text
