from decimal import Decimal
from random import Random

import pytest
import sympy

from workbook.answers.marking.formulas import is_same_formula
from workbook.marking.verdicts import mark_exercise
from workbook.maths.expr import Neg, Number, Power, Sum
from workbook.maths.notation.calculator import to_calculator
from workbook.maths.notation.formula import read_formula
from workbook.maths.scope import EMPTY
from workbook.proofread.blame.edits import swapped

SHAPES = [
    "{a}x^3 - {b}x^2 + {c}x",
    "{a}e^(-{b}x)",
    "{a}sin({b}x) + {c}x^2",
    "{a}ln(x^2 + {b})",
    "{a}abs(x - {b}) + {c}x",
    "{a}/(x + {b})",
    "sqrt(x^2 + {a}) + {b}x",
    "{a}x^4 + {b}x y^2",
]


@pytest.mark.parametrize(
    ("key", "right", "wrong"),
    [
        ("2^x ln(2)", ["0.6931*2^x", "0.693147*2^x", "0.6931e^(0.6931x)"], ["0.6932*2^x", "0.69*2^x", "0.6931*2.1^x"]),
        ("x^2/3 + x/7", ["0.3333x^2 + 0.1429x", "x(0.3333x + 1/7)"], ["0.3333x^2 + 0.1428x", "0.3333x^2"]),
        ("x/3000 + 1", ["0.000333x + 1", "3.3333e-4x + 1"], ["0.0003x + 1", "1.0000", "0.0000x + 1"]),
        ("x/3 + 1/10^9", ["0.3333x + 1e-9"], ["0.3333x", "0.3333x - 1e-9"]),
        ("x^(-2/3)/3", ["0.3333x^(-0.6667)"], ["0.3333x^(-0.6666)", "0.3333x^0.6667"]),
        ("cos(1)(x - 1) + sin(1)", ["0.5403x + 0.3012", "0.5403(x - 1) + 0.8415"], ["0.5403x + 0.3", "0.5403x"]),
        ("e(x/3 + sqrt(2))", ["2.7183(0.3333x + 1.4142)"], ["2.7183(0.3335x + 1.4142)"]),
        ("abs(x - 100/3)", ["abs(x - 33.3333)"], ["33.3333 - x", "abs(x - 33.3334)"]),
        ("0.12345x", ["0.1235x"], ["0.1236x", "0.12346x"]),
        ("e^(-300 - x)/3", ["0.3333e^(-300 - x)"], ["0.3333e^(-301 - x)", "0.3333e^(-300 + x)"]),
        ("pi x y + x/3", ["3.1416x y + 0.3333x"], ["3.1416x y + 0.3333y"]),
    ],
)
def test_a_coefficient_may_only_be_a_rounding_of_the_true_one(key, right, wrong):
    found = {text: is_same_formula(read_formula(text), read_formula(key), 4, lambda: EMPTY) for text in right + wrong}
    assert found == dict.fromkeys(right, True) | dict.fromkeys(wrong, False)


def changed(tree):
    """Yields the tree with one coefficient, sign or exponent changed."""
    for node in tree.walk():
        if isinstance(node, Number):
            size = Decimal(node.digits)
            # The last is out by 1 in the last digit, and written out to look like a rounding.
            near = size + Decimal(1).scaleb(-max(node.places, 4))
            for other in (size * 2, size * 10, size / 10, size * 0, near):
                yield swapped(tree, node, Number(f"{other:f}"))
        if isinstance(node, Neg):
            yield swapped(tree, node, node.inner)
        if isinstance(node, Sum):
            yield from (swapped(tree, term, Neg(term)) for term in node.terms)
        if isinstance(node, Power):
            yield swapped(tree, node, Power(node.base, node.exponent + 1))
            yield swapped(tree, node, Power(node.base, Neg(node.exponent)))
    yield Neg(tree)


def drawn_at_many_scales(seed):
    random = Random(seed)
    sizes = {name: f"{Decimal(random.randint(11, 99)).scaleb(random.randint(-9, 5)):f}" for name in "abc"}
    return f'kind = "derivative", f = "{SHAPES[seed % len(SHAPES)].format(**sizes)}"'


def is_equal(first, second):
    """SymPy, not the judge, picks out the changes that change nothing, such as the sign inside an even power."""
    a, b = (sympy.sympify(to_calculator(tree), {"e": sympy.E}, rational=True) for tree in (first, second))
    return sympy.expand(a - b) == 0


@pytest.mark.parametrize("seed", range(48))
def test_no_answer_with_one_change_earns_marks(question_of, seed):
    drawn = ("derivative", "gradient", "tangent", "first-principles")
    question = question_of(drawn_at_many_scales(seed) if seed < 32 else f'kind = "{drawn[seed % 4]}"', seed)
    tried = 0
    for part, answer in enumerate(question.answers):
        if not question.key(part).is_formula:
            continue
        key = read_formula(answer)
        for tree in changed(key):
            cells = [*question.answers[:part], to_calculator(tree)]
            verdict = mark_exercise(question, cells, [""] * len(cells))[part].verdict
            assert verdict in ("wrong", "partial", "unreadable") or is_equal(key, tree), (answer, cells[-1])
            tried += 1
    assert tried
