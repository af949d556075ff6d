"""Lays out the key's lines for each of an instructor's formulas."""

from collections.abc import Iterable
from contextlib import suppress

from workbook.errors import InputError
from workbook.exercise.steps import Chain, Link
from workbook.exercise.worked_lines import WorkedLines
from workbook.exercise.working import Working
from workbook.frozen import replace
from workbook.maths.compute import compute
from workbook.maths.domain import has_entries, where_defined
from workbook.maths.expr import Derivative, Expr, Matrix, Name, Tuple
from workbook.maths.failures import Undecidable
from workbook.maths.notation.plain import to_plain
from workbook.maths.rounding import write_each
from workbook.maths.scope import Function, Meaning, Scope
from workbook.maths.values import is_exact
from workbook.topics.own.calculation import constants_of
from workbook.topics.own.formulas import Step


def show_step(step: Step, earlier: tuple[Step, ...], working: Working, lines: WorkedLines) -> None:
    """Shows a formula, its numbers and its result. A function is only defined."""
    is_derived = any(isinstance(node, Derivative) for node in step.written.walk())
    # A derivative sees through an earlier result to its formula.
    formulas: dict[Name, Meaning] = {
        other.name: other.worked for other in earlier if is_derived and not other.parameters
    }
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
    working.steps.show(lines.chain(lines.named(step.name)[0], named=step.worked == step.written))


def state_function(step: Step, working: Working, lines: WorkedLines) -> Chain:
    """Shows a function that is asked for with the question's numbers in it, and returns that line."""
    exact, result = _exact_values(constants_of(step), working.scope), lines[step.name]
    if loose := [name for name in constants_of(step) if name not in exact]:
        raise InputError(
            f"`ask`: {to_plain(step.lead)} cannot be asked for as a formula, as {to_plain(loose[0])} is not a decimal "
            "or a fraction. Ask for its value at a point."
        )
    if has_entries(result.value) and not isinstance(result.value, Tuple | Matrix):
        raise InputError(f"`ask`: to ask for {to_plain(step.lead)} as a formula, write out each of its entries.")
    formula = result.answer
    assert isinstance(formula, Expr)
    statement = _claim(working, {}, step.parameters, step.lead, formula)
    if formula != step.worked:
        working.steps.show(statement)
    return statement


def _exact_values(names: Iterable[Name], scope: Scope) -> dict[Name, Expr]:
    """Returns those of the names that stand for a decimal or a fraction, as a vector's entry x₂ may."""
    values = {}
    for name in names:
        with suppress(Undecidable):
            if not isinstance(scope.meanings.get(name), Expr) and is_exact(value := compute(name, scope.meanings)):
                values[name] = write_each(value)
    return values


def _claim(working: Working, meanings: dict[Name, Meaning], free: tuple[Name, ...], lead: Expr, *sides: Expr) -> Chain:
    """Returns a line of algebra, judged for any value of the `free` names."""
    scope: Scope = working.scope.extended(meanings).without(*free)
    if free:
        try:
            domain = where_defined(sides[-1].substitute(_exact_values(sides[-1].names(), scope)), {})
        except Undecidable as error:
            raise InputError(f"no point was found where {to_plain(lead)} has a value: {error}.") from None
        scope = scope.extended({name: domain[name] for name in free if name in domain})
    return replace(working.claim(lead, *(Link("=", side) for side in sides)), scope=scope)
