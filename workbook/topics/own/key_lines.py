"""Lays out the key's lines for each of an instructor's formulas."""

from collections.abc import Iterable
from contextlib import suppress

from workbook.errors import InputError
from workbook.exercise.calculation import Result
from workbook.exercise.quantity import Quantity
from workbook.exercise.steps import Chain, Link, listing
from workbook.exercise.worked_lines import WorkedLines
from workbook.exercise.working import Working
from workbook.frozen import replace
from workbook.maths.compute import compute
from workbook.maths.domain import has_entries, where_defined
from workbook.maths.expr import Call, Derivative, Expr, Matrix, Name, Number, Sum, Tuple
from workbook.maths.failures import Undecidable
from workbook.maths.notation.plain import to_plain
from workbook.maths.notation.vocabulary import LOGARITHMS
from workbook.maths.rounding import print_alike, write_each
from workbook.maths.scope import BY_ENTRY, Function, Meaning, Scope
from workbook.maths.spot_check import rounds_to
from workbook.maths.values import entries_of, is_exact
from workbook.topics.own.calculation import case_of, chosen, constants_of, label_of, value_of
from workbook.topics.own.formulas import ChainRule, Step
from workbook.topics.own.written_out import takes_all_entries, with_entry_marks


def show_step(step: Step, earlier: tuple[Step, ...], working: Working, lines: WorkedLines) -> None:
    """Shows a formula, its numbers and its result. A function is only defined."""
    is_derived = any(isinstance(node, Derivative) for node in step.written.walk())
    # A derivative sees through an earlier result to its formula.
    formulas: dict[Name, Meaning] = {
        other.name: other.worked for other in earlier if is_derived and not (other.parameters or other.cases)
    }
    for slope in step.slopes:
        if slope.lead != step.written:
            working.steps.show(_claim(working, {}, slope.parameters, slope.lead, slope.formula))
    if step.parameters:
        working.mean(step.name, Function(step.parameters, step.worked))
        if step.written == step.worked and _needs_a_vector(step.worked):
            # It is the author's definition, and no number could be tried in it.
            working.steps.show(working.notation(step.lead, "=", step.written))
        else:
            working.steps.show(_claim(working, formulas, step.parameters, step.lead, step.written, step.worked))
        return
    for rule in step.chain_rules:
        _show_chain_rule(rule, formulas, working)
    if step.corners:
        working.steps.say("relu-slope")
    formula = step.worked
    if step.cases:
        lines.show(case := lines.named(case_of(step))[0])
        places = [int(place) for place in case.value.split()]
        formula = chosen(step, places, working.scope.meanings)
        if isinstance(formula, Number) and lines.named(label_of(step)):
            return
        working.steps.say("case-chosen", place=listing(place + 1 for place in places), count=len(places))
    if step.worked != step.written:
        working.steps.show(
            _claim(working, {**formulas, step.name: step.worked}, (), step.name, step.written, step.worked)
        )
    result, named = lines.named(step.name)[0], step.worked == step.written
    if result.formula == formula and not _is_choice(formula):
        working.steps.show(lines.chain(result, named=named))
    else:
        _show_written_out(formula, result, working, lines)


def _show_chain_rule(rule: ChainRule, formulas: dict[Name, Meaning], working: Working) -> None:
    working.steps.say("chain-rule")
    working.steps.show(_claim(working, formulas, (), rule.derivative, rule.products))
    working.steps.show(*(_claim(working, formulas, (), *factor) for factor in rule.factors))
    working.steps.say("chain-rule-product")


def _show_written_out(formula: Expr, result: Result, working: Working, lines: WorkedLines) -> None:
    """The judge holds the author's own formula to the numbers, so it also confirms how that was written out."""
    assert result.formula
    if _has_logarithm_of_zero(formula, working):
        working.steps.say("zero-log")
    had_long_operands, chain = working.used_long_operands, lines.chain(result, named=False, in_stages=True)
    links = [link for link in chain.links if link.side != result.formula or not result.formula.names()]
    if _is_choice(formula):
        # Rounded candidates would make a place look approximate.
        if links[-1].relation != "=":
            links, working.used_long_operands = [Link("=", links[-1].side)], had_long_operands
        assert isinstance(formula, Call)
        working.steps.say(formula.function, place=result.value)
    elif links[1:] and (stage := _in_decimals(links[-2].side, links[-1].side, chain.places)):
        links.insert(-1, Link("≈", stage))
    formula = with_entry_marks(formula, chain.scope.meanings)
    chain = replace(chain, links=(Link("=", formula), *links), scope=chain.scope.extended({BY_ENTRY: 1}))
    working.steps.show(chain)


def _needs_a_vector(formula: Expr) -> bool:
    calls = [node for node in formula.walk() if isinstance(node, Call)]
    return any(takes_all_entries(one) or one.function in ("softmax", "tr", "row", "col") for one in calls)


def _is_choice(formula: Expr) -> bool:
    return isinstance(formula, Call) and formula.function in ("argmax", "argmin")


def _logarithms(formula: Expr) -> list[Expr]:
    return [node for node in formula.walk() if isinstance(node, Call) and node.function in LOGARITHMS]


def _has_logarithm_of_zero(formula: Expr, working: Working) -> bool:
    for logarithm in _logarithms(formula):
        with suppress(Undecidable):
            if not all(entries_of(value_of(logarithm.children[0], working.scope.meanings))):
                return True
    return False


def _in_decimals(numbers: Expr, result: Expr, places: int) -> Expr | None:
    """Returns the arithmetic with the terms of its sums as decimals, such as a softmax's exponentials."""

    def term(tree: Expr) -> Expr:
        return Quantity(compute(tree), places).operand()

    def staged(tree: Expr) -> Expr:
        is_list = isinstance(tree, Sum) or (isinstance(tree, Tuple | Matrix) and tree is not numbers)
        return tree.map(term if is_list else staged)

    if isinstance(numbers, Tuple | Matrix) or all(map(is_exact, entries_of(value := compute(numbers)))):
        return None
    stage = staged(numbers)
    with suppress(Undecidable):
        is_alike = all(
            print_alike(a, b, places) for a, b in zip(*map(entries_of, (compute(stage), value)), strict=True)
        )
        if is_alike and stage != numbers and rounds_to(stage, {}, result, places):
            return stage
    return None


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
    if not free:
        scope = scope.extended({BY_ENTRY: 1})
    if free:
        try:
            domain = where_defined(sides[-1].substitute(_exact_values(sides[-1].names(), scope)), {})
        except Undecidable as error:
            raise InputError(f"no point was found where {to_plain(lead)} has a value: {error}.") from None
        scope = scope.extended({name: domain[name] for name in free if name in domain})
    return replace(working.claim(lead, *(Link("=", side) for side in sides)), scope=scope)
