from fractions import Fraction
from random import Random

import pytest

from workbook import check
from workbook.exercise import readers
from workbook.exercise.attempts import Attempt
from workbook.exercise.settings import Settings
from workbook.maths.judge.comparison import Judge, Verdict
from workbook.topics import find_kind
from workbook.topics.calculus.derivative_lines import formulas_in

DRAWS = [
    ("derivative", {"at": "drawn"}),
    ("gradient", {"f": "x y sin(x^2 + y)", "at": "drawn"}),
    ("tangent", {"f": "x^2 ln(x)"}),
    ("first-principles", {}),
]


def rework(name, keys, earlier, mistake=None):
    kind = find_kind(name)
    return kind.rework(kind.read(keys), Attempt(len(earlier), earlier, Settings(), mistake))


def same(first, second):
    pairs = zip(formulas_in(first), formulas_in(second), strict=True)
    return all(Judge().compare(a, b).verdict is Verdict.HOLDS for a, b in pairs)


@pytest.mark.parametrize(
    ("f", "mistake", "expected"),
    [
        ("x^2 sin(x) + x", "product-of-derivatives", "2x cos(x) + 1"),
        ("x sin(3x)", "inner-lost", "sin(3x) + x cos(3x)"),
        ("x/(x + 1)", "quotient-sign", "(2x + 1)/(x + 1)^2"),
        ("x/(x + 1)", "quotient-order", "-1/(x + 1)^2"),
    ],
)
def test_each_mistake_changes_its_own_rule(f, mistake, expected):
    assert same(rework("derivative", {"f": f}, [], mistake), readers.formula(expected))
    assert rework("derivative", {"f": "3 sin(x + 1)"}, [], mistake) is None


@pytest.mark.parametrize(
    ("own", "expected"),
    [("2x^2", 8), ("5", None), ("x - x + 5", None), ("1/(x - 2)", None), ("x^3", None), ("3k x^2", None)],
)
def test_a_value_follows_from_the_students_derivative_unless_that_is_trivial(own, expected):
    assert rework("derivative", {"f": "x^3", "at": 2}, [readers.formula(own)]) == expected


def test_a_mistake_that_leaves_a_constant_is_still_named_in_the_value():
    assert rework("derivative", {"f": "(2x + 1)(3x + 2)", "at": 2}, [None], "product-of-derivatives") == 6


def test_a_students_formula_is_not_simplified():
    own = readers.formula("sin(x)^2 + cos(x)^2 + x")
    assert rework("derivative", {"f": "x^3", "at": 2}, [own]) == readers.formula("sin(2)^2 + cos(2)^2 + 2")


def test_a_tangent_follows_from_the_students_slope():
    assert same(rework("tangent", {"f": "x^2", "at": 3}, [Fraction(5)]), readers.formula("5x - 6"))
    assert rework("tangent", {"f": "x^2", "at": 3}, [Fraction(0)]) is None
    assert same(rework("tangent", {"f": "x^2 + 3", "at": 0}, [Fraction(0)]), readers.formula("3"))


@pytest.mark.parametrize(("name", "keys"), DRAWS)
def test_no_mistake_gives_the_answer_of_a_draw(name, keys):
    kind, random, settings, mistaken = find_kind(name), Random(0), Settings(figures=False), 0
    for _ in range(15):
        given = kind.complete(kind.read(keys), random)
        for part, right in enumerate(kind.solve(given, settings).parts):
            for mistake in kind.mistakes:
                if (wrong := kind.rework(given, Attempt(part, [None] * part, settings, mistake))) is not None:
                    assert not same(wrong, right.answer), (given, part, mistake)
                    mistaken += 1
    assert mistaken


@pytest.mark.parametrize(
    ("keys", "printed", "count"),
    [
        ('"derivative", f = "x^3", at = 2', 'derivative = "2x^2", value = 8', 1),
        ('"derivative", f = "x^3", at = 2', 'derivative = "2x^2", value = 9', 2),
        ('"gradient", f = "x^2 y", at = [1, 3]', 'gradient = ["x y", "x^2"], value = [3, 1]', 1),
        ('"tangent", f = "x^2", at = 3', 'slope = 5, line = "5x - 6"', 1),
        ('"tangent", f = "x^2", at = 3', 'slope = 5, line = "5x - 7"', 2),
    ],
)
def test_what_follows_from_a_books_slip_is_no_second_finding(tmp_path, keys, printed, count):
    spec = tmp_path / "book.toml"
    spec.write_text(f"exercise = [{{ kind = {keys}, printed = {{ {printed} }} }}]")
    assert len(check(spec).findings) == count
