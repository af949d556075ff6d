"""Records in the ledger what a statement says about its names."""

from collections.abc import Sequence
from fractions import Fraction
from itertools import pairwise

from workbook.maths.expr import (
    CONSTANTS,
    Apply,
    Expr,
    Matrix,
    Name,
    Number,
    Power,
    Product,
    Tuple,
    ungrouped,
    variables_of,
)
from workbook.maths.failures import Undecidable
from workbook.maths.judge import arrays
from workbook.maths.judge.evaluator import evaluate
from workbook.maths.scope import Function, Meaning, Shaped
from workbook.maths.values import Array, Value, entries_of, is_exact
from workbook.proofread.claims import Fails, Holds, Outcome, Undecided
from workbook.proofread.context import Context
from workbook.proofread.findings import DEFINITION
from workbook.proofread.names.givens import contradicts
from workbook.proofread.names.ledger import MOST_OTHERS, Entry, Ledger, names_in
from workbook.proofread.names.roles import as_function, defined_by, is_linear, operation_of
from workbook.proofread.numerals import entries_written, is_result, numeral
from workbook.proofread.rules.derivative import differentiates, subject_of
from workbook.proofread.rules.doubts import DIFFERENTIAL_EQUATION, EQUATION, STALE
from workbook.proofread.statements import EQUALITIES, Side

_ASSIGNING = EQUALITIES | {":=", "←", r"\coloneqq", r"\triangleq"}
_POINTS = ("xi", "zeta")


def enter(context: Context, outcomes: list[Outcome | None]) -> None:
    trees, ledger, relations = context.trees, context.ledger, context.statement.relations
    lead = trees[0]
    for side, outcome in zip(trees, outcomes, strict=False):
        if side and side.children and ledger.entries and isinstance(outcome, Holds):
            ledger.note_worked_out(side)
    _note_equations(context, outcomes)
    names = defined_by(lead, ledger)
    reach = next((place for place, sign in enumerate(relations) if sign.text not in _ASSIGNING), len(relations))
    if lead in CONSTANTS and isinstance(outcomes[0], Holds):
        return
    if isinstance(lead, Name) and not reach:
        _note_shape(lead, context)
    elif isinstance(lead, Apply) and names and reach:
        _enter_function(lead, trees[1 : reach + 1], context)
    elif lead and names and reach:
        # In a = b = 2, each name is given the value.
        chained = [tree for tree in trees[1 : reach + 1] if isinstance(tree, Name) and tree not in CONSTANTS]
        _enter_values(lead, names, context, reach, outcomes)
        if reach < len(relations) and relations[reach].text == "→":
            ledger.doubt(names[0])
        if reach > 1:
            _enter_chained(lead, chained, context, outcomes)
    elif isinstance(trees[-1], Name):
        ledger.doubt(trees[-1])
    _note_notation(context, outcomes)
    _note_results(context, outcomes)


def _note_equations(context: Context, outcomes: list[Outcome | None]) -> None:
    """Keeps what is said of unknown functions. A name that a line has treated as unknown is in doubt from then on."""
    ledger = context.ledger
    for (left, right), outcome in zip(pairwise(context.trees), outcomes, strict=True):
        if not (left and right and isinstance(outcome, Undecided)) or outcome.reason == DEFINITION:
            continue
        is_condition = isinstance(left, Apply) and not any(map(variables_of, left.arguments))
        if is_condition or any(map(differentiates, left.walk())):
            ledger.givens.append((left, right))
        differentiated = set(map(subject_of, (*left.walk(), *right.walk())))
        for name in {*left.names(), *right.names()} - differentiated:
            entry = ledger.entries.get(name)
            is_solved_for = outcome.reason == EQUATION and entry and entry.is_number and variables_of(left) == [name]
            if is_solved_for or ledger.is_function(name):
                ledger.doubt(name)
        for name in filter(None, map(subject_of, left.walk())):
            if outcome.reason in (DIFFERENTIAL_EQUATION, STALE) or name not in ledger.entries:
                ledger.doubt(name)


def _enter_chained(lead: Expr, names: list[Name], context: Context, outcomes: list[Outcome | None]) -> None:
    if all(isinstance(outcome, Holds) for outcome in outcomes[1:]):
        return
    numbers = [tree for tree in context.trees if tree and not variables_of(tree)]
    value = _value(numbers[-1], context.ledger) if numbers and is_result(numbers[-1]) else None
    for name in [lead, *names] if names and isinstance(lead, Name) else ():
        if is_exact(value):
            entry = Entry(value, context.position, doubtful=len(numbers) > 1, stated=context.statement.span[0])
            context.ledger.record(name, entry)
        elif name != lead:
            context.ledger.doubt(name)


def _note_notation(context: Context, outcomes: list[Outcome | None]) -> None:
    """Notes `a * b = a + 2b`, which defines an operation, and `w^0 = 5`, whose superscript can be no power."""
    lead, ledger = context.trees[0], context.ledger
    if lead is None or isinstance(outcomes[0], Holds):
        return
    if isinstance(lead, Power) and isinstance(lead.base, Name) and lead.exponent in (Number("0"), Number("1")):
        ledger.indexed_above.add(lead.base)
    if not (operation := operation_of(lead)):
        return
    is_general = all(isinstance(child, Name) and child not in ledger.entries for child in map(ungrouped, lead.children))
    body = context.trees[1]
    if is_general and (body is None or body.names()):
        is_stated = context.statement.relations[0].text != "=" or context.nearby_says("definition", sentences=1)
        if is_stated and context.statement.relations[0].text in _ASSIGNING:
            ledger.redefined.add(operation)


def note_mention(tree: Expr | None, ledger: Ledger) -> None:
    """Doubts a number or a past name that stands alone in a sentence, which may be giving it a meaning in words."""
    name = tree.function if isinstance(tree, Apply) else tree
    if isinstance(name, Name) and (name not in ledger.entries or ledger.entries[name].is_number):
        ledger.doubt(name)


def _note_shape(name: Name, context: Context) -> None:
    """Reads `X ∈ ℝ^{m × n}`. Any other relation on a name, such as x > 0, leaves its old value in doubt."""
    tokens = context.statement.sides[1].tokens
    raised = next((place for place, token in enumerate(tokens) if token.text == "^"), None)
    is_membership = context.statement.relations[0].text in (r"\in", "∈")
    size = Side(tokens[raised + 1 :]).tree if is_membership and raised and "R" in {t.text for t in tokens} else None
    if size is None:
        context.ledger.doubt(name)
        return
    is_matrix = isinstance(size, Product) and size.mark == "×" and len(size.factors) == 2
    rows, columns = map(ungrouped, size.children if is_matrix else (size, Number("1")))
    known = context.ledger.entries.get(name)
    shape = known.meaning.shape if known and isinstance(known.meaning, Array) else None
    if shape != (_value(rows, context.ledger), _value(columns, context.ledger)):
        context.ledger.record(name, Entry(Shaped(rows, columns), context.position))


def _in_other_letters(sides: Sequence[Expr | None], lead: Name) -> list[Expr]:
    """Returns the later forms into which a constraint has been put, as in R = px = (50 − 2x)x."""
    first, *rest = (ungrouped(tree) for tree in sides if tree)
    others = (tree for tree in rest if tree.names() and set(tree.names()) != set(first.names()))
    return [tree for tree in others if lead not in names_in(tree)][-1:]


def _enter_function(lead: Apply, sides: Sequence[Expr | None], context: Context) -> None:
    ledger, body = context.ledger, sides[0]
    known = ledger.entries.get(lead.function)
    if body and (function := as_function(lead, body)):
        # An earlier formula may be another case of the same function, or the one that is meant later.
        others = (known.meaning, *known.others)[:MOST_OTHERS] if known and ledger.is_function(lead.function) else ()
        forms = filter(None, (as_function(lead, form) for form in _in_other_letters(sides, lead.function)))
        # f(ξ) = 1 − ξ is about one point, and so is a formula that is at odds with the values given for f.
        is_local = any(name.text in _POINTS for name in lead.names()) or contradicts(lead.function, function, ledger)
        is_rough = context.statement.relations[0].text == "≈"
        entry = Entry(function, context.position, (*forms, *others), doubtful=is_local or is_rough)
        ledger.record(lead.function, entry._replace(stated=context.statement.span[0]))
    elif body is None or not is_result(body):
        ledger.forget(lead.function)


def _enter_values(lead: Expr, names: list[Name], context: Context, reach: int, outcomes: list[Outcome | None]) -> None:
    ledger, sides = context.ledger, context.trees[1 : reach + 1]
    values = [(tree, value) for tree in sides if tree and (value := _value(tree, ledger)) is not None]
    formula = next((tree for tree in sides if tree), None)
    is_lasting = formula is not None and len(sides) == 1 and formula.names() and not set(names) & set(names_in(formula))
    if isinstance(lead, Name) and formula and (is_lasting or not values):
        if set(names) & set(names_in(formula)) or not formula.names():
            ledger.forget(lead)
        else:
            # After a curve y = x² and its tangent y = 2x − 1, either may be meant.
            known = ledger.entries.get(lead)
            is_other = known and isinstance(known.meaning, Expr) and is_linear(formula)
            forms = (*_in_other_letters(sides, lead), *((known.meaning, *known.others) if known and is_other else ()))
            entry = Entry(ungrouped(formula), context.position, forms[:MOST_OTHERS], stated=context.statement.span[0])
            ledger.record(lead, entry)
        return
    if not values or values[-1][0] is not sides[-1]:
        for name in names:
            ledger.forget(name)
        return
    written, value = values[-1]
    slipped = any(isinstance(outcome, Fails) for outcome in outcomes)
    others = [other for _, other in values[:-1] if slipped and other != value]
    is_rounded = any(sign.text == "≈" for sign in context.statement.relations) or any(map(_is_rounded, outcomes))
    decimals = [found for entry in entries_written(written) if (found := numeral(entry)) and found.is_decimal]
    slack = max((found.unit for found in decimals if is_rounded or found.places >= 3), default=Fraction(0))
    has_unit = any(unit.families for unit in context.statement.sides[reach].units.values())
    is_sure = not has_unit and ledger.is_sure(ledger.reached_by([written]), context.position)
    for place, name in enumerate(names):
        share = [_share(lead, whole, place, len(names)) for whole in (value, *others)]
        if share[0] is None:
            ledger.forget(name)
            continue
        entry = Entry(share[0], context.position, tuple(x for x in share[1:] if x is not None), slack, not is_sure)
        entry = entry._replace(transposed=isinstance(lead, Power), stated=context.statement.span[0])
        ledger.record(name, _with_other_cases(name, entry, context))


def _with_other_cases(name: Name, entry: Entry, context: Context) -> Entry:
    """Keeps the name's other values on this line, since after `x = 2 or x = 3` either may be used."""
    known = context.ledger.entries.get(name)
    if not known or len(context.trees) > 2 or isinstance(known.meaning, Function | Shaped | Expr):
        return entry
    if context.text.find("\n", known.position, context.position) >= 0:
        return entry._replace(others=known.others) if known.meaning == entry.meaning else entry
    return entry._replace(others=(known.meaning, *known.others)[:MOST_OTHERS])


def _share(lead: Expr, value: Value, place: int, count: int) -> Meaning:
    if isinstance(lead, Tuple | Matrix):
        return entries_of(value)[place] if len(entries_of(value)) == count else None
    if isinstance(lead, Power):
        if not isinstance(value, Array):
            return None
        return Array(value.rows) if value.flat else arrays.transposed(value)
    return value


def _note_results(context: Context, outcomes: list[Outcome | None]) -> None:
    for tree, outcome, sign in zip(context.trees[1:], outcomes, context.statement.relations, strict=True):
        for found in filter(None, map(numeral, entries_written(tree) if tree else ())):
            context.ledger.results.append(found.value)
            if sign.text == "≈" or _is_rounded(outcome):
                context.ledger.rounded.add(found.size)


def _value(tree: Expr, ledger: Ledger) -> Value:
    try:
        value = evaluate(tree, ledger.scope_of(tree))
    except Undecidable:
        return None
    return None if isinstance(value, arrays.Identity) else value


def _is_rounded(outcome: Outcome | None) -> bool:
    return isinstance(outcome, Holds) and outcome.rounded
