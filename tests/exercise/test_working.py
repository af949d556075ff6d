from fractions import Fraction

import pytest

from workbook.errors import VerificationError
from workbook.exercise.settings import Settings
from workbook.exercise.verify import verify_sides
from workbook.exercise.working import Working
from workbook.maths.compute import compute
from workbook.maths.expr import Name
from workbook.maths.notation.plain import to_plain
from workbook.maths.values import vector

A, B = Name("a"), Name("b")


def line(chain):
    verify_sides(chain, chain.sides)
    return " ".join([to_plain(chain.lead), *(f"{link.relation} {to_plain(link.side)}" for link in chain.links)])


def let(working, name, formula, value=None, carry=False):
    value = compute(formula, working.scope.meanings) if value is None else value
    kept = working.as_result(value)
    return working.let(name, formula, value, kept.carried() if carry else kept)


def working_with(a, **settings):
    working = Working("descent", Settings(**settings))
    working.hold(A, a)
    return working


@pytest.mark.parametrize(
    ("a", "written"),
    [
        (Fraction("-0.5"), "b = 2a = 2 × (−0.5) = −1"),
        (Fraction(1, 3), "b = 2a = 2 × 1/3 = 2/3 ≈ 0.6667"),
        (Fraction(1000000, 3000001), "b = 2a ≈ 2 × 0.333333 ≈ 0.6667"),
        (vector([1, Fraction("0.25")]), "b = 2a = 2 × (1, 0.25) = (2, 0.5)"),
    ],
)
def test_a_line_goes_formula_numbers_result(a, written):
    assert line(let(working_with(a), B, 2 * A)) == written


def test_a_long_operand_gets_the_digits_that_its_result_needs():
    chain = let(working_with(Fraction(1000000, 3000001)), B, 1000 * A)
    assert line(chain).endswith("1000 × 0.3333332 ≈ 333.3332")


def test_a_carried_value_is_used_as_rounded_and_keeps_its_zeros():
    working = working_with(Fraction("9.3421"), rounding="carried")
    assert line(let(working, B, A / 3, carry=True)).endswith("≈ 3.1140")
    assert line(let(working, Name("c"), 3 * B)) == "c = 3b = 3 × 3.1140 = 9.342"


def test_an_engines_wrong_value_is_caught():
    with pytest.raises(VerificationError):
        line(let(working_with(2), B, 2 * A, 5))


@pytest.mark.parametrize(("a", "written"), [(2, "a = 2"), (Fraction(2, 3), "a = 2/3 ≈ 0.6667")])
def test_a_value_is_stated_exactly_and_never_twice(a, written):
    assert line(working_with(a).exactly(A)) == written
