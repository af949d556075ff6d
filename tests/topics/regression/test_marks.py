"""Carried errors, named mistakes and hidden slips of the regression kinds, as a marker meets them."""

import csv

import pytest

from workbook import build, check, grade, solve

SIZED = 'kind = "derivation"\nof = "normal-equation"\nsamples = 40\nfeatures = 3'
MATRICES, SUMS = (f'kind = "derivation"\nof = "{topic}"' for topic in ("normal-equation", "loss-gradient"))
THRESHOLD = 'kind = "soft-threshold"\npenalty = 0.5\nz = '
SLIP = 'kind = "find-the-slip"\nof = "derivation"\nderivation = "{}"\nmistake = "{}"'
MODEL = 'kind = "normal-equation"\nask_model = true\nx = [1, 2, 3]\ny = [2, 4, 6]'
ROUNDED = 'kind = "normal-equation"\nask_model = true\nintercept = false\nx = [10, 31]\ny = [1, 20]'
RESULT = "(X^T X)^-1 X^T y"


def marked(folder, exercise, responses):
    """Returns each part's known mistake, or else its verdict."""
    spec, typed = folder / "spec.toml", folder / "responses.csv"
    spec.write_text(f"[[exercise]]\n{exercise}\n")
    build(spec, folder / "out", formats=["md"], variants=1)
    labels = ["1"] if len(responses) == 1 else [f"1{letter}" for letter in "abcd"[: len(responses)]]
    with typed.open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows([["student", "variant", *labels], ["s", 1, *responses]])
    [student] = grade(folder / "out", typed).students
    return [part.mistake or part.verdict for part in student.parts]


@pytest.mark.parametrize(
    ("exercise", "responses", "expected"),
    [
        (MODEL, ["(0, 2)", "y = 2x", "(0, 0, 0)"], ["right"] * 3),
        (MODEL, ["(1, 3)", "1 + 3x", "(2, 3, 4)"], ["wrong", "carried", "carried"]),
        (MODEL, ["(sqrt(2), 3)", "3x", "(2, 3, 4)"], ["wrong"] * 3),
        (ROUNDED, ["0.5938", "0.5938x", "1"], ["right", "right", "wrong"]),
        (ROUNDED, ["0.5938", "y = 0.5938x", "1"], ["right", "right", "wrong"]),
        (ROUNDED, ["630/1061", "y = 630x/1061", "1"], ["right", "right", "wrong"]),
        (THRESHOLD + "0.3", ["-0.2"], ["side-unchecked"]),
        (THRESHOLD + "2", ["2.5"], ["sign-unchanged"]),
        (THRESHOLD + "-2", ["-2.5"], ["sign-unchanged"]),
        (
            SIZED,
            ["(40, 3)", "(3, 3)", "(X^T X theta - X^T y)/m", RESULT],
            ["ones-forgotten", "carried", "right", "right"],
        ),
        (SIZED, ["(7, 7)", "(7, 7)", "0", "0"], ["wrong"] * 4),
        (MATRICES, ["(1/m)(X^T X theta + X^T y)", f"-{RESULT}"], ["wrong", "carried"]),
        (MATRICES, ["(X^T X theta - 2 X^T y)/(2m)", f"2{RESULT}"], ["factor-lost", "carried"]),
        (MATRICES, ["(2 X^T X theta - X^T y)/(2m)", f"0.5{RESULT}"], ["cross-term-lost", "carried"]),
        (MATRICES, ["X^T (X theta - y)/m", f"-{RESULT}"], ["right", "sign-unchanged"]),
        (MATRICES, ["theta - X^T y", "X^T y"], ["wrong", "wrong"]),
        (MATRICES, ["m", "X^T y"], ["wrong", "wrong"]),
        (MATRICES, ["sin(m) X^T X theta - X^T y", "X^T y"], ["wrong", "wrong"]),
        (
            SUMS,
            [f"sum((theta^T x_j - y_j) {x}, j, 1, m)/(2m)" for x in ("x_(j,k)", "x_j")],
            ["factor-lost", "carried"],
        ),
        (SUMS, ["theta_k", "theta"], ["wrong", "wrong"]),
        (SLIP.format("normal-equation", "sign-unchanged"), ["4", "X^T y"], ["right", "right"]),
        (SLIP.format("normal-equation", "factor-lost"), ["3", "X^T (X theta - y)/m"], ["right", "right"]),
        (SLIP.format("loss-gradient", "by-the-feature"), ["3", "x_(j,k)"], ["right", "right"]),
        (SLIP.format("loss-gradient", "factor-lost"), ["2", "2r"], ["right", "right"]),
    ],
)
def test_responses_earn_what_a_teacher_would_give(exercise, responses, expected, tmp_path):
    assert marked(tmp_path, exercise, responses) == expected


def test_an_error_on_the_training_rows_is_named(tmp_path):
    # scikit-learn holds out the third of four rows with seed 0. The other three lie on y = x, but for ±1 and ∓2.
    (tmp_path / "data.csv").write_text("x,y\n1,2\n2,0\n9,13\n3,4\n")
    exercise = 'kind = "model-comparison"\ndata = "data.csv"\ntest_size = 0.25\nsplit_seed = 0\nmodels = [{}, {}]'
    assert marked(tmp_path, exercise, ["2", "16"]) == ["training-rows", "right"]


@pytest.mark.parametrize("lang", ["en", "zh"])
@pytest.mark.parametrize("of", ["derivation", "soft-threshold"])
def test_a_hidden_slip_pastes_back_and_its_key_has_no_false_line(of, lang, tmp_path):
    for seed in range(6):
        solved = solve("find-the-slip", of=of, seed=seed, lang=lang)
        assert str(solve("find-the-slip", **solved.given, lang=lang)) == str(solved)
        (tmp_path / f"{seed}.md").write_text(solved.render("md"), encoding="utf-8")
    assert not check(tmp_path).findings


def test_the_lines_after_a_slip_in_a_derivation_go_on_from_it():
    text = str(solve("find-the-slip", of="derivation", derivation="normal-equation", mistake="cross-term-lost"))
    assert "θ = (1/2)(Xᵀ X)⁻¹ Xᵀ y" in text
