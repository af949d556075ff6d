"""Questions at the edges of a kind, whose sheet or key could mislead."""

from fractions import Fraction

import pytest

from workbook import solve
from workbook.errors import InputError
from workbook.files.toml_text import read_assignments

VECTORS = {"w": [3, 1], "x": [3, 1], "A": [2, 2]}


def words(kind, **keys):
    return " ".join(str(solve(kind, **keys)).split())


def test_a_number_can_be_added_to_a_one_by_one_product():
    assert "wᵀ x + 1 has shape (1, 1)" in words("shapes", shapes=VECTORS, find=["w^T x + 1"])


def test_a_question_on_shapes_says_when_a_one_by_one_factor_is_no_number():
    assert "treat a 1 × 1 factor as a matrix" in words("shapes", shapes=VECTORS, find=["(w^T x) A"])
    assert "treat a 1 × 1" not in words("shapes", shapes=VECTORS, find=["w^T x"])


@pytest.mark.parametrize(
    ("values", "formula", "taken", "answer"),
    [
        ({"P": 100, "r": 0.1, "T": 2}, "A = P(1 + r)^T", "T = 2", "A = 121"),
        ({"x": [5, 7, 9], "i": 3}, "m = x_i", "i = 3", "m = 9"),
        ({"w": [1, 2], "x": [3, 4], "T": 2}, "z = w^T x / T", "T = 2", "z = 5.5"),
    ],
)
def test_an_own_question_gives_every_value_that_it_needs(values, formula, taken, answer):
    question, _, key = words("custom", prompt="Find it.", values=values, formulas=[formula]).partition("Solution.")
    assert taken in question
    assert f"Answer. {answer}" in key


@pytest.mark.parametrize(
    ("kind", "keys", "said"),
    [
        ("matrix-law", {"matrices": {"A": [[1, 2], [2, 4]]}, "left": "A - A", "right": "0"}, "Add a zero matrix"),
        ("shapes", {"shapes": VECTORS, "find": ["w·x"]}, r"write `w\^T x` for a dot product"),
        ("metrics", {"actual": "250,000, 310,000", "predicted": "1, 2, 3, 4"}, "`250,000` looks like one number"),
    ],
)
def test_what_would_be_taken_for_another_question_is_refused(kind, keys, said):
    with pytest.raises(InputError, match=said):
        solve(kind, **keys)


def test_a_list_on_the_command_line_is_not_split_within_a_number():
    with pytest.raises(InputError, match="`250,000` looks like one number"):
        read_assignments(["y=[250,000, 310,000]"])


def test_the_row_numbers_that_pandas_writes_are_no_feature(tmp_path):
    (tmp_path / "d.csv").write_text(",x,y\n0,1,2\n1,2,3\n2,4,7\n3,7,8\n")
    assert list(solve("fit", data=tmp_path / "d.csv").answers["theta"]) == [Fraction(4, 3), Fraction(22, 21)]


def test_a_model_that_does_as_well_on_the_test_rows_is_not_said_to_overfit():
    data = {"curve": "2x + 1", "range": [0, 5], "samples": 12, "noise": 1, "seed": 2}
    models = [{"degree": 1}, {"degree": 6}, {"degree": 6, "ridge": 1}]
    assert "Model 2 beats model 3" in words("model-comparison", data=data, models=models, test_size=0.3)


def test_none_of_the_above_stays_last():
    for seed in range(8):
        text = words("choice", prompt="Which?", right="None of the above", wrong=["2", "3"], seed=seed)
        assert "(C) None of the above" in text


@pytest.mark.parametrize(
    ("kind", "keys", "message"),
    [
        ("matrix", {"find": "A +"}, "`find`: cannot read"),
        ("matrix-law", {"left": "A", "right": "A +"}, "`right`: cannot read"),
        ("shapes", {"find": ["A +"]}, "`find`: cannot read"),
        ("derivative", {"f": "2^x", "at": 100_000}, "beyond 10.* Give another `at`"),
        ("descent", {"f": "log(x, 1)", "start": 2}, "divides by 0"),
        # Three samples give the intercept a curvature of 6.
        ("regression-descent", {"rate": 0.5, "loss": "sum", "intercept": True}, "`rate` is too large .* below 1/3"),
    ],
)
def test_a_refusal_names_the_key_at_fault(kind, keys, message):
    with pytest.raises(InputError, match=message):
        solve(kind, **keys)
