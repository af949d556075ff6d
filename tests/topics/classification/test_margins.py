import json
from fractions import Fraction
from random import Random

import numpy
import pytest
from scipy.optimize import linprog
from sklearn.linear_model import Perceptron
from sklearn.svm import SVC

from workbook import solve
from workbook.building.exercises import work_exercise
from workbook.building.spec.entry import read_entry
from workbook.building.stored.answers_file import exercise_record, to_json
from workbook.errors import InputError
from workbook.exercise.attempts import Attempt
from workbook.exercise.grids import as_rows
from workbook.exercise.settings import Settings
from workbook.marking.question import Question
from workbook.marking.verdicts import mark_exercise
from workbook.topics import find_kind
from workbook.topics.classification.widest import nearest_shares, widest_line

PLAIN = Settings(figures=False)
# Li Hang's examples 2.1 and 7.1, and 8.1.
THREE = {"x": [[3, 3], [4, 3], [1, 1]], "y": [1, 1, -1]}
TEN = {"x": list(range(10)), "y": [1, 1, 1, -1, -1, -1, 1, 1, 1, -1]}
XOR = {"x": [[0, 0], [1, 1], [0, 1], [1, 0]], "y": [1, 1, -1, -1]}


def answers(name, **keys):
    kind = find_kind(name)
    return kind.solve(kind.read(keys), PLAIN).answers


def text_of(name, **keys):
    return " ".join(str(solve(name, **keys)).split())


def reworked(name, keys, *earlier, mistake=None):
    kind = find_kind(name)
    return kind.rework(kind.read(keys), Attempt(len(earlier), earlier, PLAIN, mistake))


def floats(values):
    return numpy.array(values, dtype=float)


def test_the_books_perceptron_and_margin():
    assert answers("perceptron", **THREE) == {"updates": [1, 3, 3, 3, 1, 3, 3], "weights": [-3, 1, 1]}
    found = answers("max-margin", **THREE)
    assert (found["weights"], found["support"]) == ([-2, 0.5, 0.5], [1, 3])


def test_the_books_boosting():
    found = answers("boosting", **TEN, rounds=3)
    assert found["errors"] == [Fraction(3, 10), Fraction(3, 14), Fraction(2, 11)]
    assert floats(found["alphas"][:2]) == pytest.approx([0.4236, 0.6496], abs=1e-4)
    assert found["weights"][0] == [Fraction(1, 14)] * 6 + [Fraction(1, 6)] * 3 + [Fraction(1, 14)]
    assert "the rule for ties picks this one" in text_of("boosting", **TEN)


@pytest.mark.parametrize("seed", range(5))
def test_a_drawn_perceptron_agrees_with_scikit_learn(seed):
    kind = find_kind("perceptron")
    given = kind.complete(kind.read({"rate": "0.5"}), Random(seed))
    fitted = Perceptron(eta0=0.5, shuffle=False, tol=None, max_iter=9).fit(floats(given.x), given.y)
    assert kind.solve(given, PLAIN).answers["weights"] == [*fitted.intercept_, *fitted.coef_[0]]


@pytest.mark.parametrize("size", [1, 2, 3, 4])
def test_the_solver_agrees_with_a_linear_program_and_scikit_learn(size):
    random, separable = Random(size), 0
    for _ in range(25):
        y = (1, -1) * 4
        x = as_rows([random.randint(0, 3) + label for _ in range(size)] for label in y)
        signed = numpy.c_[numpy.ones(len(y)), floats(x)] * floats(y)[:, None]
        is_separable = linprog([0] * (size + 1), -signed, [-1] * len(y), bounds=(None, None)).success
        assert bool(nearest_shares(x, y)) == is_separable
        if is_separable:
            separable += 1
            fitted = SVC(kernel="linear", C=1e6, tol=1e-6).fit(floats(x), y)
            assert floats(widest_line(x, y)[0]) == pytest.approx([*fitted.intercept_, *fitted.coef_[0]], abs=1e-3)
            answers("max-margin", x=x, y=y)
    assert separable


def test_a_row_on_the_margin_is_a_support_vector_even_if_the_line_does_not_need_it():
    assert answers("max-margin", x=[[0, 0], [0, 2], [4, 0], [4, 2]], y=[-1, -1, 1, 1])["support"] == [1, 2, 3, 4]


def test_the_key_shows_that_no_margin_is_wider():
    text = text_of("max-margin", x=[[0, 0], [4, 0], [1, 2]], y=[-1, -1, 1])
    assert "0 < t < 1" in text and "= (1, 0)" in text and "‖p − q‖ = √d = M" in text


def test_errors_are_carried():
    assert reworked("perceptron", THREE, [1, 3]) == [0, 2, 2]
    assert reworked("perceptron", THREE, [1, 9]) is None
    # The bisector of (4, 3) and (1, 1).
    assert reworked("max-margin", THREE, [2, 3]) == [Fraction(-23, 13), Fraction(6, 13), Fraction(4, 13)]
    assert reworked("max-margin", THREE, [1, 2]) is None
    assert reworked("max-margin", THREE, [1, 3], [0, 3, 4]) == Fraction(2, 5)
    # With α = 1, the three wrong rows share 0.3e/(0.3e + 0.7/e).
    assert float(reworked("boosting", TEN, Fraction(3, 10), 1)[6]) == pytest.approx(0.253335, abs=1e-5)


def test_a_stump_that_is_no_better_than_chance_gets_no_vote():
    keys = {"x": [1, 1, 2, 2], "y": [1, -1, 1, -1], "rounds": 1}
    assert answers("boosting", **keys)["alphas"] == [0] and "no vote" in text_of("boosting", **keys)


@pytest.mark.parametrize(
    ("name", "keys", "cause"),
    [
        ("perceptron", XOR, "no line separates"),
        ("max-margin", XOR, "no line separates"),
        ("perceptron", {"x": [100, 101], "y": [1, -1]}, "over 300 visits"),
        ("max-margin", {"x": [1, 2], "y": [1, 1]}, "class -1 has no samples"),
        ("max-margin", {"x": [1, 2], "y": [1, 0]}, "1 or -1"),
        ("max-margin", {"x": [1, 2, 3], "y": [1, -1]}, "`x` has 3 samples, but `y` has 2"),
        ("max-margin", {"x": ["1/7", 10**12], "y": [1, -1]}, "12 digits"),
        ("boosting", {"x": [1, 2, 3], "y": [1, 1, -1]}, "infinite"),
        ("boosting", {"x": [2, 2], "y": [1, -1]}, "is the same"),
        ("boosting", XOR, "one feature"),
    ],
)
def test_a_refusal_names_its_cause(name, keys, cause):
    with pytest.raises(InputError, match=cause):
        answers(name, **keys)


@pytest.mark.parametrize("name", ["perceptron", "max-margin", "boosting"])
@pytest.mark.parametrize("keys", [{"x": [1, 2, 3, 5, 6, 8, 9]}, {"y": [1, -1, -1, 1, 1, -1]}])
def test_either_the_points_or_the_labels_may_be_given(name, keys):
    kind = find_kind(name)
    given = kind.complete(kind.read(keys), Random(1))
    assert len(given.x) == len(given.y) == len(*keys.values()) and kind.solve(given, PLAIN).parts


@pytest.mark.parametrize(
    ("name", "cell", "verdict"),
    [("max-margin", "3, 1", "right"), ("max-margin", "3, 2", "wrong"), ("perceptron", "1, 1, 3, 3, 3, 3, 3", "wrong")],
)
def test_support_vectors_may_come_in_any_order_but_updates_may_not(name, cell, verdict, tmp_path):
    entry = read_entry(THREE | {"kind": name}, PLAIN, "test", tmp_path)
    question = Question(json.loads(to_json(exercise_record(work_exercise(entry, entry.asked, 1)))), tmp_path, "test")
    assert mark_exercise(question, [cell], [""])[0].verdict == verdict
