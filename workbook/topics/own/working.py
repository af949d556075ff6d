"""Writes out the working of an instructor's formulas, one after another."""

from workbook.errors import InputError
from workbook.exercise.steps import Answer, Chain, Link
from workbook.exercise.working import Working
from workbook.frozen import replace
from workbook.maths.compute import compute
from workbook.maths.domain import has_entries, where_defined
from workbook.maths.expr import Derivative, Expr, Matrix, Name, Tuple, variables_of
from workbook.maths.failures import Undecidable
from workbook.maths.names import free_names
from workbook.maths.notation.plain import to_plain
from workbook.maths.rounding import significant, write_each
from workbook.maths.scope import Function, Meaning, Scope
from workbook.maths.symbolic.simplify import tidy
from workbook.maths.values import Array, Value, entries_of, is_exact
from workbook.topics.own.formulas import Step

_DIGITS = 20


def show_step(step: Step, earlier: tuple[Step, ...], working: Working) -> None:
    """Shows a formula, its numbers and its result. A function is only defined."""
    is_derived = any(isinstance(node, Derivative) for node in step.written.walk())
    # A derivative sees through an earlier result to its formula.
    formulas: dict[Name, Meaning] = {
        other.name: other.worked for other in earlier if is_derived and not other.parameters
    }
    _hold_entries(step, working)
    for slope in step.slopes:
        if slope.lead != step.written:
            working.steps.show(_claim(working, {}, slope.parameters, slope.lead, slope.formula))
    if step.parameters:
        working.mean(step.name, Function(step.parameters, step.worked))
        working.steps.show(_claim(working, formulas, step.parameters, step.lead, step.written, step.worked))
        return
    if step.worked != step.written:
        working.steps.show(
            _claim(working, {**formulas, step.name: step.worked}, (), step.name, step.written, step.worked)
        )
    value = compute(step.worked, working.scope.meanings)
    value = value.entries[0] if isinstance(value, Array) and value.shape == (1, 1) else value
    working.steps.show(working.let(step.name, step.worked, value, carry=True, named=step.worked == step.written))


def function_answer(step: Step, working: Working) -> tuple[Chain, Expr]:
    """Shows a function with the question's numbers in it, and returns its statement and its formula."""
    _hold_entries(step, working)
    names = [name for name in variables_of(step.worked) if name not in step.parameters]
    values = {name: working.scope.meanings.get(name) for name in names}
    if loose := [name for name, value in values.items() if not is_exact(value)]:
        raise InputError(
            f"`ask`: {to_plain(step.lead)} cannot be asked for as a formula, as {to_plain(loose[0])} is not a decimal "
            "or a fraction. Ask for its value at a point."
        )
    numbers = step.worked.substitute({name: write_each(value) for name, value in values.items()})
    if has_entries(numbers) and not isinstance(numbers, Tuple | Matrix):
        raise InputError(f"`ask`: to ask for {to_plain(step.lead)} as a formula, write out each of its entries.")
    formula = numbers.map(tidy) if isinstance(numbers, Tuple | Matrix) else tidy(numbers)
    statement = _claim(working, {}, step.parameters, step.lead, formula)
    if formula != step.worked:
        working.steps.show(statement)
    return statement, formula


def as_answer(value: Value) -> Answer:
    if not isinstance(value, Array):
        answer: Answer = value if is_exact(value) else significant(value, _DIGITS)
        return answer
    return list(map(as_answer, entries_of(value))) if value.flat else [list(map(as_answer, row)) for row in value.rows]


def _hold_entries(step: Step, working: Working) -> None:
    """Gives x₂ its number, where x is a vector, so that it is substituted like any other name."""
    meanings = working.scope.meanings
    for name in free_names(step.worked):
        whole = replace(name, sub=None)
        is_entry = name.sub and not name.sub.names() and isinstance(meanings.get(whole), Array)
        if is_entry and name not in meanings and name not in step.parameters:
            working.adopt(name, replace(working.quantity(whole), value=compute(name, working.scope.meanings)))


def _claim(working: Working, meanings: dict[Name, Meaning], free: tuple[Name, ...], lead: Expr, *sides: Expr) -> Chain:
    """Returns a line of algebra, judged for any value of the `free` names."""
    scope: Scope = working.scope.extended(meanings).without(*free)
    if free:
        fixed = {name: value for name in sides[-1].names() if is_exact(value := scope.meanings.get(name))}
        try:
            domain = where_defined(sides[-1].substitute({name: write_each(value) for name, value in fixed.items()}), {})
        except Undecidable as error:
            raise InputError(f"no point was found where {to_plain(lead)} has a value: {error}.") from None
        scope = scope.extended({name: domain[name] for name in free if name in domain})
    return replace(working.claim(lead, *(Link("=", side) for side in sides)), scope=scope)
