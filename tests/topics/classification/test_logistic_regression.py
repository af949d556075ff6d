import numpy as np
import pytest

from workbook import solve
from workbook.errors import InputError


def worked(**keys):
    answers = solve("logistic-regression", **keys).answers
    return {name: np.array(answers[name], dtype=float) for name in ("probabilities", "losses", "path")}


@pytest.mark.parametrize(("loss", "combine"), [("mean", np.mean), ("sum", np.sum)])
def test_the_steps_agree_with_numpy(loss, combine):
    x, y, w = np.array([[1, 1, 2], [1, 2, -1], [1, 0, 1]]), np.array([1, 0, 0]), np.array([0.1, 0.2, -0.3])
    answers = worked(x=x[:, 1:].tolist(), y=y.tolist(), start=w.tolist(), rate=0.5, steps=2, loss=loss)
    assert np.allclose(answers["probabilities"], 1 / (1 + np.exp(-x @ w)))
    for step in range(2):
        w = w - 0.5 * combine((1 / (1 + np.exp(-x @ w)) - y)[:, None] * x, axis=0)
        assert np.allclose(answers["path"][step], w)
        assert np.isclose(answers["losses"][step + 1], combine(np.logaddexp(0, x @ w) - y * (x @ w)))


@pytest.mark.parametrize("rounding", ["exact", "carried"])
def test_scores_in_the_hundreds_keep_a_finite_loss(rounding):
    answers = worked(x=[300, -500, 200], y=[0, 1, 1], start=[0, 1], rate=0.001, steps=1, rounding=rounding)
    assert answers["losses"][0] == pytest.approx(800 / 3, abs=1e-4)


def test_one_sample_is_enough():
    assert worked(x=[[3, 2]], y=[1], rate=0.1, steps=1)["path"].tolist() == [[0.05, 0.15, 0.1]]


def test_other_labels_are_refused():
    with pytest.raises(InputError, match="the label -1"):
        worked(x=[1, 2], y=[-1, 1])
