"""Fills in what an ellipsis leaves out of a sum or a product, when its terms allow one pattern only."""

from collections.abc import Callable
from fractions import Fraction

from workbook.maths.expr import Dots, Expr, Name, Neg, Number, Product, Series, Sum, as_expr, ungrouped
from workbook.proofread.names.ledger import names_in

_INDEX = Name("index")
_MOST_TERMS = 2100
_MOST_TERMS_WITH_LETTERS = 30


def with_ellipses_filled(tree: Expr, is_function: Callable[[Name], bool]) -> Expr:
    tree = tree.map(lambda child: with_ellipses_filled(child, is_function))
    if not isinstance(tree, Sum | Product):
        return tree
    items = tree.children
    gaps = [place for place, item in enumerate(items) if isinstance(_unsigned(item), Dots)]
    if len(gaps) != 1 or not 1 < gaps[0] < len(items) - 1:
        return tree
    before, after = items[: gaps[0]], items[gaps[0] + 1 :]
    has_letters = tree.names() or not all(map(is_function, names_in(tree)))
    if filled := _written_out(before, after, _MOST_TERMS_WITH_LETTERS if has_letters else _MOST_TERMS):
        return Sum(filled, place=tree.place) if isinstance(tree, Sum) else Product(filled, "·", place=tree.place)
    counts_up = all(item == as_expr(place) for place, item in enumerate(before, 1))
    if counts_up and len(after) == 1 and isinstance(last := ungrouped(after[0]), Name | Sum):
        return Series(_INDEX, _INDEX, as_expr(1), last, "sum" if isinstance(tree, Sum) else "prod", place=tree.place)
    return tree


def _written_out(before: tuple[Expr, ...], after: tuple[Expr, ...], most: int) -> tuple[Expr, ...] | None:
    """Returns every term, if those shown have one shape, numbers in progression and regular signs."""
    shown = [_unsigned(item) for item in (*before, *after)]
    columns = [[node.value for node in item.walk() if isinstance(node, Number)] for item in shown]
    if (
        len({_filled(item, [0] * len(columns[0])) for item in shown if len(columns[0])}) != 1
        or len(set(map(len, columns))) > 1
    ):
        return None
    runs = [_progressions(column, len(before)) for column in zip(*columns, strict=True)]
    moving = [run for run in runs if run is not None]
    if not moving or any(len(run) != 1 for run in moving) or len({len(run[0]) for run in moving}) != 1:
        return None
    count = len(moving[0][0])
    signs = [isinstance(item, Neg) for item in (*before, *after)]
    places = [*range(len(before)), *range(count - len(after), count)]
    if count > most or any(sign != signs[place % 2] for sign, place in zip(signs, places, strict=True)):
        return None
    rows = ([run[0][k] if run else first for run, first in zip(runs, columns[0], strict=True)] for k in range(count))
    terms = (_filled(shown[0], row) for row in rows)
    return tuple(Neg(term) if signs[k % 2] else term for k, term in enumerate(terms))


def _progressions(numbers: tuple[int | Fraction, ...], leading: int) -> list[list[int]] | None:
    """Returns each way of running from the leading numbers to the rest. None is a number that stays the same."""
    if len(set(numbers)) == 1:
        return None
    if any(number.denominator != 1 for number in numbers):
        return []
    first, second, *_, last = whole = [int(number) for number in numbers]
    runs = []
    if (step := second - first) and 0 < (last - first) // step < _MOST_TERMS:
        runs.append(list(range(first, last + (1 if step > 0 else -1), step)))
    low, high = sorted((first, second))
    if 0 < low < high and high % low == 0:
        powers = [min(first, last)]
        while 0 < powers[-1] < max(first, last):
            powers.append(powers[-1] * (high // low))
        runs.append(powers if first < last else powers[::-1])
    trailing = len(whole) - leading
    return [run for run in runs if len(run) >= len(whole) and run[:leading] + run[-trailing:] == whole]


def _filled(shape: Expr, numbers: list[int | Fraction] | list[int]) -> Expr:
    supply = iter(numbers)

    def fill(node: Expr) -> Expr:
        if not isinstance(node, Number):
            return node.map(fill)
        value = next(supply, 0)
        return node if value == node.value else as_expr(int(value))

    return fill(shape)


def _unsigned(item: Expr) -> Expr:
    return item.inner if isinstance(item, Neg) else item
