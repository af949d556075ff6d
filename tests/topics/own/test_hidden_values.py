import pytest

import workbook
from workbook.errors import InputError


def solved(formulas, prompt, **keys):
    return workbook.solve("custom", prompt=prompt, formulas=formulas, **keys)


def sheet(solution):
    return str(solution).partition("Solution.")[0]


GCD = {"g": 6, "u": 137, "v": 5, "a": "g u", "b": "g v"}
ROOTS = {"p": 137, "q": 211, "b": "-(p + q)", "c": "p q"}


@pytest.mark.parametrize(
    ("prompt", "values", "formulas"),
    [
        ("Solve $x^2 + <<b>>x + <<c>> = 0$.", ROOTS, ["x_1 = p", "x_2 = q"]),
        ("Solve $x^2 + <<b>>x + <<c>> = 0$.", ROOTS, ["x_1 = min(p, q)"]),
        ("Solve $x^2 + <<b>>x + <<c>> = 0$.", ROOTS | {"p": {"one_of": [137]}, "r": "p + 0"}, ["d = q - r"]),
        ("Solve $<<a>>x = <<b>>$, and double it.", {"a": 2, "s": 137, "b": "a s"}, ["t = 2s"]),
        ("What is the 33rd prime, negated?", {"p": 137}, ["r = p", "t = -r"]),
    ],
)
def test_a_value_that_was_drawn_first_is_not_on_the_sheet(prompt, values, formulas):
    first = solved(formulas, prompt, values=values)
    for one in (first, workbook.solve("custom", **first.given)):
        question, _, working = str(one).partition("Solution.")
        assert "137" not in question and "137" in working


@pytest.mark.parametrize(
    ("prompt", "values", "formula", "name"),
    [
        ("Find the gcd of <<a>> and <<b>>.", GCD, "x = a/u", "u"),
        ("Find the gcd of <<a>> and <<b>>.", GCD | {"w": "2u"}, "x = 2a/w", "w"),
        ("They cost <<total>>. How many?", {"price": 137, "n": 4, "total": "price n"}, "k = total/price", "price"),
        ("Take <<a>> and <<b>>.", {"p": 137, "q": 2, "a": "p + q", "b": "(p + q)^2"}, "x = 2p", "p"),
        ("Its squared length is <<n>>.", {"v": [137, 2], "n": "v·v"}, "x = 2v", "v"),
    ],
)
def test_a_value_that_may_be_forgotten_or_secret_is_left_to_the_author(prompt, values, formula, name):
    with pytest.raises(InputError, match=rf'<<{name}>>.*hidden = \["{name}"\]'):
        solved([formula], prompt, values=values)
    assert "Take " + name not in sheet(solved([formula], prompt, values=values, hidden=[name]))
    assert "Take " + name in sheet(solved([formula], prompt, values=values, hidden=[]))
    assert solved([formula], f"{prompt} <<{name}>>", values=values).answers


def test_hiding_one_value_does_not_let_another_out():
    with pytest.raises(InputError, match=r'hidden = \["g", "u"\]'):
        solved(["x = a/u"], "Find the gcd of <<a>> and <<b>>.", values=GCD, hidden=["g"])


def test_a_value_with_no_tie_to_the_prompt_is_stated_beside_secret_ones():
    question = sheet(solved(["x = k min(p, q)"], "Take <<b>> and <<c>>.", values=ROOTS | {"k": 7}))
    assert "Take k = 7." in question and "137" not in question


def test_a_vector_is_stated_if_the_answer_has_to_be_picked_from_it():
    assert "137" in sheet(solved(["k = argmin(x)", "m = x_k"], "Find the least.", values={"x": [137, 2, 5]}))
