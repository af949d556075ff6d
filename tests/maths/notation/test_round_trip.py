"""Whatever a printer writes, the parser reads back with the same value."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from workbook.maths.expr import (
    Call,
    Derivative,
    Group,
    Name,
    Neg,
    Number,
    Power,
    Product,
    Quotient,
    Series,
    Sum,
    as_expr,
)
from workbook.maths.judge.comparison import Judge, Verdict
from workbook.maths.notation.calculator import to_calculator
from workbook.maths.notation.formula import as_products
from workbook.maths.notation.latex import to_latex
from workbook.maths.notation.parser import parse
from workbook.maths.notation.plain import to_plain

X, J = Name("x"), Name("j")
NAMES = [X, Name("y"), Name("e"), Name("pi"), Name("theta").at(1), Name("g", accent="bar"), Name("w").numbered(2)]
LEAVES = st.sampled_from([*NAMES, *map(Number, ["1", "2", "3", "10", "0.5", "3.1140", "2.5e-2"])])


def branches(trees):
    several = st.lists(trees, min_size=2, max_size=3).map(tuple)
    return st.one_of(
        st.builds(Sum, several),
        st.builds(Product, several, st.sampled_from(["", "", "·", "×"])),
        st.builds(Quotient, trees, trees),
        st.builds(Power, trees, st.one_of(st.integers(-2, 3).map(as_expr), trees)),
        st.builds(Neg, trees),
        st.builds(Group, trees),
        st.builds(Call, st.sampled_from(["sin", "cos", "ln", "sqrt", "abs", "arctan", "arsinh"]), st.tuples(trees)),
        st.builds(Call, st.just("log"), st.tuples(trees, st.sampled_from([Number("2"), Number("10")]))),
        st.builds(Derivative, trees, st.just(X)),
        st.builds(Series, trees, st.just(J), st.just(Number("1")), st.just(Number("3"))),
    )


@pytest.mark.parametrize("write", [to_latex, to_calculator, to_plain])
@settings(max_examples=300, derandomize=True, deadline=None, database=None)
@given(tree=st.recursive(LEAVES, branches, max_leaves=7))
def test_printed_text_reads_back_with_the_same_value(write, tree):
    text = write(tree)
    again = as_products(parse(text), lambda name: False)
    has_value = Judge().compare(tree, tree).verdict is Verdict.HOLDS
    assert Judge().compare(tree, again).verdict is (Verdict.HOLDS if has_value else Verdict.UNKNOWN), text
