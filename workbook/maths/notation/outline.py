"""Spells a tree's structure, leaving out what printing may change: spare brackets, bold and multiplication marks.

It shares no code with the printers, so equal outlines show that a printed formula was read as it was meant.
"""

from collections.abc import Callable
from typing import Any

from workbook.maths.expr import (
    Apply,
    Call,
    Derivative,
    Dots,
    Emphasis,
    Expr,
    Gradient,
    Group,
    Limit,
    Matrix,
    Name,
    Neg,
    Number,
    Power,
    Product,
    Quotient,
    Series,
    Sum,
    Tuple,
)


def outline(tree: Expr | None) -> str:
    """Spells products and negations without brackets, so (−a)b and −(ab) agree, as do (ab)c and a(bc)."""
    return _RULES[type(tree)](tree)


def _listed(trees: tuple[Expr | None, ...]) -> str:
    return ",".join(map(outline, trees))


def _number(tree: Number) -> str:
    if "e" not in tree.digits:
        return tree.digits
    mantissa, _, exponent = tree.digits.partition("e")
    return f"{mantissa}*power(10,{int(exponent)})"


def _name(tree: Name) -> str:
    if tree.sub or tree.upper or tree.accent:
        return f"name({tree.text},{outline(tree.sub)},{outline(tree.upper)},{tree.accent})"
    return tree.text


def _sum(tree: Sum) -> str:
    first, *rest = map(outline, tree.terms)
    # (a + b) + c is printed as a + b + c.
    opening = first[:-1] if type(tree.terms[0]) is Sum and len(tree.terms[0].terms) > 1 else f"sum({first}"
    return f"{opening},{','.join(rest)})" if rest else first


_RULES: dict[type, Callable[[Any], str]] = {
    type(None): lambda _: "",
    Number: _number,
    Name: _name,
    Dots: lambda _: "…",
    Neg: lambda tree: "-" + outline(tree.inner),
    Group: lambda tree: outline(tree.inner),
    Emphasis: lambda tree: outline(tree.inner),
    Sum: _sum,
    Product: lambda tree: ("⊙" if tree.mark == "⊙" else "*").join(map(outline, tree.factors)),
    Quotient: lambda tree: f"over({outline(tree.top)},{outline(tree.bottom)})",
    Power: lambda tree: f"power({outline(tree.base)},{outline(tree.exponent)})",
    Call: lambda tree: f"call({tree.function},{_listed(tree.arguments)})",
    Apply: lambda tree: f"apply({outline(tree.function)},{tree.primes},{_listed(tree.arguments)})",
    Derivative: lambda tree: f"derivative({_listed((tree.body, tree.variable))},{tree.order})",
    Gradient: lambda tree: f"gradient({_listed((tree.body, tree.variable))})",
    Series: lambda tree: f"series({tree.operator},{_listed((tree.index, *tree.children))})",
    Limit: lambda tree: f"limit({_listed((tree.variable, *tree.children))})",
    Tuple: lambda tree: f"tuple({_listed(tree.items)})",
    Matrix: lambda tree: f"matrix({';'.join(map(_listed, tree.rows))})",
}
