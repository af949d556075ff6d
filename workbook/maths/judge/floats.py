"""Turns a tree into a function that works it out in floats, for work that needs many points and few digits."""

import math
import operator
from collections.abc import Callable, Mapping
from functools import reduce
from typing import Any

from workbook.maths.expr import Call, Emphasis, Expr, Group, Neg, Number, Power, Product, Quotient, Sum

Formula = Callable[[], Any]
Curve = Callable[[float], float]
# What each kind of node, and each function by its name, does to values.
Arithmetic = Mapping[type[Expr] | str, Callable[..., Any]]

REAL: Arithmetic = {
    Number: float,
    Sum: operator.add,
    Product: operator.mul,
    Quotient: operator.truediv,
    Power: math.pow,
    Neg: operator.neg,
    Group: operator.pos,
    Emphasis: operator.pos,
    **{name: getattr(math, name) for name in "sin cos tan sinh cosh tanh exp sqrt log floor ceil".split()},  # noqa: SIM905
    **{f"arc{name}": getattr(math, f"a{name}") for name in ("sin", "cos", "tan")},
    **{f"ar{name}": getattr(math, f"a{name}") for name in ("sinh", "cosh", "tanh")},
    "ln": math.log,
    "lg": math.log10,
    "abs": abs,
    "max": max,
    "min": min,
    "sign": lambda x: math.copysign(1, x),
    "root": lambda x, degree: math.copysign(abs(x) ** (1 / degree), x),
    "sec": lambda x: 1 / math.cos(x),
    "csc": lambda x: 1 / math.sin(x),
    "cot": lambda x: 1 / math.tan(x),
}


def kind_of(tree: Expr) -> type[Expr] | str:
    return tree.function if isinstance(tree, Call) else type(tree)


def constant(value: object) -> Formula:
    return lambda: value


def compiled(tree: Expr, special: Callable[[Expr], Formula | None], arithmetic: Arithmetic = REAL) -> Formula:
    """`special` is asked first about each node, such as a name. Raises LookupError for one that neither knows."""
    if isinstance(tree, Number):
        return constant(arithmetic[Number](tree.value))
    if formula := special(tree):
        return formula
    operation = arithmetic[kind_of(tree)]
    first, *rest = [compiled(child, special, arithmetic) for child in tree.children]
    if not rest:
        return lambda: operation(first())
    return reduce(lambda a, b: lambda: operation(a(), b()), rest, first)
