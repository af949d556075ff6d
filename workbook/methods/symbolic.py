"""The way to SymPy and back. SymPy is loaded by the first call, so importing this module is cheap."""

from functools import lru_cache
from typing import Any

from workbook.expr import Expr, Name, Number


def to_sympy(tree: Expr) -> Any:
    """Returns a formula in SymPy's own functions, with a real symbol for each name."""
    from workbook.methods.sympy_input import convert

    return convert(tree, as_written=False)


def from_sympy(expr: Any, *, decimals: bool = False) -> Expr:
    """Writes SymPy's formula as a teacher would. With `decimals`, a fraction whose decimal ends is written so."""
    from workbook.methods.teacher_form import Writer

    return Writer(decimals).write(expr)


@lru_cache(maxsize=8192)
def tidy(tree: Expr) -> Expr:
    """Does the arithmetic, collects like terms, and multiplies out or cancels where that is shorter."""
    from workbook.methods.shortening import shortened
    from workbook.methods.sympy_input import convert

    return from_sympy(shortened(convert(tree, as_written=True)), decimals=has_decimals(tree))


@lru_cache(maxsize=8192)
def partial(tree: Expr, variable: Name) -> Expr:
    """Returns SymPy's derivative, with every other name held fixed."""
    from workbook.methods.shortening import shortened
    from workbook.methods.sympy_input import convert

    slope = convert(tree, as_written=True).diff(convert(variable, as_written=True))
    return from_sympy(shortened(slope), decimals=has_decimals(tree))


def has_decimals(tree: Expr) -> bool:
    return any(isinstance(node, Number) and node.places > 0 for node in tree.walk())
