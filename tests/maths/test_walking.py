"""What is remembered about a tree, or guarded against in it, changes no result."""

import pytest

from workbook.maths.expr import Call, Name, Power, Quotient
from workbook.maths.failures import Undecidable
from workbook.maths.judge.evaluator import evaluate
from workbook.maths.notation.parser import parse
from workbook.maths.scope import Function, Scope

U, V, W, H = map(Name, "uvwh")


def test_equal_trees_are_walked_with_their_own_places():
    first, second = parse("x + 2"), parse("x   +   2")
    assert first == second
    assert [node.span for node in first.walk()] == [(0, 5), (0, 1), (4, 5)]
    assert [node.span for node in second.walk()] == [(0, 9), (0, 1), (8, 9)]


def test_a_tree_has_the_classes_of_its_nodes():
    tree = parse("1 + sin(x^2)")
    assert (tree.has(Power), tree.has(Quotient), tree.has(Quotient, Call)) == (True, False, True)


def test_a_name_that_leads_back_to_itself_has_no_value():
    with pytest.raises(Undecidable, match="defined by itself"):
        evaluate(W, Scope({W: U + 1, U: 2 * W}))


def test_a_name_may_be_met_again_once_a_parameter_hides_the_way_back():
    # u = v + 1 and v = h(3), where h(v) = u. Inside h, u is 3 + 1.
    assert evaluate(U, Scope({U: V + 1, V: H(3), H: Function((V,), U)})) == 5
