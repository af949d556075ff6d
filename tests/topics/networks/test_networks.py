import numpy as np
import pytest

import workbook
from workbook.errors import InputError
from workbook.exercise.attempts import Attempt
from workbook.exercise.settings import Settings
from workbook.topics import find_kind

ACTIVATIONS = {
    "identity": lambda z: z,
    "relu": lambda z: z * (z.real > 0),
    "tanh": np.tanh,
    "sigmoid": lambda z: 1 / (1 + np.exp(-z)),
    "softmax": lambda z: np.exp(z) / np.exp(z).sum(),
}
ONE_UNIT = {"x": [1], "target": [0], "weights": [[[1]]], "biases": [[0]], "activations": ["identity"], "rate": 1}


def flat(values):
    return [x for value in values for x in flat(value)] if isinstance(values, list) else [float(values)]


def loss_of(given, numbers):
    """The numbers are all the weights, and then all the biases."""
    a, y, rest = np.array(given["x"]), np.array(given["target"]), iter(numbers)
    weights = [np.array([[next(rest) for _ in row] for row in layer]) for layer in given["weights"]]
    for w, name in zip(weights, given["activations"], strict=True):
        a = ACTIVATIONS[name](w @ a + [next(rest) for _ in w])
    if given["loss"] == "half-sum":
        return ((a - y) ** 2).sum() / 2
    return -(y * np.log(a) + (0 if name == "softmax" else (1 - y) * np.log(1 - a))).sum()


@pytest.mark.parametrize(
    "keys",
    [
        {},
        {"activations": ["tanh", "sigmoid"], "units": [1, 1, 1]},
        {"activations": ["softmax", "identity", "softmax"], "units": [2, 3, 1, 2]},
        {"loss": "cross-entropy", "units": [3, 2, 3]},
        {"loss": "cross-entropy", "target": [0.3, 1]},
    ],
)
def test_backpropagation_agrees_with_complex_steps(keys):
    solved = workbook.solve("backpropagation", seed=3, **keys)
    given, answers = solved.given, solved.answers
    numbers = np.array(flat([given["weights"], given["biases"]]))
    slopes = np.array([loss_of(given, numbers + 1e-30j * step).imag * 1e30 for step in np.eye(len(numbers))])
    stepped = numbers - given["rate"] * slopes
    assert flat([answers["weight_gradients"], answers["bias_gradients"]]) == pytest.approx(slopes)
    assert flat([answers["new_weights"], answers["new_biases"]]) == pytest.approx(stepped)
    losses = [loss_of(given, numbers), loss_of(given, stepped)]
    assert flat([answers["loss"], answers["new_loss"]]) == pytest.approx(losses)
    assert losses[1] < losses[0]


@pytest.mark.parametrize(("rate", "remark"), [(0.5, "has improved"), (1, "has not improved"), (2, "too far")])
def test_the_key_says_what_the_step_did(rate, remark):
    assert remark in workbook.solve("backpropagation", **ONE_UNIT | {"rate": rate}).render("md")


def test_convolution_pads_strides_and_pools():
    solved = workbook.solve("convolution", seed=1, kernel=[[1, -2, 0], [3, 1, 2]], stride=2, padding=1, max_pool=2)
    windows = np.lib.stride_tricks.sliding_window_view(np.pad(solved.given["input"], 1), (2, 3))[::2, ::2]
    output = (windows * solved.given["kernel"]).sum(axis=(2, 3))
    assert solved.answers["output"] == output.tolist()
    assert solved.answers["pooled"] == output.reshape(2, 2, 2, 2).max(axis=(1, 3)).tolist()


@pytest.mark.parametrize("keys", [{}, {"q": [[300, 1]], "k": [[2, 1], [2, 0], [-1, 0]]}, {"q": [[1]], "k": [[2]]}])
def test_attention_agrees_with_numpy(keys):
    solved = workbook.solve("attention", seed=2, **keys)
    q, k, v = (np.array(solved.given[name]) for name in "qkv")
    weights = np.array([ACTIVATIONS["softmax"](row) for row in q @ k.T / np.sqrt(k.shape[1])])
    assert flat(solved.answers["weights"]) == pytest.approx(weights.ravel())
    assert flat(solved.answers["output"]) == pytest.approx((weights @ v).ravel())


@pytest.mark.parametrize(
    ("kind", "keys", "cause"),
    [
        ("backpropagation", ONE_UNIT | {"x": [1, 2]}, "inputs is 2 by `x`, but 1 by the columns of matrix 1"),
        ("backpropagation", ONE_UNIT | {"biases": [[0], [0]]}, "number of layers"),
        ("backpropagation", ONE_UNIT | {"loss": "cross-entropy"}, "needs probabilities"),
        ("backpropagation", ONE_UNIT | {"x": [300], "activations": ["sigmoid"]}, "saturates its sigmoid"),
        ("backpropagation", {"activations": ["softmax"], "target": [1, 1], "loss": "cross-entropy"}, "adds up to 1"),
        (
            "backpropagation",
            ONE_UNIT | {"activations": ["sigmoid"], "biases": [[20]], "loss": "cross-entropy", "rounding": "carried"},
            "a probability rounds to 0 or 1",
        ),
        ("convolution", {"input": [[1, 2]], "kernel": [[1], [2]]}, "`kernel` does not fit"),
        ("convolution", {"input": [[1, 2]], "kernel": [[1]], "max_pool": 2}, "`max_pool` does not fit"),
        ("attention", {"q": [[1, 2]], "k": [[1]]}, "rows of `q` have length 2"),
        ("attention", {"k": [[1], [2]], "v": [[1]]}, "each key a row"),
    ],
)
def test_a_refusal_names_its_cause(kind, keys, cause):
    with pytest.raises(InputError, match=cause):
        workbook.solve(kind, **keys)


def test_pooling_goes_on_from_the_students_output():
    kind = find_kind("convolution")
    given = kind.read({"input": [[1, 2], [3, 4]], "kernel": [[1]], "max_pool": 2})
    assert kind.rework(given, Attempt(1, [[[1, 9], [3, 4]]], Settings())) == [[9]]
