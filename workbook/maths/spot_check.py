"""Compares values, and formulas at a few points, to steer a draw, a remark or a condition. It proves nothing."""

import operator
from collections.abc import Callable, Iterator, Sequence
from itertools import starmap
from types import MappingProxyType

from workbook.maths import matrix_arithmetic as ops
from workbook.maths.arithmetic import NOT_WHOLE, close, subtract
from workbook.maths.compute import Values, compute
from workbook.maths.expr import IDENTITY, Derivative, Expr, Matrix, Name, Number, Tuple, variables_of
from workbook.maths.failures import Misfit, OutOfRange, Undecidable, Undefined
from workbook.maths.rounding import print_alike
from workbook.maths.sampling import TRIALS, Sampler
from workbook.maths.scope import Function, Meaning, Near, Whole
from workbook.maths.values import Array, Scalar, Value, entries_of

_ORDERS = {"<": operator.lt, "≤": operator.le, ">": operator.gt, "≥": operator.ge}
# This many points reach ±20.
_POINTS = 9


def holds(left: Value, relation: str, right: Value) -> bool:
    """Whether =, ≠ or an inequality holds between two values, entry by entry."""
    try:
        pairs = _paired(left, right)
    except Misfit:
        return relation == "≠"
    if relation in _ORDERS:
        return all(_ORDERS[relation](0 if close(a, b) else subtract(a, b), 0) for a, b in pairs)
    return all(starmap(close, pairs)) == (relation == "=")


def rounds_to(formula: Expr, values: Values, result: Expr, places: int) -> bool:
    """Whether a formula's value rounds to `result`, at `places` or at the finer place that an entry is written to."""

    def is_written(value: Scalar, entry: Expr) -> bool:
        mantissa, *power_of_ten = (node for node in entry.walk() if isinstance(node, Number))
        printed: Scalar = compute(entry)
        shift = int(power_of_ten[1].digits) if len(power_of_ten) == 2 and abs(printed) < 1 else 0
        return print_alike(value, printed, max(places, mantissa.places + shift))

    try:
        found = entries_of(compute(formula, values))
    except Undecidable:
        return False
    written = result.children if isinstance(result, Tuple | Matrix) else (result,)
    return len(found) == len(written) and all(map(is_written, found, written))


def agree(left: Expr, right: Expr, values: Values = MappingProxyType({})) -> bool | None:
    """Whether two formulas have equal values at some seeded points. None if no point gives both a value."""
    try:
        results = zip(range(_POINTS), at_some_points((left, right), values), strict=False)
        return all(holds(a, "=", b) for _, (a, b) in results)
    except Undecidable:
        return None


def at_some_points(
    trees: Sequence[Expr], values: Values, work: Callable[[Expr, Values], Value] = compute
) -> Iterator[list[Value]]:
    """Yields the trees' values at each of the judge's points where all have one. Raises Undecidable if at none."""
    free, counts = _free_names(trees, values), False
    failure: Undecidable | None = None
    is_found = False
    for trial in range(TRIALS if free else 1):
        point = {name: _drawn(Sampler(trial), name, values.get(name, Whole(2, 7) if counts else None)) for name in free}
        try:
            results = [work(tree, {**values, **point}) for tree in trees]
        except (Undefined, OutOfRange) as error:
            failure, counts = error, counts or str(error) == NOT_WHOLE
            continue
        is_found = True
        yield results
    if failure and not is_found:
        raise failure


def _drawn(sampler: Sampler, name: Name, meaning: Meaning) -> Scalar:
    if isinstance(meaning, Near):
        return sampler.near(name, meaning)
    return sampler.whole(name, meaning) if isinstance(meaning, Whole) else sampler.number(name)


def _free_names(trees: Sequence[Expr], values: Values) -> set[Name]:
    bodies = [meaning.body if isinstance(meaning, Function) else meaning for meaning in values.values()]
    formulas = [*trees, *(body for body in bodies if isinstance(body, Expr))]
    names = {name for tree in formulas for name in variables_of(tree)}
    names |= {node.variable for tree in trees for node in tree.walk() if isinstance(node, Derivative) and node.variable}

    def is_known(name: Name) -> bool:
        if name in values:
            return not isinstance(values[name], Near | Whole)
        return name == IDENTITY or isinstance(values.get(Name(name.text, None, name.upper, name.accent)), Array)

    return {name for name in names if not is_known(name)}


def _paired(left: Value, right: Value) -> list[tuple[Scalar, Scalar]]:
    if isinstance(left, Array) and right == 0:
        return [(entry, 0) for entry in left.entries]
    # Adding a zero of the other's shape gives I its size, and refuses shapes that differ.
    sides = ops.add(left, ops.multiply(0, right)), ops.add(right, ops.multiply(0, left))
    return list(zip(*(entries_of(s.scale if isinstance(s, ops.Identity) else s) for s in sides), strict=True))
