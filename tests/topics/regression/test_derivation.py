import pytest

from workbook import check, solve
from workbook.errors import InputError, VerificationError
from workbook.exercise.steps import Table
from workbook.maths.notation.calculator import to_calculator
from workbook.topics.regression.matrix_calculus import Algebra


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


def test_ridge_may_cite_what_the_normal_equation_derived():
    whole, cited = solve("derivation", of="ridge"), solve("derivation", of="ridge", cite=True)
    assert cited.answers == whole.answers
    assert [text in str(whole) and text not in str(cited) for text in ("multiply out", "(θ + h)ᵀ A")] == [True] * 2


def test_a_letter_that_is_in_use_is_refused():
    with pytest.raises(InputError, match="already stands for"):
        solve("derivation", of="ridge", weight_symbol="X")


def test_each_topic_is_drawn():
    topics = {solve("derivation", seed=seed).given["of"] for seed in range(12)}
    assert topics == {"normal-equation", "ridge", "loss-gradient"}


@pytest.mark.parametrize(
    ("loss", "factor"), [("half-mean", "(1/m)*"), ("mean", "(2/m)*"), ("half-sum", ""), ("sum", "2*")]
)
def test_the_form_of_the_loss_scales_the_gradient_and_leaves_the_minimum(loss, factor, tmp_path):
    keys = {"loss": loss, "samples": 40, "features": 3}
    summed, ridge = (solve("derivation", of=topic, **keys) for topic in ("loss-gradient", "ridge"))
    assert to_calculator(summed.answers["result"]) == f"{factor}sum((theta^T*x_j - y_j)*x_j, j, 1, m)"
    assert to_calculator(ridge.answers["result"]) == "(X^T*X + lambda*D)^-1*X^T*y"
    for name, solved in (("summed", summed), ("ridge", ridge)):
        (tmp_path / f"{name}.md").write_text(solved.render("md"), encoding="utf-8")
    assert not check(tmp_path).findings


@pytest.mark.parametrize(("topic", "shapes"), [("ridge", [(40, 4), (4, 4)]), ("loss-gradient", [(40, 4), (40, 1)])])
def test_with_sizes_the_shapes_are_asked_for_as_numbers(topic, shapes):
    parts = solve("derivation", of=topic, samples=40, features=3).exercise.solution.parts
    assert [part.answer for part in parts[:2]] == shapes


def test_a_topic_alone_is_the_general_exercise():
    assert not {"loss", "samples", "features"} & solve("derivation", of="ridge").given.keys()


@pytest.mark.parametrize("keys", [{}, {"of": "ridge", "samples": "drawn"}, {"features": 900}, {"samples": 3}])
def test_a_draw_pastes_back(keys):
    drawn = solve("derivation", **keys)
    assert {"samples", "features"} <= drawn.given.keys()
    assert str(solve("derivation", **drawn.given)) == str(drawn)


def test_independent_columns_need_more_samples_than_features():
    with pytest.raises(InputError, match="cannot be independent"):
        solve("derivation", of="normal-equation", samples=3, features=3)


@pytest.mark.parametrize(
    ("topic", "step"),
    [
        ("ridge", "expanded"),
        ("ridge", "collected"),
        ("ridge", "solution"),
        ("loss-gradient", "slope"),
        ("loss-gradient", "residual_partial"),
    ],
)
def test_a_false_step_is_stopped(monkeypatch, topic, step):
    right = getattr(Algebra, step)
    monkeypatch.setattr(Algebra, step, lambda *arguments: 2 * right(*arguments))
    with pytest.raises(VerificationError, match="is false"):
        solve("derivation", of=topic)


@pytest.mark.parametrize(("step", "place"), [("gradient", 0), ("gradient", 1), ("equation", 0), ("equation", 1)])
def test_a_false_half_of_a_step_is_stopped(monkeypatch, step, place):
    right = getattr(Algebra, step)

    def broken(*arguments):
        return tuple(2 * side if k == place else side for k, side in enumerate(right(*arguments)))

    monkeypatch.setattr(Algebra, step, broken)
    with pytest.raises(VerificationError, match="is false"):
        solve("derivation", of="ridge")
