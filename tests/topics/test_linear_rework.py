"""Errors carried forward, and known mistakes, in the linear-algebra and data kinds."""

from decimal import Decimal
from fractions import Fraction
from random import Random

import numpy as np
import pytest

from workbook.exercise.attempts import Attempt
from workbook.exercise.settings import Settings
from workbook.exercise.tolerance import number_of
from workbook.maths.expr import Expr, Name, as_expr
from workbook.render.phrasebook import phrasebook
from workbook.topics.matrices.kinds import matrix, matrix_law, norm
from workbook.topics.own.kinds import custom
from workbook.topics.regression.kinds import fit, metrics, normal_equation, prediction

SETTINGS = Settings()
PAIR = {"A": [[1, 2], [3, 4]], "B": [[0, 1], [1, 0]]}
ERRORS = {"actual": [3, 6, 9], "predicted": [2, 4, 6]}
LINE = {"x": [1, 2, 3], "y": [3, 4, 8]}
LAW = {"matrices": PAIR, "left": "AB", "right": "BA"}
OWN = {
    "prompt": "Find them.",
    "values": {"a": 2, "v": [1, 2]},
    "formulas": ["u = a v", "s = u_1 + u_2", "t = 12/(s - 1)", "f(x) = s x", "c = a + 1"],
    "ask": ["u", "s", "t", "f", "c"],
}


def numbers(answer):
    if isinstance(answer, int | Fraction | Decimal | Expr):
        return [float(number_of(answer))]
    return [number for item in answer for number in numbers(item)]


def rework(module, table, earlier=(), mistake=None):
    given = module.KIND.complete(module.KIND.read(table), Random(0))
    return module.KIND.rework(given, Attempt(len(earlier), earlier, SETTINGS, mistake))


@pytest.mark.parametrize(
    ("module", "table", "earlier", "mistake", "expected"),
    [
        (matrix, {"matrices": PAIR, "find": "AB"}, [], "entrywise-product", [0, 2, 3, 0]),
        (matrix, {"matrices": PAIR, "find": "AB + I"}, [], "reversed-product", [4, 4, 1, 3]),
        (matrix, {"matrices": PAIR, "find": "A^2"}, [], "entrywise-product", [1, 4, 9, 16]),
        (matrix, {"matrices": PAIR, "find": "A^T A"}, [], "reversed-product", [5, 11, 11, 25]),
        (matrix, {"matrices": PAIR, "find": "A^-1"}, [], "determinant-forgotten", [4, -2, -3, 1]),
        (matrix_law, LAW, [[[3, 4], [1, 2]], [[3, 4], [1, 2]]], None, [1]),
        (matrix_law, LAW, [[[3, 4], [1, 2]], None], None, [1]),
        (norm, {"vector": [3, -4]}, [None], "root-forgotten", [25]),
        (norm, {"vector": [4, -9], "p": [1.5]}, [], "root-forgotten", [35]),
        (prediction, {"weights": [2, -1], "bias": 5, "x": [[1, 3]]}, [], "bias-forgotten", [-1]),
        (metrics, ERRORS, [12], None, [4]),
        (metrics, ERRORS, [12, None], None, [2]),
        (metrics, ERRORS, [12, Decimal("6.25")], None, [2.5]),
        (metrics, ERRORS, [12, 4], "root-forgotten", [4]),
        (metrics, ERRORS, [12, 4, 2], None, [2]),
        (normal_equation, {**LINE, "y": [4, 5, 9]}, [], "determinant-forgotten", [6, 15]),
        (normal_equation, LINE, [], "ones-forgotten", [0, 35 / 14]),
        (normal_equation, LINE, [(1, 2)], None, [0, 1, -1]),
        (normal_equation, LINE, [(1, 2)], "ones-forgotten", [0, 1, -1]),
        (normal_equation, LINE, [None], "determinant-forgotten", [12, 26, 37]),
        (custom, OWN, [(1, 3)], None, [4]),
        (custom, OWN, [(1, 3), None], None, [4]),
        (custom, OWN, [(1, 3), 7], None, [2]),
        (custom, OWN, [(0, 0), 7], None, [2]),
        (custom, OWN, [(0, 0), 0, None, None], None, [3]),
        (fit, {}, [None, 9], None, [3]),
        (fit, {}, [None, 9], "root-forgotten", [9]),
    ],
)
def test_a_part_follows_from_earlier_answers_and_a_mistake(module, table, earlier, mistake, expected):
    assert numbers(rework(module, table, earlier, mistake)) == pytest.approx(expected)


@pytest.mark.parametrize(
    ("module", "table", "earlier", "mistake"),
    [
        (matrix, {"matrices": PAIR, "find": "A + B"}, [], "entrywise-product"),
        (matrix, {"matrices": PAIR, "find": "A^3"}, [], "reversed-product"),
        (matrix, {"matrices": PAIR, "find": "(AB)^-1"}, [], "root-forgotten"),
        (matrix_law, LAW, [[[0, 0], [0, 0]]] * 2, None),
        (matrix_law, LAW, [None, None], "entrywise-product"),
        (norm, {"vector": [3, -4]}, [], "root-forgotten"),
        (metrics, ERRORS, [0], None),
        (metrics, ERRORS, [14, -4], None),
        (metrics, ERRORS, [14, 1], None),
        (metrics, ERRORS, [14], "root-forgotten"),
        (normal_equation, LINE, [(0, 0)], None),
        (normal_equation, {**LINE, "intercept": False}, [], "ones-forgotten"),
        (fit, {}, [(0, 0)], None),
        (custom, OWN, [(0, 0)], None),
        (custom, OWN, [None, 1], None),
    ],
)
def test_trivial_values_and_misplaced_mistakes_lead_nowhere(module, table, earlier, mistake):
    assert rework(module, table, earlier, mistake) is None


def test_a_function_takes_the_students_own_coefficient():
    assert number_of(rework(custom, OWN, [None, 7, None]).substitute({Name("x"): as_expr(10)})) == 70


def test_a_fit_is_measured_with_the_students_weights(tmp_path):
    (tmp_path / "line.csv").write_text("x,y\n1,4\n2,5\n3,9\n")
    table = {"data": str(tmp_path / "line.csv")}
    assert numbers(rework(fit, table, [(1, 2)])) == pytest.approx([5 / 3])
    assert numbers(rework(fit, table, [(1, 2), None, None])) == pytest.approx([1])
    assert numbers(rework(fit, table, [], "ones-forgotten")) == pytest.approx([0, 41 / 14])


@pytest.mark.parametrize(
    ("module", "table", "part", "mistakes", "draws"),
    [
        (matrix, {"operation": "inverse"}, 0, ["determinant-forgotten"], 150),
        (matrix, {"find": "A^2 B^T A"}, 0, ["entrywise-product"], 30),
        (matrix, {"find": "AB + A + B", "size": 2}, 0, ["entrywise-product", "reversed-product"], 150),
        (matrix_law, {"law": "commutative"}, 1, ["entrywise-product", "reversed-product"], 100),
        (norm, {}, 1, ["root-forgotten"], 100),
        (prediction, {}, 2, ["bias-forgotten"], 50),
        (metrics, {}, 2, ["root-forgotten"], 100),
        (normal_equation, {}, 0, ["determinant-forgotten", "ones-forgotten"], 100),
        (normal_equation, {"ridge": 1}, 1, ["determinant-forgotten", "ones-forgotten"], 40),
        (fit, {}, 2, ["root-forgotten", "ones-forgotten"], 10),
    ],
)
def test_no_draw_lets_a_mistake_give_the_right_answer(module, table, part, mistakes, draws):
    kind, random = module.KIND, Random(1)
    for _ in range(draws):
        given = kind.complete(kind.read(table), random)
        right, *wrong = (kind.rework(given, Attempt(part, [None] * part, SETTINGS, m)) for m in (None, *mistakes))
        assert not any(np.allclose(numbers(answer), numbers(right), rtol=0, atol=1e-3) for answer in wrong)


@pytest.mark.parametrize("module", [matrix, matrix_law, norm, prediction, metrics, normal_equation, fit])
def test_the_right_answers_lead_to_the_key(module):
    kind, random = module.KIND, Random(2)
    for _ in range(6):
        given = kind.complete(kind.read({}), random)
        answers = [part.answer for part in kind.solve(given, SETTINGS).parts]
        for part, answer in enumerate(answers):
            for earlier in (answers[:part], [None] * part):
                assert numbers(kind.rework(given, Attempt(part, earlier, SETTINGS))) == pytest.approx(numbers(answer))
    for language in ("en", "zh"):
        assert {f"mistakes.{name}" for name in kind.mistakes} <= phrasebook(language).wordings.keys()
