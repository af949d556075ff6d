import json
from random import Random

import numpy as np
import pytest

import workbook
from workbook.building.exercises import work_exercise
from workbook.building.spec.entry import read_entry
from workbook.building.stored.answers_file import exercise_record, to_json
from workbook.errors import InputError
from workbook.exercise.settings import Settings
from workbook.marking.question import Question
from workbook.marking.verdicts import mark_exercise
from workbook.maths.compute import compute
from workbook.topics import find_kind

KIND = find_kind("vector-gradient")
A, S, TALL = np.array([[2, 1], [5, 4]]), np.array([[2, 1], [1, 3]]), np.array([[1, 2], [0, 3], [4, -1]])
a, y, AT = np.array([3, 1]), np.array([1, 2, 2]), np.array([2, -1])
VALUES = {"A": A, "S": S, "X": TALL, "a": a, "y": y, "c": np.array(3)}


@pytest.mark.parametrize(
    ("f", "in_numpy"),
    [
        ("a^T x", lambda x: a @ x),
        ("x^T A x / 2 + a^T x + c", lambda x: x @ A @ x / 2 + a @ x + 3),
        ("(x - a)^T A (x - a)", lambda x: (x - a) @ A @ (x - a)),
        ("(x - a)^T S^-1 (x - a)", lambda x: (x - a) @ np.linalg.inv(S) @ (x - a)),
        ("||X x - y||^2 + c x^T x", lambda x: sum((TALL @ x - y) ** 2) + 3 * x @ x),
        ("||X x - y||", lambda x: np.linalg.norm(TALL @ x - y)),
        ("(a^T x)^2", lambda x: (a @ x) ** 2),
        ("x^T S x / (x^T x)", lambda x: x @ S @ x / (x @ x)),
        ("exp(-x^T x / 2)", lambda x: np.exp(-x @ x / 2)),
    ],
)
def test_the_gradient_and_hessian_agree_with_finite_differences(f, in_numpy):
    matrices = {name: value.tolist() for name, value in VALUES.items() if name in f}
    table = {"f": f, "at": AT.tolist(), "matrices": matrices, "symmetric": ["S"] * ("S" in f)}
    keys = KIND.read({name: value for name, value in table.items() if value})
    answers, steps = KIND.solve(keys, Settings()).answers, np.eye(2) / 1e4

    def slopes(function, x):
        return np.array([(function(x + h) - function(x - h)) * 5e3 for h in steps])

    assert np.allclose(np.array(answers["value"], float), slopes(in_numpy, AT))
    product = compute(answers["hessian"] * keys.variable, keys.values).entries
    assert np.allclose(np.array(product, float), slopes(lambda x: slopes(in_numpy, x), AT) @ AT, atol=1e-4)


GENERAL = {"f": "x^T A x + b^T x", "matrices": {"A": [[2, 1], [5, 4]], "b": [1, -3]}, "at": [2, -1]}
SYMMETRIC = {"f": "x^T A x", "symmetric": "A"}


@pytest.mark.parametrize(
    ("table", "cells", "verdicts"),
    [
        (GENERAL, ["b + A^T x + Ax", "A^T + A", "(3, 1)"], "right right right"),
        (GENERAL, ["(A + A')x + b", "Aᵀ + A", "[[3], [1]]"], "right right right"),
        (GENERAL, ["2Ax + b", "2A", "(7, 9)"], "wrong carried carried"),
        (GENERAL, ["x^T (A + A^T) + b^T", "A"], "wrong wrong"),
        (GENERAL, ["b", "0", "(1, -3)"], "wrong wrong wrong"),
        (SYMMETRIC, ["(A + A^T) x", "2 A^T"], "right right"),
        (SYMMETRIC, ["2 x A", "2"], "wrong wrong"),
        ({"f": "x^T x"}, ["x + x", "2"], "right wrong"),
        ({"f": "x^T x"}, ["2 I x", "I + I"], "right right"),
        ({"f": "a^T x"}, ["a^T", "0"], "wrong right"),
        ({"f": "(a^T x)^2"}, ["2 a a^T x", "2 a^T a"], "right wrong"),
        ({"f": "||X x - y||^2"}, ["2X^T(Xx - y)", "2 X X^T"], "right wrong"),
    ],
)
def test_formulas_are_marked_as_matrices(table, cells, verdicts, tmp_path):
    entry = read_entry({"kind": "vector-gradient"} | table, Settings(), "test", tmp_path)
    question = Question(json.loads(to_json(exercise_record(work_exercise(entry, entry.asked, 1)))), tmp_path, "test")
    assert [outcome.verdict for outcome in mark_exercise(question, cells, [""] * len(cells))] == verdicts.split()


@pytest.mark.parametrize(
    ("table", "cause"),
    [
        ({"f": "A x"}, "must be a number"),
        ({"f": "w^T w"}, "`variable`"),
        ({"f": "x^T x - x^T x"}, "does not change"),
        ({"f": "x^T (x x^T + A) x"}, "more than twice"),
        (GENERAL | {"symmetric": "A"}, "differs from its transpose"),
        (GENERAL | {"at": [1, 2, 3]}, "shapes do not fit"),
        (GENERAL | {"matrices": {"A": [[1, 2], [3, 4]]}}, "A, b"),
        ({"f": "ln(a^T x)", "matrices": {"a": [1, 1]}, "at": [-1, -1]}, "no gradient"),
    ],
)
def test_bad_keys_are_refused_with_their_cause(table, cause):
    with pytest.raises(InputError, match=cause):
        KIND.read(table)


def test_a_draw_keeps_what_is_given():
    keys = KIND.complete(KIND.read({"variable": "m", "at": [1, 2, 3]}), Random(1))
    assert keys.at == (1, 2, 3)
    assert len(KIND.solve(keys, Settings()).answers["value"]) == 3


def test_gradient_points_here():
    with pytest.raises(InputError, match="vector-gradient"):
        find_kind("gradient").read({"f": "x^T A x"})


@pytest.mark.parametrize("f", ["g(a^T x)", "f(||x||)", r"\sigma(a^T x + c)"])
def test_an_unnamed_function_does_not_pass_for_a_factor(f):
    with pytest.raises(InputError, match="not a known function"):
        workbook.solve("vector-gradient", f=f)
