import pytest

from workbook import check, solve
from workbook.errors import InputError
from workbook.exercise import readers
from workbook.exercise.attempts import Attempt
from workbook.exercise.settings import Settings
from workbook.topics.calculus.kinds.stationary_points import KIND


def with_slip(**keys):
    return solve("find-the-slip", of="stationary-points", **keys)


def test_a_zero_of_the_wrong_sign_is_tested_where_the_student_put_it():
    # The derivative is 3x(x − 2).
    solved = with_slip(f="x^3 - 3x^2", mistake="zero-sign")
    assert solved.answers == {"step": 4, "value": readers.formula("2")}
    assert "x₂ ≠ −2" in str(solved)
    assert "neither a minimum nor a maximum at −2" in str(solved)


def test_a_negative_square_changes_the_nature():
    solved = with_slip(f="x^3 - 3x", mistake="negative-square")
    assert solved.answers["value"] == 9
    assert "3 × (−2²) − 3 = −15" in str(solved)
    assert "neither a minimum nor a maximum at −1" in str(solved)


def test_the_points_follow_from_a_wrong_derivative():
    text = str(with_slip(f="x/(x^2 + 1)", mistake="quotient-order"))
    assert "a maximum at −1" in text
    assert "a minimum at 1" in text


def test_a_wrong_derivative_that_cannot_be_solved_is_blamed_on_the_slip():
    with pytest.raises(InputError, match="cannot go on after the slip"):
        with_slip(f="x e^x - e^x", mistake="product-of-derivatives", step=3)


def test_zeros_of_the_wrong_sign_are_a_named_mistake():
    def rework(f):
        return KIND.rework(KIND.read({"f": f}), Attempt(0, [], Settings(), "zero-sign"))

    assert rework("x^3 - 3x^2") == [readers.formula("-2"), readers.formula("0")]
    assert rework("x^3 - 3x") is None


def test_a_books_natures_follow_its_own_order_of_the_points(tmp_path):
    spec = tmp_path / "book.toml"
    printed = 'points = [1, -1], nature = ["minimum", "maximum"]'
    spec.write_text(f'exercise = [{{ kind = "stationary-points", f = "x^3 - 3x", printed = {{ {printed} }} }}]')
    assert [finding.written for finding in check(spec).findings] == ["1"]
