import pytest

from workbook.errors import InputError
from workbook.exercise.kind import Kind
from workbook.marking.question import Question
from workbook.marking.verdicts import mark_exercise

LINE = {"x": [1, 2, 3], "y": [2, 3, 7], "intercept": True}
PAIR = {"matrices": {"A": [[1, 2], [3, 4]], "B": [[0, 1], [1, 0]]}}
ENTROPY = {"prompt": "Find it, in bits.", "values": {"a": 4}, "formulas": ["H = a/2"]}


def verdict(tmp_path, kind, given, answers, typed, **fields):
    """Marks the last part of a record that has, like those of release 0.1.0, no names and no types."""
    parts = [{"label": str(number), "answer": one, "points": 1} | fields for number, one in enumerate(answers)]
    question = Question({"kind": kind, "given": given, "answers": {}, "parts": parts}, tmp_path, "test")
    return mark_exercise(question, [*answers[:-1], typed], [""] * len(answers))[-1].verdict


@pytest.mark.parametrize(
    ("kind", "given", "answers", "typed", "wanted"),
    [
        ("choice", {"prompt": "?", "right": "ten", "wrong": ["two"], "order": [2, 1]}, ["B"], "Ten", "right"),
        ("custom", ENTROPY, ["2"], "2 bits", "right"),
        ("derivative", {"f": "ln(x - 5)"}, ["1/(x - 5)"], "1/|x - 5|", "unreadable"),
        ("derivative", {"f": "t^2", "variable": "t", "at": 3}, ["2*t", "6"], "6t", "wrong"),
        ("gradient", {"f": "u*v", "variables": ["v", "u"]}, ["(u, v)"], "f_u = v, f_v = u", "right"),
        ("tangent", {"f": "x^2", "at": 3}, ["6", "6*x - 9"], "y - 9 = 6(x - 3)", "right"),
        ("tangent", {"f": "x^2", "at": 3}, ["6", "6*x - 9"], "2x = 6x - 9", "unreadable"),
        ("normal-equation", LINE, ["(-1, 2.5)"], "y = 2.5x - 1", "right"),
        ("matrix", PAIR | {"find": "2*A"}, ["[[2, 4], [6, 8]]"], "2[[1, 2], [3, 4]]", "wrong"),
        ("matrix", PAIR | {"find": "2*A"}, ["[[2, 4], [6, 8]]"], "1/2 [[4, 8], [12, 16]]", "right"),
        ("matrix-law", PAIR, ["[[2, 1], [4, 3]]", "[[3, 4], [1, 2]]", "false"], "No", "right"),
        ("shapes", {}, ["(5, 3)"], "5 by 3", "right"),
        ("shapes", {}, ["undefined"], "not defined", "right"),
        ("derivation", {}, ["(5, 3)"], "5x3", "right"),
        ("learning-rate", {}, ["1", "0.04", "converges"], "收敛", "right"),
        ("stationary-points", {"f": "x^3 - 3*x"}, ["(-1, 1)", "(maximum, minimum)"], "max, min", "right"),
        ("stationary-points", {"f": "x^3 + 3*x"}, ["none"], "no stationary points", "right"),
    ],
)
def test_a_released_part_is_marked_as_its_kind_asked(tmp_path, kind, given, answers, typed, wanted):
    assert verdict(tmp_path, kind, given, answers, typed) == wanted


@pytest.mark.parametrize("fields", [{"type": "poem"}, {"type": ["number"]}, {"type": "option", "options": 3}])
def test_a_damaged_type_is_reported(tmp_path, fields):
    with pytest.raises(InputError, match="damaged"):
        verdict(tmp_path, "custom", ENTROPY, ["2"], "2.0", **fields)


@pytest.mark.parametrize(
    ("keys", "typed"),
    [
        ('kind = "normal-equation", x = [1, 2, 3], y = [2, 3, 7]', "y = 2.5x - 1"),
        ('kind = "derivative", f = "x^2 ln(x)"', "x(2ln x + 1)"),
        ('kind = "choice", prompt = "Which?", right = "ten", wrong = ["two"]', "ten"),
    ],
)
def test_a_right_answer_is_marked_without_working_the_exercise(question_of, monkeypatch, keys, typed):
    question = question_of(keys)
    monkeypatch.setattr(Kind, "read", lambda *_: pytest.fail("the exercise was worked"))
    assert mark_exercise(question, [typed], [""])[0].verdict == "right"
