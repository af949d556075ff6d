"""A function with max or min in it, as one smooth formula on each interval between its kinks."""

from fractions import Fraction
from functools import lru_cache
from itertools import combinations, pairwise

from workbook.errors import InputError
from workbook.frozen import Frozen
from workbook.maths.compute import compute
from workbook.maths.expr import Call, Expr, Name, variables_of
from workbook.maths.failures import Undecidable
from workbook.maths.notation.plain import to_plain
from workbook.maths.polynomials import require_workable
from workbook.maths.scope import Near
from workbook.maths.values import as_fraction
from workbook.topics.calculus.stationary import breaks

_MOST = 6


class Branch(Frozen):
    """`near` is a stretch between `low` and `high` on which to judge its lines."""

    low: Expr | None
    high: Expr | None
    f: Expr
    near: Near


def _choices(node: Expr, x: Name) -> tuple[Expr, ...]:
    if not (isinstance(node, Call) and node.function in ("max", "min") and node.depends_on(x)):
        return ()
    return node.arguments


@lru_cache(maxsize=64)
def branches(f: Expr, x: Name) -> tuple[Branch, ...]:
    """Returns none for a function that is one formula."""
    pairs = [pair for node in f.walk() for pair in combinations(_choices(node, x), 2)]
    if not pairs:
        return ()
    if others := [name for name in variables_of(f) if name != x]:
        raise InputError(f"where `f` has a kink, its constants must be numbers. Give {to_plain(others[0])} a value.")
    require_workable(f)
    if len(pairs) > _MOST or any(_choices(node, x) for pair in pairs for side in pair for node in side.walk()):
        raise InputError(f"`f` has one max or min inside another, or more than {_MOST} comparisons. Use fewer.")
    try:
        marks = {as_fraction(compute(place)): place for place in breaks(f, [a - b for a, b in pairs], x)}
    except InputError:
        raise InputError("the kinks of `f` cannot all be found exactly. Compare simpler formulas.") from None
    if not marks:
        raise InputError("the max or min in `f` always picks the same formula. Write that one alone.")
    values, found = sorted(marks), list[Branch]()
    for low, high in pairwise([values[0] - 1, *values, values[-1] + 1]):
        near = Near(((low + high) / 2).limit_denominator(10**12), (high - low).limit_denominator(10**12) / 4)
        try:
            compute(f, {x: near.centre})
            found.append(Branch(marks.get(low), marks.get(high), _picked(f, x, Fraction(near.centre)), near))
        except Undecidable:
            continue
    if not found:
        raise InputError("`f` has no value on any interval. Check the formula.")
    return tuple(found)


def _picked(tree: Expr, x: Name, place: Fraction) -> Expr:
    if choices := _choices(tree, x):
        pick = min if isinstance(tree, Call) and tree.function == "min" else max
        return pick(choices, key=lambda choice: as_fraction(compute(choice, {x: place})))
    return tree.map(lambda child: _picked(child, x, place))
