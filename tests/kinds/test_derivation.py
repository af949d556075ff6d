from dataclasses import replace

import pytest

from workbook import solve
from workbook.errors import InputError, VerificationError
from workbook.methods import matrix_calculus
from workbook.notation.calculator import to_calculator
from workbook.steps import Table


@pytest.mark.parametrize(
    ("topic", "result"),
    [
        ("normal-equation", "(X^T*X)^-1*X^T*y"),
        ("ridge", "(X^T*X + lambda*D)^-1*X^T*y"),
        ("loss-gradient", "(1/m)*sum((theta^T*x_j - y_j)*x_j, j, 1, m)"),
    ],
)
def test_the_result_is_the_textbooks(topic, result):
    assert to_calculator(solve("derivation", of=topic).answers["result"]) == result


def test_the_key_fills_in_the_shapes_that_the_sheet_leaves_blank():
    solution = solve("derivation", of="normal-equation").exercise.solution
    [blank], [filled] = ([b for b in blocks if isinstance(b, Table)] for blocks in (solution.aids, solution.steps))
    shapes = {to_calculator(of): to_calculator(shape) for of, shape in filled.rows}
    assert (shapes["X"], shapes["X^T*X"], shapes["X^T*y"]) == ("m*(n + 1)", "(n + 1)*(n + 1)", "(n + 1)*1")
    assert blank.rows == tuple((of, None) for of, _ in filled.rows)


@pytest.mark.parametrize("topic", ["normal-equation", "ridge", "loss-gradient"])
@pytest.mark.parametrize("letter", ["w", "v"])
def test_the_instructors_letter_replaces_theta(topic, letter):
    text = solve("derivation", of=topic, weight_symbol=letter).render("md")
    assert f"J({letter})" in text
    assert "theta" not in text


def test_a_letter_that_is_in_use_is_refused():
    with pytest.raises(InputError, match="already stands for"):
        solve("derivation", of="ridge", weight_symbol="X")


def test_each_topic_is_drawn():
    topics = {solve("derivation", seed=seed).given["of"] for seed in range(12)}
    assert topics == {"normal-equation", "ridge", "loss-gradient"}


@pytest.mark.parametrize("line", ["expanded", "collected", "gradient", "moments", "coefficients"])
def test_a_false_matrix_line_is_stopped(monkeypatch, line):
    derive = matrix_calculus.derive_normal_equation

    def broken(weights, *, ridge):
        lines = derive(weights, ridge=ridge)
        return replace(lines, **{line: 2 * getattr(lines, line)})

    monkeypatch.setattr(matrix_calculus, "derive_normal_equation", broken)
    with pytest.raises(VerificationError, match="is false"):
        solve("derivation", of="ridge")


@pytest.mark.parametrize("line", ["termwise", "chained", "residual_partial", "partial", "gradient"])
def test_a_false_summation_line_is_stopped(monkeypatch, line):
    derive = matrix_calculus.derive_loss_gradient

    def broken(weights):
        return replace(derive(weights), **{line: 2 * getattr(derive(weights), line)})

    monkeypatch.setattr(matrix_calculus, "derive_loss_gradient", broken)
    with pytest.raises(VerificationError, match="is false"):
        solve("derivation", of="loss-gradient")
