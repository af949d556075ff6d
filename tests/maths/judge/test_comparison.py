import pytest

from workbook import limits
from workbook.maths.expr import Name
from workbook.maths.judge.comparison import Judge, Verdict
from workbook.maths.judge.evaluator import Evaluator
from workbook.maths.notation.formula import as_products
from workbook.maths.notation.parser import parse
from workbook.maths.scope import Function, Near, Scope, Shaped, Whole

m, n, one = Name("m"), Name("n"), parse("1")
SCOPE = Scope(
    {
        Name("f"): Function((Name("x"),), parse("x^3")),
        Name("g"): Function((Name("x"), Name("y")), parse("x^2 y")),
        m: Whole(3, 5),
        n: Whole(2, 3),
        Name("X"): Shaped(m, n),
        Name("A"): Shaped(n, n),
        Name("B"): Shaped(n, n),
        Name("theta"): Shaped(n, one),
        Name("v"): Shaped(m, one),
        Name("t"): Near(50, 1),
    }
)


def verdict(left, relation, right):
    sides = [as_products(parse(side), SCOPE.is_function) for side in (left, right)]
    return Judge(SCOPE).decide(sides[0], relation, sides[1]).verdict


@pytest.mark.parametrize(
    ("left", "right", "slip"),
    [
        ("0.1 + 0.2", "0.3", "0.30000000000000004"),
        ("sqrt(2)^2", "2", "2.000000000000000001"),
        ("(-8)^(1/3)", "-2", "2"),
        ("log(8, 2) + sin(pi)", "3", "4"),
        ("(e^200 + 1) - e^200", "1", "0.5"),
        ("e^-100", "1/e^100", "2/e^100"),
        ("sqrt(x^2)", "|x|", "x"),
        ("(a + b)^2", "a^2 + 2ab + b^2", "a^2 + b^2"),
        ("(sin x ln x)'", "cos x ln x + sin(x)/x", "cos(x)/x"),
        ("(x^x)'", "x^x (ln x + 1)", "x x^(x - 1)"),
        ("(arcsin(t - 50))'", "1/sqrt(1 - (t - 50)^2)", "1"),
        (r"\frac{d^2}{dx^2}(x e^x)", "(x + 2) e^x", "(x + 1) e^x"),
        ("f''(2)", "12", "6"),
        (r"\frac{\partial g}{\partial y}", "x^2", "2xy"),
        (r"\frac{\partial g}{\partial x}(1, 3)", "6", "1"),
        ("∇g(1, 3)", "(6, 1)", "(1, 6)"),
        (r"\sum_{i=1}^{k} i", "k (k + 1)/2", "k^2/2"),
        (r"\frac{\partial}{\partial w} \sum_{j=1}^m (w x_j - y_j)^2", r"2\sum_{j=1}^m (w x_j - y_j) x_j", "2mw"),
        ("(AB)^T", "B^T A^T", "A^T B^T"),
        ("A A^-1", "I", "2I"),
        (r"\nabla_\theta ((X\theta - v)^T (X\theta - v))", r"2X^T (X\theta - v)", r"X^T (X\theta - v)"),
        ("[[1, 2], [3, 4]]^-1", "[[-2, 1], [1.5, -0.5]]", "[[4, -2], [-3, 1]]"),
        ("det([[0, 1], [1, 0]])", "-1", "1"),
        ("(1, 2) · (3, 4)", "11", "(3, 8)"),
        ("‖(1, 2, -3)‖_1 + ‖(1, 2, -3)‖_∞", "9", "3"),
    ],
)
def test_a_true_equality_holds_and_its_slip_is_wrong(left, right, slip):
    assert (verdict(left, "=", right), verdict(left, "=", slip)) == (Verdict.HOLDS, Verdict.WRONG)


@pytest.mark.parametrize(
    ("left", "relation", "right", "holds"),
    [
        ("2/3", "≈", "0.6667", True),
        ("2/3", "≈", "0.6666", False),
        ("-0.00005", "≈", "-0.0001", True),
        ("AB", "≠", "BA", True),
        ("1/2", "≠", "0.5", False),
        ("sqrt(2)", "<", "1.5", True),
        ("sqrt(2)^2", "<", "2", False),
    ],
)
def test_other_relations(left, relation, right, holds):
    assert verdict(left, relation, right) is (Verdict.HOLDS if holds else Verdict.WRONG)


@pytest.mark.parametrize("side", ["9^9^9", "1/0", "tan(pi/2)", "ln(-1)", "X X", "1 + … + 9", r"\sum_{i=1}^{10^9} i"])
def test_what_has_no_value_or_costs_too_much_is_unknown(side):
    assert verdict(side, "=", "1") is Verdict.UNKNOWN


def test_a_long_side_that_is_undefined_everywhere_is_not_tried_at_every_point(monkeypatch):
    tried, run = [], Evaluator.run
    monkeypatch.setattr(limits, "JUDGE_OPERATIONS", 1000)
    monkeypatch.setattr(Evaluator, "run", lambda self, tree: tried.append(tree) or run(self, tree))
    assert Judge().compare(parse(r"\frac{x}{\sum_{n=1}^{600} 0}"), one).verdict is Verdict.UNKNOWN
    assert len(tried) == 2
