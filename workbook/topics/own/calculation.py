"""An instructor's values and formulas as a calculation."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from functools import partial
from itertools import chain
from typing import Any

from msgspec import field

from workbook import limits
from workbook.exercise.answer_types import LabelAnswer
from workbook.exercise.calculation import Run
from workbook.exercise.lines import Found, Given, Line, Lines, LinesTo
from workbook.exercise.steps import Relation
from workbook.frozen import Frozen
from workbook.maths.compute import compute
from workbook.maths.domain import has_entries
from workbook.maths.expr import TRANSPOSE, Call, Expr, Matrix, Name, Tuple, as_expr, variables_of
from workbook.maths.failures import Misfit, OutOfRange, Undecidable, Undefined
from workbook.maths.names import free_names
from workbook.maths.notation.plain import to_plain
from workbook.maths.rounding import write_each, write_exact
from workbook.maths.spot_check import holds
from workbook.maths.symbolic.simplify import tidy
from workbook.maths.values import Array, Value, as_fraction, bare, entries_of, is_exact
from workbook.topics.own.formulas import Plan, Step
from workbook.topics.own.notation import Comparison
from workbook.topics.own.written_out import Values, as_tree, entry_formulas, entry_names, with_entries, written_out

_OPPOSITES: dict[str, Relation] = {"=": "≠", "≠": "=", "<": "≥", "≥": "<", ">": "≤", "≤": ">"}
_LARGEST = 10**limits.DESCENT_EXPONENT


class Use(Frozen):
    """What a question makes of a formula. `fields` are for its line, and `wrong` gives what a mistake makes of it."""

    fields: Mapping[str, Any] = field(default_factory=dict)
    wrong: Callable[[Expr, str], Expr | None] | None = None
    labels: tuple[str, ...] = ()
    # The author's own mistakes in it.
    mistakes: Mapping[str, Expr] = field(default_factory=dict)


def lines_of(values: Values, steps: Iterable[tuple[Step, Use]]) -> Lines:
    """Raises Undecidable, naming the formula that has no value."""
    known = dict(values)
    for name, value in values.items():
        yield Given(name, value, entries=entry_names(name, value))
    for step, use in steps:
        try:
            _require_numbers(step, known)
            if not step.parameters:
                known[step.name] = yield from _worked(step, use, known)
            elif use.fields.get("answer"):
                # A function is written into later formulas, so nothing goes on from a student's own.
                yield Found(step.name, _with_numbers(step, known), lead=step.lead, as_answer=_tidied, **use.fields)
        except Undecidable as error:
            raise type(error)(f"the formula `{step.text[:80]}` has no value: {error}") from None


def case_of(step: Step) -> Name:
    """Returns the name of the line that finds which case holds. Its value is each entry's case's place, as text."""
    return Name("case", upper=step.name)


def label_of(step: Step) -> Name:
    return Name("label", upper=step.name)


def _worked(step: Step, use: Use, known: Values) -> LinesTo[Value]:
    formula = step.worked
    if step.cases:
        count = _tested_entries(step, known)
        places, reasons = zip(*(_case(step, entry, count, known) for entry in range(count)), strict=True)
        because = tuple(dict.fromkeys(chain.from_iterable(reasons)))
        yield Found(case_of(step), " ".join(map(str, places)), "custom.case", because)
        formula = chosen(step, places, known)
    if not all(value_of(corner, known) for corner in step.corners):
        raise Undefined("relu has no slope at 0")
    full = written_out(formula, known)

    def wrong(mistake: str) -> Expr | None:
        made = use.wrong and use.wrong(formula, mistake)
        if mistake in use.mistakes:
            return written_out(use.mistakes[mistake], known)
        return written_out(made, known) if made and full != formula else made

    entries = entry_names(step.name, compute(full, with_entries(known))) if step.name.sub else None
    fields = {**use.fields, "answer": None, "exact": True} if use.labels else use.fields
    accept = partial(_place_among, use.labels) if use.labels else _printable
    value = yield Line(step.name, full, accept=accept, wrong=wrong, entries=entries, **fields)
    if use.labels:
        label, form = use.labels[int(value) - 1], LabelAnswer(choices=tuple(dict.fromkeys(use.labels)))
        # Only the author's own mistake in this very formula is named from a label.
        mistaken, answer = dict.fromkeys(use.mistakes, label), use.fields.get("answer")
        theirs = yield Found(label_of(step), label, answer=answer, prompt=step.name, type=form, wrong=mistaken)
        if theirs != label and use.labels.count(theirs) == 1:
            value = yield Given(step.name, use.labels.index(theirs) + 1)
    return value


def chosen(step: Step, places: Sequence[int], known: Values) -> Expr:
    """Returns the formula of the case at a place, or a vector with that of each entry's case."""
    formulas = [step.cases[place].formula for place in places]
    if len(places) == 1:
        return formulas[0]
    return Tuple(tuple(_entry(formula, entry, len(places), known) for entry, formula in enumerate(formulas)))


def _tested_entries(step: Step, known: Values) -> int:
    """Returns the length of the vector that the cases compare, or else 1."""
    for side in (side for case in step.cases for left, _, right in case.when for side in (left, right)):
        # A later test may have a value only where an earlier one fails.
        with suppress(Undefined):
            if isinstance(value := value_of(side, known), Array):
                return len(value.entries)
    return 1


def _entry(tree: Expr, entry: int, count: int, known: Values) -> Expr:
    """Returns the formula of one of a vector's entries. A number serves each of them."""
    full = written_out(tree, known)
    for node in full.walk():
        if isinstance(node, Call) and node.function == "abs" and isinstance(value_of(node.children[0], known), Array):
            raise Misfit("in a case, write norm(v) for a vector's length, or max(v, -v) for each entry's size")
    with suppress(Undefined):
        if not isinstance(value_of(tree, known), Array):
            return full
    if count == 1:
        return full
    if not (entries := entry_formulas(full, known)).is_vector or len(entries.entries) != count:
        raise Misfit("cases go entry by entry only through vectors of one length")
    formula: Expr = entries.entries[entry]
    return formula


def _case(step: Step, entry: int, count: int, known: Values) -> tuple[int, tuple[Comparison, ...]]:
    """Returns the place of the first case that holds, and the true comparisons that lead to it."""
    because: list[Comparison] = []
    for place, case in enumerate(step.cases[:-1]):
        held: list[Comparison] = []
        for left, relation, right in case.when:
            a, b = (_entry(side, entry, count, known) for side in (left, right))
            if not holds(value_of(a, known), relation, value_of(b, known)):
                because.append((a, _OPPOSITES[relation], b))
                break
            held.append((a, relation, b))
        else:
            return place, (*because, *held)
    return len(step.cases) - 1, tuple(because)


def _place_among(labels: tuple[str, ...], value: Value) -> int:
    if isinstance(value, Array) or not is_exact(value) or value not in range(1, len(labels) + 1):
        raise Undefined(f"it must be a whole number from 1 to {len(labels)}, to pick one of its `labels`")
    return int(value)


def results_of(plan: Plan, values: Values, places: int | None = None) -> Values:
    """Returns the values and every result, for conditions and placeholders to look up."""
    run = Run(lines_of(values, ((step, Use()) for step in plan.steps)), places)
    return {result.line.name: result.value for result in run}


def value_of(tree: Expr, known: Values) -> Value:
    full = written_out(tree, known)
    return _printable(compute(full, with_entries(known)))


def _printable(value: Value) -> Value:
    if not all(hasattr(entry, "real") for entry in entries_of(value)):
        raise Misfit("the size of I is not known")
    if any(entry and not 1 < abs(entry) * _LARGEST < _LARGEST**2 for entry in entries_of(value)):
        raise OutOfRange("it is too large or too small to print")
    # A row times a column is a number.
    return bare(value)


def _require_numbers(step: Step, known: Values) -> None:
    for name in step.numbers:
        if isinstance(known.get(name), Array):
            raise Misfit(
                f"{to_plain(name)} is a vector or a matrix, and only numbers are differentiated here. "
                "Use its entries, as in x_1, or write the derivative as a formula"
            )


def constants_of(step: Step) -> list[Name]:
    """Returns the names in a function's formula, other than its parameters."""
    transposed = {TRANSPOSE} - {*free_names(step.worked)} if has_entries(step.worked) else set()
    return [name for name in variables_of(step.worked) if name not in {*step.parameters, *transposed}]


def _with_numbers(step: Step, known: Values) -> Expr:
    numbers = {}
    for name in constants_of(step):
        # The key refuses a name with no value, such as the index of a sum, and says why.
        with suppress(Undecidable):
            numbers[name] = write_each(value_of(name, known), lambda entry: write_exact(as_fraction(entry)))
    formula = step.worked.substitute(numbers)
    if has_entries(formula) and not isinstance(formula, Tuple | Matrix):
        # Any numbers for the parameters will show the shapes.
        with suppress(Undecidable):
            entries = entry_formulas(formula, dict.fromkeys(step.parameters, 1))
            return as_tree(entries) if entries.entries[1:] else as_expr(entries.entries[0])
    return formula


def _tidied(formula: Expr) -> Expr:
    return formula.map(tidy) if isinstance(formula, Tuple | Matrix) else tidy(formula)
