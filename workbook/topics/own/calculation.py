"""An instructor's values and formulas as a calculation."""

from collections.abc import Iterable, Mapping
from contextlib import suppress
from typing import Any

from workbook import limits
from workbook.exercise.calculation import Run
from workbook.exercise.lines import Found, Given, Line, Lines
from workbook.maths.compute import compute
from workbook.maths.expr import Expr, Matrix, Name, Tuple, variables_of
from workbook.maths.failures import Misfit, OutOfRange, Undecidable
from workbook.maths.notation.plain import to_plain
from workbook.maths.rounding import write_each, write_exact
from workbook.maths.symbolic.simplify import tidy
from workbook.maths.values import Array, Value, as_fraction, entries_of
from workbook.topics.own.formulas import Plan, Step

Values = Mapping[Name, Value]
_LARGEST = 10**limits.DESCENT_EXPONENT


def lines_of(values: Values, steps: Iterable[tuple[Step, Mapping[str, Any]]]) -> Lines:
    """Each step comes with more fields for its line. Raises Undecidable, naming the formula that has no value."""
    known = dict(values)
    for name, value in values.items():
        yield Given(name, value)
    for step, fields in steps:
        try:
            _require_numbers(step, known)
            if not step.parameters:
                known[step.name] = yield Line(step.name, step.worked, accept=_printable, **fields)
            elif fields.get("answer"):
                # A function is written into later formulas, so nothing goes on from a student's own.
                yield Found(step.name, _with_numbers(step, known), lead=step.lead, as_answer=_tidied, **fields)
        except Undecidable as error:
            raise type(error)(f"the formula `{step.text[:80]}` has no value: {error}") from None
    return None


def results_of(plan: Plan, values: Values, places: int | None = None) -> Values:
    """Returns the values and every result, for conditions and placeholders to look up."""
    run = Run(lines_of(values, ((step, {}) for step in plan.steps)), places)
    return {result.line.name: result.value for result in run}


def value_of(tree: Expr, known: Values) -> Value:
    return _printable(compute(tree, known))


def _printable(value: Value) -> Value:
    if not all(hasattr(entry, "real") for entry in entries_of(value)):
        raise Misfit("the size of I is not known")
    if any(entry and not 1 < abs(entry) * _LARGEST < _LARGEST**2 for entry in entries_of(value)):
        raise OutOfRange("it is too large or too small to print")
    # A row times a column is a number.
    return value.entries[0] if isinstance(value, Array) and value.shape == (1, 1) else value


def _require_numbers(step: Step, known: Values) -> None:
    for name in step.numbers:
        if isinstance(known.get(name), Array):
            raise Misfit(
                f"{to_plain(name)} is a vector or a matrix, and only numbers are differentiated here. "
                "Use its entries, as in x_1, or write the derivative as a formula"
            )


def constants_of(step: Step) -> list[Name]:
    """Returns the names in a function's formula, other than its parameters."""
    return [name for name in variables_of(step.worked) if name not in step.parameters]


def _with_numbers(step: Step, known: Values) -> Expr:
    numbers = {}
    for name in constants_of(step):
        # The key refuses a name with no value, such as the index of a sum, and says why.
        with suppress(Undecidable):
            numbers[name] = write_each(value_of(name, known), lambda entry: write_exact(as_fraction(entry)))
    return step.worked.substitute(numbers)


def _tidied(formula: Expr) -> Expr:
    return formula.map(tidy) if isinstance(formula, Tuple | Matrix) else tidy(formula)
