import csv

import pytest

import workbook

SPEC = r"""
[[exercise]]
kind = "derivative"
f = "s_i (y_i - sin(h))^2"
variable = "h"
[[exercise]]
kind = "choice"
prompt = "Which values of $h$ are best?"
right = '$7 \leq h \leq 9$'
wrong = ['$7 < h \le 9$', '$\frac{1}{2}$', '$\alpha$']
order = [2, 1, 3, 4]
[[exercise]]
kind = "open"
prompt = "Why?"
answer = "The slope is 0 there."
rubric = ["Names the slope."]
[[exercise]]
kind = "derivative"
f = "w_i i h^2"
variable = "h"
"""


@pytest.fixture(scope="module")
def papers(tmp_path_factory):
    folder = tmp_path_factory.mktemp("exam")
    (folder / "exam.toml").write_text(SPEC, encoding="utf-8")
    return workbook.build(folder / "exam.toml", folder / "out", formats="md", seed=0).folder


def graded(papers, folder, label, cell):
    with (folder / "in.csv").open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows([["variant", label], ["01", cell]])
    return workbook.grade(papers, folder / "in.csv", output=folder / "marks")


@pytest.mark.parametrize(
    ("label", "cell", "verdict"),
    [
        ("1", "-2 si (yi - sin(h)) cos(h)", "right"),
        ("1", "2si cos(h)(sin(h)-y_i)", "right"),
        ("1", r"-2s_{i}(yi-\sin h)\cos h", "right"),
        ("1", "2 si (yi - sin(h)) cos(h)", "wrong"),
        ("4", "2 wi i h", "wrong"),
        ("2", "7 <= h <= 9", "right"),
        ("2", "7≤h≤9", "right"),
        ("2", "7 < h <= 9", "wrong"),
        ("2", "1/2", "wrong"),
        ("2", "α", "wrong"),
        ("2", "7 <= h < 9", "unreadable"),
    ],
)
def test_answers_as_a_keyboard_has_them(papers, tmp_path, label, cell, verdict):
    assert graded(papers, tmp_path, label, cell).students[0].parts[int(label) - 1].verdict == verdict


def test_a_marker_sees_the_options_of_an_unreadable_choice(papers, tmp_path):
    graded(papers, tmp_path, "2", "[7, 9]")
    with (tmp_path / "marks" / "to-mark.csv").open(encoding="utf-8-sig") as file:
        (row,) = csv.DictReader(file)
    assert row["right answer"] == "B" and r"B: $7 \leq h \leq 9$ / C:" in row["rubric"]


def test_an_open_part_has_no_share_until_it_is_marked(papers, tmp_path):
    rows = [line.split()[:2] for line in str(graded(papers, tmp_path, "3", "x")).splitlines()]
    assert ["3", "–"] in rows and ["2", "0%"] in rows
