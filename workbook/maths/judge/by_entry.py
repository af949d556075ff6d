"""An instructor's formulas: arithmetic that fits no other way goes entry by entry, and 0 log 0 is 0.

This reading needs a scope that has `BY_ENTRY`. In a book, such a line is a fault or means something else.
"""

from __future__ import annotations

from collections.abc import Callable
from functools import reduce
from typing import TYPE_CHECKING, Any

from workbook.maths.expr import TRANSPOSE, Call, E, Expr, Name, Power, Product, Quotient, Sum
from workbook.maths.failures import Misfit
from workbook.maths.judge import arrays, functions, scalars
from workbook.maths.notation.vocabulary import LOGARITHMS, OF_ALL_ENTRIES
from workbook.maths.values import Array, Scalar, Value, entries_of, vector

if TYPE_CHECKING:
    from workbook.maths.judge.evaluator import Evaluator

_ENTRY = Name("one entry")
# It is bound within sum, max and their like, where the abs of a vector is not its length.
_WITHIN = Name("within a sum")


def _across(operation: Callable[[Scalar, Scalar], Scalar], a: Value, b: Value) -> Value:
    if type(a) is Array:
        return arrays.paired(operation, a, b if type(b) is Array else a.map(lambda _: b))
    return b.map(lambda entry: operation(a, entry)) if type(b) is Array else operation(a, b)


def _is_vector(value: Value) -> bool:
    return type(value) is Array and value.is_vector


def _sum(evaluator: Evaluator, tree: Sum) -> Value:
    values = list(map(evaluator.value, tree.terms))
    if not any(map(_is_vector, values)):
        return reduce(arrays.add, values)
    return reduce(lambda a, b: _across(scalars.add, a, b), values)


def _product(evaluator: Evaluator, tree: Product) -> Value:
    for place, factor in enumerate(tree.factors):
        is_logarithm = isinstance(factor, Call) and factor.function in LOGARITHMS
        if is_logarithm and not all(entries_of(inner := evaluator.value(factor.children[0]))):
            others = _product(evaluator, Product((*tree.factors[:place], *tree.factors[place + 1 :]), tree.mark))
            return _times_logarithm(evaluator, others, factor, inner)
    values = list(map(evaluator.value, tree.factors))
    try:
        return reduce(lambda a, b: arrays.multiply(a, b, tree.mark), values)
    except Misfit:
        return reduce(lambda a, b: _across(scalars.multiply, a, b), values)


def _times_logarithm(evaluator: Evaluator, weights: Value, logarithm: Any, inner: Value) -> Value:
    of_entry = Call(logarithm.function, (_ENTRY, *logarithm.arguments[1:]))

    def term(weight: Scalar, x: Scalar) -> Scalar:
        return scalars.multiply(weight, evaluator.value_with({_ENTRY: x}, of_entry)) if weight or x else 0

    return _across(term, weights, inner)


def _quotient(evaluator: Evaluator, tree: Quotient) -> Value:
    top, bottom = map(evaluator.value, tree.children)
    return _across(scalars.divide, top, bottom) if _is_vector(bottom) else arrays.divide(top, bottom)


def _power(evaluator: Evaluator, tree: Power) -> Value:
    if tree.base == E or tree.exponent == TRANSPOSE:
        return evaluator.power(tree)
    base, exponent = map(evaluator.value, tree.children)
    if _is_vector(base) or _is_vector(exponent):
        return _across(functions.power, base, exponent)
    return arrays.power(base, arrays.scalar(exponent))


def _median(entries: list[Scalar]) -> Scalar:
    ordered, half = sorted(entries, key=functions.size_order), len(entries) // 2
    return scalars.divide(scalars.add(ordered[half], ordered[~half]), 2)


def _variance(entries: list[Scalar], lost: int) -> Scalar:
    mean = scalars.divide(reduce(scalars.add, entries), len(entries))
    squares = (functions.power(scalars.subtract(entry, mean), 2) for entry in entries)
    return scalars.divide(reduce(scalars.add, squares), len(entries) - lost)


def _call(evaluator: Evaluator, tree: Call) -> Value:
    match tree.function, tree.arguments:
        case "median", (sample,):
            return _median(entries_of(evaluator.value_with({_WITHIN: 1}, sample)))
        case "variance" | "std", (sample, *lost):
            variance = _variance(
                entries_of(evaluator.value_with({_WITHIN: 1}, sample)), sum(map(evaluator.count, lost))
            )
            return variance if tree.function == "variance" else functions.apply("sqrt", variance)
        case "row" | "col", (table, place) if type(array := evaluator.value(table)) is Array:
            lines = array.rows if tree.function == "row" else list(zip(*array.rows, strict=True))
            return vector(lines[evaluator.count(place) - 1])
        case "diag", (table,) if type(array := evaluator.value(table)) is Array:
            return vector(row[place] for place, row in enumerate(array.rows))
    if tree.function in OF_ALL_ENTRIES and len(tree.arguments) == 1:
        entries = evaluator.value_with({_WITHIN: 1}, tree.arguments[0])
        outer, evaluator.bound = evaluator.bound, {**evaluator.bound, _ENTRY: entries}
        value, evaluator.bound = evaluator.call(Call(tree.function, (_ENTRY,))), outer
        return value
    if tree.function == "abs" and _WITHIN in evaluator.bound:
        value = evaluator.value(tree.arguments[0])
        return value.map(abs) if type(value) is Array else functions.apply("abs", value)
    if tree.function in ("max", "min"):
        pick = max if tree.function == "max" else min
        values = map(evaluator.value, tree.arguments)
        return reduce(lambda a, b: _across(lambda *pair: pick(pair, key=functions.size_order), a, b), values)
    return evaluator.call(tree)


RULES: dict[type[Expr], Callable[[Evaluator, Any], Value]] = {
    Sum: _sum,
    Product: _product,
    Quotient: _quotient,
    Power: _power,
    Call: _call,
}
