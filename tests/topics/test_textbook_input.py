"""Input as first-year textbooks set it. The expected answers were worked by hand."""

import json
import re

import pytest

from workbook import check, solve
from workbook.errors import InputError
from workbook.marking.verdicts import mark_exercise

MATRICES = {
    "A": [[1, 2], [3, 4]],
    "B": [[0, 1], [1, 5]],
    "C": [[2, 0, 1], [1, 3, -1], [0, 5, 4]],
    "D": [[int(i == j) * (i + 1) + int(j > i) for j in range(5)] for i in (1, 0, 2, 3, 4)],
    "u": [1, 2, 2],
    "v": [3, -1, 4],
}


def matrix(find):
    return {"kind": "matrix", "matrices": {k: v for k, v in MATRICES.items() if k in find}, "find": find}


def solved(keys):
    return solve(keys["kind"], **{name: value for name, value in keys.items() if name != "kind"})


def asking(kind, f, **keys):
    return {"kind": kind, "f": f, **keys}


# The keys, a part's place, a right answer and a wrong one.
CASES = [
    (matrix("det(A)"), 0, "-2", "10"),
    (matrix("|C|"), 0, "39", "29"),
    (matrix("det(D)"), 0, "-120", "120"),
    (matrix("tr(A'A)"), 0, "30", "29"),
    (matrix("2u·v"), 0, "18", "9"),
    (matrix("A'"), 0, "[[1, 3], [2, 4]]", "[[1, 2], [3, 4]]"),
    (matrix("A^2 - tr(A) A"), 0, "[[2, 0], [0, 2]]", "[[0, 0], [0, 0]]"),
    (asking("derivative", "max(0, x)"), 1, "1", "0"),
    (asking("derivative", "relu(1 - x)^2"), 0, "-2(1 - x)", "2(1 - x)"),
    (asking("derivative", "min(x, x^2)", at=0.25), 3, "1/2", "1"),
    (asking("first-principles", "|x|"), 0, "|x|/x", "1"),
    (asking("derivative", "³√x"), 0, "x^(-2/3)/3", "x^(2/3)/3"),
    (asking("derivative", "sin(x°)"), 0, "pi/180 * cos(pi x/180)", "cos(pi x/180)"),
    (asking("derivative", "1/(√(2π)) e^(-x^2/2)"), 0, "-x e^(-x^2/2)/sqrt(2pi)", "e^(-x^2/2)/sqrt(2pi)"),
    (asking("stationary-points", "x - 2 sin x", interval=[0, "2pi"]), 0, "pi/3, 5pi/3", "pi/3"),
    (asking("stationary-points", "x^(2/3)(x - 5)"), 0, "2", "0, 2"),
    (asking("stationary-points", "-p log_2(p) - (1-p) log_2(1-p)", variable="p"), 0, "0.5", "1"),
    (asking("stationary-points", "a x^2 + b x + c"), 0, "-b/(2a)", "b/(2a)"),
    (asking("stationary-points", "a x + b/x"), 0, "-sqrt(b/a), sqrt(b/a)", "-b/a, b/a"),
    (asking("first-principles", "x^n"), 0, "n x^(n-1)", "n x^n"),
    (asking("tangent", "x^2", at="a"), 1, "y - a^2 = 2a(x - a)", "y = 2a x + a^2"),
    (asking("tangent", "ln x", at="a"), 0, "1/a", "1/x"),
]


@pytest.mark.parametrize(("keys", "part", "right", "wrong"), CASES)
def test_it_is_worked_and_marked(question_of, tmp_path, keys, part, right, wrong):
    question = question_of(re.sub(r'"(\w+)":', r"\1 =", json.dumps(keys, ensure_ascii=False))[1:-1])
    for typed, is_right in ((right, True), (wrong, False)):
        cells = [typed if place == part else "" for place in range(len(question.answers))]
        marked = mark_exercise(question, cells, list(question.answers))[part]
        assert (marked.verdict == "right") == is_right, marked
    (path := tmp_path / "key.md").write_text(solved(keys).render("md"), encoding="utf-8")
    assert [finding for file in check(path).files for finding in file.findings] == []


@pytest.mark.parametrize(
    ("left", "right", "is_law"),
    [("(AB)^T", "B^T A^T", True), ("AI", "IA", True), ("(AB)^-1", "B^-1 A^-1", True), ("AB", "AB^T", False)],
)
def test_only_a_law_is_said_to_hold_always(left, right, is_law):
    key = solve("matrix-law", matrices={name: MATRICES[name] for name in "AB"}, left=left, right=right).render("md")
    assert ("This is a law" in key) == is_law
    assert ("A I = I A = A" in key) == (left == "AI")


def test_an_augmented_matrix_has_a_bar():
    assert "{ccc|ccc}" in solved(matrix("C^-1")).render("md")


def test_a_product_entry_by_entry_is_not_taken_for_the_usual_one():
    with pytest.raises(InputError, match="entry by entry"):
        solved(matrix("A ⊙ B"))
