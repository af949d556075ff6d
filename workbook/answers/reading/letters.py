"""Matches a response's letters to the key's, where they are the same letters written another way."""

from collections.abc import Iterator, Sequence

from workbook.answers.grid import Grid
from workbook.frozen import replace
from workbook.maths.expr import Expr, Name, variables_of
from workbook.maths.notation.calculator import to_calculator


def in_the_keys_type(tree: Expr, key: Grid) -> Expr:
    """Bold type or an arrow only says that a letter is a vector, unless the key tells two letters apart by it."""
    wanted = _names(key)
    styled = {_plain(name): name for name in wanted}
    if len(styled) < len(wanted):
        return tree
    changes: dict[Name, Expr] = {name: styled.get(_plain(name), _plain(name)) for name in tree.names()}
    return tree if all(name == new for name, new in changes.items()) else tree.substitute(changes)


def relettered(grid: Grid, key: Grid, variables: Sequence[str]) -> Iterator[Grid]:
    """Yields the response with the key's letter for each that differs only in case, an accent or a lone index."""
    wanted, changes = _names(key), dict[Name, Expr]()
    for name in _names(grid) - wanted:
        alike = [
            one
            for one in wanted
            if one.text.casefold() == name.text.casefold() and (one.sub == name.sub or None in (one.sub, name.sub))
        ]
        if len(alike) == 1 and to_calculator(name) not in variables:
            changes[name] = alike[0]
    if changes:
        rows = (tuple(one.substitute(changes) if isinstance(one, Expr) else one for one in row) for row in grid.rows)
        yield Grid(tuple(rows), grid.flat)


def _names(grid: Grid) -> set[Name]:
    return {name for tree in grid.trees for name in variables_of(tree)}


def _plain(name: Name) -> Name:
    return replace(name, accent="") if name.accent in ("bold", "vec") else name
