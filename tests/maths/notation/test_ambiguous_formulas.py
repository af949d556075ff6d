import json

import pytest

import workbook


@pytest.mark.parametrize("kind", ["derivative", "gradient", "descent", "first-principles"])
@pytest.mark.parametrize(
    "f", ["x^T A x", r"x^\top x", "(A x - b)^T (A x - b)", "xᵀx", "(y - X w)^t (y - X w)", "x^H A x"]
)
def test_a_transpose_is_refused(kind, f):
    with pytest.raises(workbook.InputError, match="transpose"):
        workbook.solve(kind, f=f)


@pytest.mark.parametrize(
    ("f", "variable", "at", "slope"),
    [("2^T", "T", 0, "ln(2)"), ("a^T", "T", 0, "ln(a)"), ("(1 + r)^T", "r", 1, "T*2^(T - 1)")],
)
def test_a_power_named_t_is_worked(f, variable, at, slope):
    assert (
        json.loads(workbook.solve("derivative", f=f, variable=variable, at=at).render("json"))["answers"]["value"]
        == slope
    )


@pytest.mark.parametrize(
    ("kind", "keys"),
    [
        ("derivative", {"f": "x^1/2"}),
        ("derivative", {"f": "3x**-3 / 2"}),
        ("derivative", {"f": "x", "at": "4^1/2"}),
        ("custom", {"prompt": "Find it.", "formulas": ["y = 9^1/2"]}),
    ],
)
def test_a_fraction_after_a_power_needs_brackets(kind, keys):
    with pytest.raises(workbook.InputError, match="two ways"):
        workbook.solve(kind, **keys)


def test_a_power_that_is_divided_pastes_back():
    given = workbook.solve("derivative", f="x^3/3 + x^(-2)/2", at=1).given
    assert workbook.solve("derivative", **given).answers["value"] == 0


def test_the_first_release_s_stored_formula_is_read_as_it_was(tmp_path):
    (tmp_path / "quiz.toml").write_text('[[exercise]]\nkind = "derivative"\nf = "x^(1)/2"')
    workbook.build(tmp_path / "quiz.toml", tmp_path / "out", formats="md")
    stored = tmp_path / "out/answers.json"
    assert "x^(1)/2" in stored.read_text()
    stored.write_text(stored.read_text().replace("x^(1)/2", "x^1/2"))
    assert not workbook.build(stored, tmp_path / "again").notes
