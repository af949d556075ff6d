import numpy as np
import pytest

from workbook import solve
from workbook.errors import InputError

NAMES = ["momentum", "nesterov", "adagrad", "rmsprop", "adam"]
BOWL = {"f": "x^2 + x y + 2y^2", "start": [1, 2], "rate": 0.1}


def path_of(name, gradient, w, rate, steps):
    v = s = 0
    for t in range(1, steps + 1):
        g = gradient(w)
        v = 0.9 * v + (0.1 if name == "adam" else 1) * g
        s = s + g**2 if name == "adagrad" else 0.999 * s + 0.001 * g**2
        adam = v / (1 - 0.9**t) / (np.sqrt(s / (1 - 0.999**t)) + 1e-8)
        w = w - rate * {"momentum": v, "nesterov": g + 0.9 * v, "adam": adam}.get(name, g / (np.sqrt(s) + 1e-8))
        yield w


def floats(answer):
    return np.array(answer, dtype=float)


@pytest.mark.parametrize(("name", "steps"), [*((name, 3) for name in NAMES), ("adam", 110)])
def test_a_function_is_descended_as_in_numpy(name, steps):
    expected = list(path_of(name, lambda w: np.array([[2, 1], [1, 4]]) @ w, np.array([1, 2]), 0.1, steps))
    assert np.allclose(floats(solve("descent", **BOWL, steps=steps, optimizer=name).answers["path"]), expected)


@pytest.mark.parametrize("name", NAMES)
def test_a_line_is_fitted_as_in_numpy(name):
    x, y = np.array([[1, 1], [1, 2], [1, 3]]), np.array([2, 4, 7])
    expected = list(path_of(name, lambda w: x.T @ (x @ w - y) / 3, np.zeros(2), 0.01, 2))
    solved = solve("regression-descent", x=[1, 2, 3], y=[2, 4, 7], intercept=True, rate=0.01, steps=2, optimizer=name)
    assert np.allclose(floats(solved.answers["path"]), expected)


@pytest.mark.parametrize("name", ["rmsprop", "newton"])
def test_a_run_that_has_all_but_reached_zero_is_written_out(name):
    solved = solve("descent", f="x^2 + 3y^2", start=[1, 2], rate=0.1, steps=1000, optimizer=name)
    assert np.allclose(floats(solved.answers["path"][-1]), 0)


def test_the_state_is_among_the_answers():
    answers = solve("descent", f="x^2", start=1, rate=0.1, steps=3, optimizer="momentum", beta1=0.5).answers
    assert floats(answers["velocities"]).tolist() == [[2], [2.6], [2.38]]


def test_newton_solves_a_quadratic_in_one_step():
    assert solve("descent", f="x^2 + x y + y^2 - 3x", start=[7, 5], steps=1, optimizer="newton").answers["path"] == [
        [2, -1]
    ]


def test_the_optimisers_letters_avoid_the_variables():
    text = " ".join(
        str(solve("descent", f="s^2 + t^2 + v^2", start=[1, 2, 3], rate=0.1, steps=1, optimizer="adam")).split()
    )
    assert "The averages u and r start at 0" in text and "k counts the steps" in text


@pytest.mark.parametrize(
    ("keys", "cause"),
    [
        ({"f": "(x + y)^2", "optimizer": "newton"}, "the Hessian is singular"),
        ({"f": "x^2 + y^2", "start": [1, 0], "optimizer": "adagrad", "epsilon": 0}, "`epsilon` 0"),
        ({"optimizer": "adam", "beta1": 1}, "below 1"),
        ({"optimizer": "adam", "steps": 1001}, "the most for adam is 1,000"),
    ],
)
def test_a_run_that_cannot_be_taken_is_refused(keys, cause):
    with pytest.raises(InputError, match=cause):
        solve("descent", **{**BOWL, "steps": 2, **keys})


def test_a_hidden_slip_forgets_the_velocity():
    keys = {
        "f": "x^2",
        "start": 1,
        "rate": 0.1,
        "steps": 2,
        "optimizer": "momentum",
        "mistake": "optimiser-state-reset",
    }
    assert "≠ 0.9 × 0 + 1.6" in str(solve("find-the-slip", of="descent", **keys))


def test_a_hidden_slip_in_newtons_method_names_the_inverse_hessian():
    text = str(solve("find-the-slip", of="descent", f=BOWL["f"], start=[1, 2], steps=1, optimizer="newton"))
    assert "(H⁽⁰⁾)⁻¹ =" in text
