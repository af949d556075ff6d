"""A name or a formula must stay the same through a build, a reprint, a check of the key and the marking."""

import pytest

import workbook


def built(folder, exercise):
    (folder / "spec.toml").write_text(f"exercise = [{{ {exercise} }}]", encoding="utf-8")
    workbook.build(folder / "spec.toml", folder / "out", formats="md")
    return folder / "out"


@pytest.mark.parametrize(
    "keys",
    [
        r"f = 'x \sqrt[3]{x}'",
        r"f = 'tan(x/\mathrm{RSS}) + log3(\mathrm{RSS})'",
        "f = '(a x) (x + 1)'",
        "f = 'w_{ij} x^2 + V_max x'",
        "f = 'tax cost^2', variable = 'cost'",
        "f = 'λ e^(-λ x)', variable = 'λ'",
    ],
)
def test_a_key_is_reprinted_as_it_was_and_passes_the_checker(tmp_path, keys):
    out = built(tmp_path, f"kind = 'derivative', {keys}")
    workbook.build(out / "answers.json", tmp_path / "again")
    assert (tmp_path / "again/key.md").read_bytes() == (out / "key.md").read_bytes()
    assert not workbook.check(out / "key.md").findings


@pytest.mark.parametrize(
    ("exercise", "label", "response"),
    [
        ("kind = 'derivative', f = 'ŷ x^2'", "1", "2*y_hat*x"),
        ("kind = 'derivative', f = 'price cost^2', variable = 'cost'", "1", "2 cost price"),
        ("kind = 'tangent', f = 'y^2', variable = 'y', at = 3", "1b", "Y - 9 = 6(y - 3)"),
    ],
)
def test_a_right_answer_in_the_sheets_own_names_is_right(tmp_path, exercise, label, response):
    out = built(tmp_path, exercise)
    (tmp_path / "in.csv").write_text(f"variant,{label}\n1,{response}\n", encoding="utf-8")
    [student] = workbook.grade(out, tmp_path / "in.csv").students
    assert [part.verdict for part in student.parts if part.label == label] == ["right"]
