"""Finds the names whose values a formula relies on."""

from collections.abc import Iterator

from workbook.frozen import replace
from workbook.maths.expr import TRANSPOSE, Expr, Name, Power, Series


def free_names(tree: Expr) -> Iterator[Name]:
    """Yields the names that need a value, which the T of a transpose and the index of a sum do not."""
    match tree:
        case Name():
            yield tree
        case Power(base, exponent) if exponent == TRANSPOSE:
            yield from free_names(base)
        case _:
            index = tree.index if isinstance(tree, Series) else None
            yield from (name for child in tree.children for name in free_names(child) if name != index)


def names_behind(tree: Expr) -> set[Name]:
    """Returns the free names and, for each such as x₂, the vector x that it may be an entry of."""
    return {whole for name in free_names(tree) for whole in (name, replace(name, sub=None))}


def names_needed(tree: Expr) -> set[Name]:
    """Returns all whose value may matter: also the i of x_i, and a T that may be a power and not the transpose."""
    indices = (index for name in tree.names() for index in (name.sub, name.upper) if index)
    return {*names_behind(tree), *tree.names(), *(name for index in indices for name in index.names())}
