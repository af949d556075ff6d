import csv
import json
import math
import re
from fractions import Fraction
from pathlib import Path

import numpy as np
import pytest
import sympy

import workbook
from workbook.errors import InputError
from workbook.maths.notation.vocabulary import FUNCTIONS, WORD_FUNCTIONS

PAGE = (Path(__file__).parents[3] / "docs/own-questions.md").read_text(encoding="utf-8")
u, v, p, A = np.array([1, -2, 4]), np.array([3, 5, -1]), np.array([0.25, 0, 0.75]), np.array([[1, -2], [3, 4]])
VALUES = {"u": u, "v": v, "p": p, "A": A, "w_old": [2, -1], "a": 0, "b": 2.5}
SPEC = """
[[exercise]]
kind = "custom"
prompt = 'Find the 得分 and the class.'
values = { w = [1, 3, 2], "偏置" = [4, 1, 0] }
formulas = [
  { formula = "得分 = w + 偏置", mistakes = [
    { formula = "w", say = { en = "the <b>bias</b>", zh = "漏了偏置" } },
  ] },
  { formula = "c = argmax(得分)", labels = ["Cat", "dog", "鸟"], mistakes = [
    { formula = "argmin(得分)", say = "x" },
  ] },
]
ask = ["得分", "c"]
"""


def solved(*formulas, values=VALUES, **keys):
    return workbook.solve("custom", prompt="Find it.", values=values, formulas=list(formulas), **keys)


def answer(*formulas, **keys):
    [found] = json.loads(solved(*formulas, **keys).render("json"))["answers"].values()
    return found


@pytest.mark.parametrize(
    ("formula", "expected"),
    [
        ("sum(u) + 2mean(A)", u.sum() + 2 * A.mean()),
        ("max(u) - min(v)", 5),
        ("10 argmax(u) + argmin(u)", 32),
        ("argmin(b, a, 7)", 2),
        ("(round(b), round(-b), round(1/8, 2))", [3, -3, 0.13]),
        ("tr(A A)", np.trace(A @ A)),
        ("sigmoid(u)", 1 / (1 + np.exp(-u))),
        ("relu(A w_old - (5, 0))", [0, 2]),
        ("tanh(A)", np.tanh(A)),
        ("max(0, u)", [1, 0, 4]),
        ("softmax(u)", np.exp(u) / np.exp(u).sum()),
        ("softmax(100 v)", [math.exp(-200), 1, math.exp(-600)]),
        ("softmax(A)", np.exp(A) / np.exp(A).sum(1, keepdims=True)),
        ("mean((u - mean(u))^2)", u.var()),
        ("mean(abs(u - v))", np.abs(u - v).mean()),
        ("abs(u - v)", np.linalg.norm(u - v)),
        ("u v + u/v - 2^u", u * v + u / v - 2.0**u),
        ("A (w_old ⊙ w_old)", [2, 16]),
        ("u v^T", np.outer(u, v)),
        ("u*v", u @ v),
        ("mean(2 u ReLU(v))", (2 * u * v.clip(0)).mean()),
        ("-sum(p log2(p))", 0.8112781244591328),
        ("-sum(p_i ln(p_i), i, 1, 3)", 0.8112781244591328 * math.log(2)),
        ("a ln(a) + b", 2.5),
        ("b^2 if b < 1 else b if 1 <= b < 2 and a = 0 else 2b - 1", 4),
        ("ln(a) if a > 0 else b", 2.5),
        ("(median(v), median(A), median(abs(u)))", [3, 2, 2]),
        ("(var(u), var(u, 1), std(A), std(abs(u), 1))", [u.var(), u.var(ddof=1), A.std(), abs(u).std(ddof=1)]),
        ("(v - mean(v))/std(v, 1)", (v - v.mean()) / v.std(ddof=1)),
        ("var(sqrt(p))", np.sqrt(p).var()),
        ("row(A, 2) - 10 col(A, 2)", A[1] - 10 * A[:, 1]),
        ("diag(A A)/col(A, 1)", np.diag(A @ A) / A[:, 0]),
        ("sum(max(row(A, i)), i, 1, 2)", A.max(1).sum()),
        ("1 if u > 0 else 0", u > 0),
        ("ln(p) if p > 0 else v", [math.log(0.25), 5, math.log(0.75)]),
        ("u if 0 < u < v else b if u < 0 else -v", [1, 2.5, 1]),
    ],
)
def test_a_formula_has_the_value_that_numpy_gives(formula, expected):
    found = np.vectorize(lambda entry: float(Fraction(entry)))(np.array(answer(f"r = {formula}"), str))
    assert found == pytest.approx(np.array(expected, float))


@pytest.mark.parametrize(
    ("formulas", "message"),
    [
        (["r = argmax(a, b, b)"], "2 and 3 tie"),
        (["r = b ln(a)"], "above 0"),
        (["r = sum(u ln(p))"], "above 0"),
        (["r = sum(u*v)"], "dot product"),
        (["r = u w_old"], "differ in shape"),
        (["r = mean(a, b)"], r"mean\(\[1, 2, 3\]\)"),
        (["r = 1 if a > 0"], "write cases as in"),
        (["r = 1 if A > 0 else 2"], "vectors of one length"),
        (["r = w_old if u > 0 else 2"], "vectors of one length"),
        (["r = 1 if abs(u) > 1 else 2"], r"norm\(v\)"),
        (["r = u > 0"], "1 if x > 0 else 0"),
        (["r = 1/mode(u)"], "`mode` is not a function"),
        (["r = row(A, 0)"], "from 1 to 2"),
        (["r = col(u, 1)"], "needs a matrix"),
        (["r = diag(u)"], "square matrix"),
        (["r = var(u, 2)"], "n − 1"),
        (["r = std(b)"], "needs a vector"),
        (["r = b if b > 0 else 0", "g = dr/db"], "has cases"),
        (["h = relu(a)", "g = dh/da"], "no slope at 0"),
        ([{"formula": "r = b", "labels": ["x", "y", "z"]}], "from 1 to 3"),
        ([{"formula": "r = b", "mistakes": [{"formula": "c", "say": "x"}]}], "`mistakes` of formula 1"),
        ([{"formula": "r = b", "mistakes": [{"formula": "a"}]}], "both keys"),
    ],
)
def test_a_fault_is_named(formulas, message):
    with pytest.raises(InputError, match=message):
        solved(*formulas)


def test_a_function_s_word_may_still_be_a_name():
    formulas = "mean = t + r", "sigmoid(x) = x + 1", "y = tr(mean + 1) + sigmoid(mean)"
    assert float(answer(*formulas, values={"t": 2, "r": 3})) == 42


def test_an_own_function_may_use_the_new_ones():
    assert float(answer("H(q) = -q log2(q) - (1 - q) log2(1 - q)", "r = H(a) + H(0.5)")) == 1
    assert float(answer("f(x) = sigmoid(2x)", "r = f'(0)")) == 0.5
    assert float(answer("f(x) = sum(x^2)", "r = f(u)")) == 21
    assert "sigmoid" not in answer("f(x) = sigmoid(2x)")


def test_t_may_name_a_vector():
    assert float(answer("T = u v", "r = sum(T^2) + T^T u")) == 125 + 7


def test_a_product_in_letters_is_multiplied_out():
    found = answer("f(s, t) = [s, t]^T [[1, 2], [3, 4]] [s, t]", values={})
    assert sympy.sympify(found) == sympy.sympify("s^2 + 5*s*t + 4*t^2")


def test_the_key_has_no_negative_zero():
    assert "r &= -a = 0" in solved("r = -a", "s = r + 1").render("md")


def test_the_key_writes_a_softmax_out():
    key = solved("r = softmax(u)").render("md")
    assert "e^1 + e^{-2} + e^4" in key
    assert " + ".join(f"{math.exp(entry):.6f}" for entry in u) in key


@pytest.mark.parametrize("rounding", ["exact", "carried"])
def test_a_derivative_shows_each_factor(rounding):
    formulas = "z = w x", "h = relu(z)", "q = sigmoid(h)", "L = (q - 1)^2", "g = dL/dw"
    keys = {"values": {"w": 0.5, "x": 3}, "rounding": rounding}
    q = 1 / (1 + math.exp(-1.5))
    assert float(answer(*formulas, **keys)) == pytest.approx(2 * (q - 1) * q * (1 - q) * 3, abs=2e-4)
    key = solved(*formulas, **keys).render("md")
    assert r"\frac{dL}{dq} \cdot \frac{dq}{dh} \cdot \frac{dh}{dz} \cdot \frac{dz}{dw}" in key


def test_labels_and_own_mistakes_are_marked_and_asked(tmp_path):
    (tmp_path / "quiz.toml").write_text(SPEC, encoding="utf-8")
    workbook.build(tmp_path / "quiz.toml", tmp_path / "out", formats="md,html,pdf,docx,moodle")
    rows = [("5, 4, 2", "cat."), ("1, 3, 2", "Dog"), ("5, 4, 2", "鸟"), ("5, 4, 2", "cow")]
    with (tmp_path / "in.csv").open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows(
            [("student", "variant", "1a", "1b"), *((f"s{i}", 1, *r) for i, r in enumerate(rows))]
        )
    marks = [student.parts for student in workbook.grade(tmp_path / "out", tmp_path / "in.csv").students]
    assert [parts[1].verdict for parts in marks] == ["right", "carried", "wrong", "unreadable"]
    assert (marks[1][0].mistake, marks[2][1].mistake) == ("得分-1", "c-1")
    assert "the <b>bias</b>" in marks[1][0].note
    [quiz] = (path.read_text(encoding="utf-8") for path in (tmp_path / "out").rglob("*.xml"))
    assert "bias" in quiz and "<b>bias" not in quiz and "=Cat" in quiz


def test_an_own_mistake_is_set_as_a_slip():
    formulas = [
        {"formula": "z = 3b + 1", "mistakes": [{"formula": "3b", "say": "No bias.", "name": "bias"}]},
        "y = z^2",
    ]
    keys = {"prompt": "Find it.", "values": VALUES, "formulas": formulas}
    assert "line: No bias. It" in workbook.solve("find-the-slip", of="custom", mistake="bias", **keys).render("md")


def test_the_docs_list_every_function():
    table = PAGE.partition("### Functions")[2].partition("###")[0]
    listed = {name for cell in re.findall(r"^\|(.*?)\|", table, re.MULTILINE) for name in re.findall(r"`(\w+)`", cell)}
    assert listed == {*FUNCTIONS, *WORD_FUNCTIONS}


@pytest.mark.parametrize(
    ("formulas", "message"),
    [
        (["m = mode(x)"], "`mode` is not a function"),
        (["s = x_1/n"], "in terms of n"),
        (["y = sum(x)", "g = dy/dx_1"], "names the entry"),
    ],
)
def test_a_formula_that_cannot_be_worked_says_what_to_write(formulas, message):
    with pytest.raises(InputError, match=message):
        workbook.solve("custom", prompt="Find it.", values={"x": [1, 2]}, formulas=formulas)


def test_a_formula_after_a_label_has_its_own_sentence():
    formulas = [{"formula": "c = argmax(x)", "labels": ["cat", "dog"]}, "m = mean(x)"]
    key = str(workbook.solve("custom", prompt="Find it.", values={"x": [1, 2]}, formulas=formulas, ask=["c", "m"]))
    assert "Next, find m." in key.partition("“dog”")[2]
