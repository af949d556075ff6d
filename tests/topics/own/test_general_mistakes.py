import json

import pytest

import workbook
from workbook.errors import InputError
from workbook.exercise.attempts import Attempt
from workbook.exercise.settings import Settings
from workbook.topics.own.kinds.custom import KIND

VALUES = {"a": 7, "b": 13, "c": 24}
SLIP = """
[[exercise]]
kind = "find-the-slip"
of = "custom"
prompt = 'WORDS $y = <<a>> x + <<b>>$ at $x = <<x>>$, and then $z = 3(y - 2)$.'
values = { a = { from = 2, to = 90 }, b = { from = 2, to = 90 }, x = { from = 3, to = 9 } }
formulas = ["y = a x + b", "d = y - 2", "z = 3d"]
ask = ["z", "y"]
"""


def mistaken(formula, mistake, values=VALUES, **keys):
    given = KIND.read({"prompt": "Find it.", "values": values, "formulas": [formula], **keys})
    return KIND.rework(given, Attempt(0, [], Settings(), mistake))


@pytest.mark.parametrize(
    ("formula", "mistake", "expected"),
    [
        ("y = a b + c", "sign-changed", 91 - 24),
        ("y = 2(a b - c)", "sign-changed", 2 * (91 + 24)),
        ("y = a b + c", "term-left-out", 91),
        ("y = a (b + c)", "bracket-dropped", 91 + 24),
        ("y = 100 - (b + c)", "bracket-dropped", 100 - 13 + 24),
        ("y = 200 - a (b - c)", "bracket-dropped", 200 - 91 - 24),
        ("y = 2/c", "fraction-inverted", 12),
        ("y = a + b^2", "exponent-multiplied", 7 + 26),
        ("y = a c", "factors-added", 31),
    ],
)
def test_each_mistake_is_the_one_that_its_name_says(formula, mistake, expected):
    assert mistaken(formula, mistake) == expected


@pytest.mark.parametrize(
    ("formula", "mistake"),
    [
        ("y = b + a", "sign-changed"),  # 6 has one digit
        ("y = a b", "factors-added"),  # so has 20
        ("y = 2b + 1", "term-left-out"),  # 26 is next to 27
        ("y = c + b", "term-left-out"),  # 24 is only copied
        ("f(x) = a x + b", "sign-changed"),
    ],
)
def test_a_mistake_is_not_named_on_slight_evidence(formula, mistake):
    assert mistaken(formula, mistake) is None


def test_no_mistake_is_made_with_a_value_that_the_student_never_sees():
    assert mistaken("y = a b + c", "sign-changed", hidden=["c"]) is None


def test_a_slip_is_printed_as_the_mistaken_operation():
    keys = {"prompt": "Find $z = 3(<<a>> <<b>> + <<c>>)$.", "values": VALUES, "formulas": ["y = a b + c", "z = 3y"]}
    solution = workbook.solve("find-the-slip", of="custom", mistake="sign-changed", **keys)
    assert solution.answers == {"step": 1, "value": 115}
    assert "7 × 13 − 24 = 67" in str(solution) and "3 × 67 = 201" in str(solution)
    assert "finding y from a b + c" in str(solution)
    with pytest.raises(InputError, match="two lines or more"):
        workbook.solve("find-the-slip", of="custom", **keys | {"formulas": ["y = a b + c"]})


def test_a_drawn_question_hides_a_slip_whatever_its_words(tmp_path):
    drawn = []
    for words in ("Find", "Work out"):
        (spec := tmp_path / "quiz.toml").write_text(SLIP.replace("WORDS", words), encoding="utf-8")
        workbook.build(spec, out := tmp_path / words, formats="md", variants=4, seed=1)
        assert not workbook.check([spec, out]).findings
        exercises = [paper["exercises"][0] for paper in json.loads((out / "answers.json").read_bytes())["variants"]]
        drawn.append([(one["given"]["values"], one["answers"]) for one in exercises])
    assert drawn[0] == drawn[1]
    for values, answers in drawn[0]:
        y = values["a"] * values["x"] + values["b"]
        assert int(answers["value"]) == [y, y - 2, 3 * (y - 2)][int(answers["step"]) - 1]
