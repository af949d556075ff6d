import json
from decimal import Decimal
from fractions import Fraction

import pytest

import workbook
from workbook.answers.writing import write_answer
from workbook.building.stored.answers_file import to_json
from workbook.exercise.readers import number


def test_a_value_is_exact_up_to_200_characters():
    assert write_answer(10**199) == "1" + "0" * 199
    assert write_answer(10**200) == "1.0000000000000000000e+200"


def test_a_value_too_long_for_str_becomes_a_decimal():
    assert write_answer([Fraction(10**5000 + 1, 3 * 10**5000)]) == ["0.33333333333333333333"]


@pytest.mark.parametrize("digits", ["-1.2345678901234567891e-30", "1.2345678901234567891e250", "0.5"])
def test_a_decimal_reads_back_to_its_value(digits):
    assert number(write_answer(Decimal(digits))) == Fraction(digits)


def test_the_layout_is_json():
    value = {"title": 'θ "1"\n', "empty": {}, "variants": [{"id": None, "path": [["1/15"], []]}]}
    assert json.loads(to_json(value)) == value


@pytest.mark.parametrize(("stored", "notes"), [("x*e^x + e^x", 0), ("x*e^x", 1)])
def test_a_reprint_notes_a_changed_formula_but_not_another_form_of_it(tmp_path, stored, notes):
    (tmp_path / "spec.toml").write_text('exercise = [{ kind = "derivative", f = "x e^x" }]')
    workbook.build(tmp_path / "spec.toml", tmp_path / "out", formats="md")
    answers = tmp_path / "out" / "answers.json"
    document = json.loads(answers.read_text(encoding="utf-8"))
    [exercise] = document["variants"][0]["exercises"]
    exercise["answers"]["derivative"] = exercise["parts"][0]["answer"] = stored
    answers.write_text(json.dumps(document))
    assert len(workbook.build(answers, tmp_path / "again").notes) == notes
