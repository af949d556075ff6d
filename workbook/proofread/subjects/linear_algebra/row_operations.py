"""wrong-row-operation: a stage of a row reduction does not follow from the one before."""

from collections.abc import Iterator
from itertools import product

from workbook.maths.expr import Expr, Group, Name, Neg, Product, Sum, as_expr
from workbook.maths.failures import Undecidable
from workbook.maths.judge.matrix_functions import rank
from workbook.maths.notation.calculator import to_calculator
from workbook.maths.notation.plain import to_plain
from workbook.maths.notation.tokens import SYMBOL, Token, tokenize
from workbook.proofread.claims import Fails, Holds, Outcome, Slip, Undecided
from workbook.proofread.context import Context
from workbook.proofread.notation.arrows import arrow_at
from workbook.proofread.numerals import is_result
from workbook.proofread.subjects.linear_algebra import numbers
from workbook.proofread.subjects.linear_algebra.numbers import NOISE, Rows, differences, transposed
from workbook.proofread.subjects.linear_algebra.stages import Operation, Stage, operations_of, stage_of, values_of

_NO_STEP = "no row operation that it names or shows gives this matrix"
_MOST_OPERATIONS = 12


def row_operation(context: Context, place: int) -> Outcome | None:
    outcome = _step(context, place)
    # A row that was miscopied is often worked on as it should have been, so that later steps fail too.
    is_arrow = not context.text.startswith("=", context.statement.relations[place].start)
    if (
        is_arrow
        and isinstance(outcome, Fails)
        and any(isinstance(_step(context, before), Fails) for before in range(place))
    ):
        return Undecided("it follows a slip in the same reduction")
    return outcome


def _step(context: Context, place: int) -> Outcome | None:
    sign, sides = context.statement.relations[place], context.statement.sides
    if sign.text not in ("→", "="):
        return None
    before = stage_of(sides[place].tokens) or (_remembered(context, place) if sign.text == "→" else None)
    after = before and stage_of(sides[place + 1].tokens)
    if not after or not before or (sign.text == "=" and not all(map(is_result, before.trees))):
        return None
    try:
        old, new = values_of(before, after)
    except Undecidable:
        return None
    if numbers.shape(old) != numbers.shape(new) or 1 in numbers.shape(old) or before.is_system != after.is_system:
        return None
    arrow, letters = arrow_at(tokenize(context.text, *sign.span), 0), numbers.any_values(*before.trees, *after.trees)
    if after.is_system and letters.keys() != numbers.any_values(*before.trees).keys():
        return None
    operations = operations_of(arrow, letters)
    readings = list(_results(old, operations)) if operations and len(operations) <= _MOST_OPERATIONS else []
    slack = numbers.rounding_of(*after.trees)
    if any(not differences(result, new, slack) for result in readings):
        return Holds()
    is_equivalent = _same_span(old, new) or (not readings and _same_span(transposed(old), transposed(new)))
    if context.text.startswith("=", sign.start):
        is_telling = _is_simpler(old, new) or rank(old, NOISE) < min(numbers.shape(old))
        if not (is_equivalent and differences(old, new) and is_telling):
            return None
        # The name at the head of the chain keeps the first stage as its value.
        context.statement.relations[place] = Token(SYMBOL, "→", *sign.span)
        message = "these stages are equivalent but not equal, so an arrow belongs between them"
        return Fails(lambda: Slip("wrong-row-operation", sign.span, "→", message), str)
    if not readings and is_equivalent:
        # Any two invertible matrices are equivalent, so there ∼ may well mean that they are similar.
        says_little = rank(old, NOISE) == len(old) == len(old[0]) and not _is_simpler(old, new)
        return None if says_little else Holds()
    is_exact = not slack and not numbers.rounding_of(*before.trees) and (after.is_system or not letters)
    if not is_exact or not stage_of(sides[place].tokens) or (arrow.labels and not readings):
        return Undecided(_NO_STEP) if readings else None
    expected = min(readings, key=lambda result: len(differences(result, new))) if readings else _evident(old, new)
    if expected is None:
        return None
    wrong = differences(expected, new)
    row, column = wrong[0]
    # A step that is left unsaid makes a 0 or a 1, or changes a whole row.
    if is_equivalent and (len(wrong) > 1 or new[row][column] in (0, 1)):
        return Undecided(_NO_STEP)
    slip = _slip(after, expected, wrong, list(letters))
    return numbers.fault(context, place, slip, expected[row][column], new[row][column]) if slip else Undecided(_NO_STEP)


def _remembered(context: Context, place: int) -> Stage | None:
    """Returns the stage that a name stands for, or that a formula which opens with an arrow goes on from."""
    name, is_first = context.trees[place], not context.statement.sides[place].tokens
    for earlier in reversed(context.earlier):
        sides = earlier.statement.sides
        is_meant = is_first or (isinstance(name, Name) and earlier.trees[0] == name and len(sides) > 1)
        if is_meant and (stage := stage_of(sides[-1 if is_first else 1].tokens)):
            return stage
    return None


def _results(old: Rows, operations: list[Operation]) -> Iterator[Rows]:
    """Yields each reading: the first or the last row named is replaced, and the steps go in turn or all at once."""
    for pick, order, at_once in product((0, -1), (1, -1), (False, True)):
        rows = old
        for targets, weights, on_columns in operations[::order]:
            lines, source = (transposed(x) if on_columns else list(x) for x in (rows, old if at_once else rows))
            if not all(0 <= place < len(lines) for place in (*targets, *weights)):
                return
            if weights:
                # The row that is replaced is the one with no multiplier, where only one has none.
                plain = [target for target in targets if weights[target] == 1]
                target = (plain if len(plain) == 1 and order == 1 else targets)[pick]
                lines[target] = [sum(k * source[i][j] for i, k in weights.items()) for j in range(len(lines[0]))]
            else:
                lines[targets[0]], lines[targets[1]] = lines[targets[1]], lines[targets[0]]
            rows = transposed(lines) if on_columns else lines
        yield rows


def _same_span(a: Rows, b: Rows) -> bool:
    return rank(a, NOISE) == rank(b, NOISE) == rank(a + b, NOISE)


def _is_simpler(old: Rows, new: Rows) -> bool:
    """Whether zeros were made, or rows were only scaled or moved."""
    zeros = [sum(abs(entry) < NOISE for row in rows for entry in row) for rows in (old, new)]
    is_scaled = all(any(_same_span([row], [other]) for other in old) for row in new)
    return zeros[1] > zeros[0] or (is_scaled and sum(sum(map(bool, row)) > 1 for row in old) > 0)


def _evident(old: Rows, new: Rows) -> Rows | None:
    """Returns the stage that was meant, if one row is astray and clearing an entry of it gives all but one other."""
    astray = [place for place, row in enumerate(new) if rank([*old, row], NOISE) > rank(old, NOISE)]
    if len(astray) != 1 or not any(row == other and any(row) for row, other in zip(old, new, strict=True)):
        return None
    place = astray[0]
    found: Rows = []
    for other in (row for rows in (old, new) for at, row in enumerate(rows) if at != place):
        for start, cleared, pivot in zip(old[place], new[place], other, strict=True):
            row = [x - start / pivot * y for x, y in zip(old[place], other, strict=True)] if pivot else []
            wrong = differences([row], [new[place]]) if start and pivot and not cleared else []
            agreeing = sum(bool(x) for x in new[place]) - 1
            if (
                len(wrong) == 1
                and new[place][wrong[0][1]]
                and agreeing
                and (not found or differences([row], found[:1]))
            ):
                found.append(row)
    return [*new[:place], found[0], *new[place + 1 :]] if len(found) == 1 else None


def _slip(after: Stage, expected: Rows, wrong: list[tuple[int, int]], letters: list[Name]) -> Slip | None:
    row, column = wrong[0]
    entries = [entry for value in expected[row] if (entry := numbers.written(value))]
    if len(entries) < len(expected[row]):
        return None
    if after.is_system:
        terms = [_term(k, name) for k, name in zip(entries, letters, strict=False) if k != as_expr(0)]
        sides = (Sum(tuple(terms)) if terms else as_expr(0), entries[-1])
        cure, shown = (" = ".join(map(write, sides)) for write in (to_calculator, to_plain))
        return Slip("wrong-row-operation", after.cells[row][0].span, cure, f"the row operation gives {shown}")
    cell, shown = after.cells[row][column], ", ".join(map(to_plain, entries))
    message = f"the row operation gives {to_plain(entries[column])} here, not {to_plain(cell)}"
    return Slip(
        "wrong-row-operation", cell.span, to_calculator(entries[column]), message, f"row {row + 1} is ({shown})"
    )


def _term(weight: Expr, name: Name) -> Expr:
    if isinstance(weight, Neg):
        return Neg(_term(weight.inner, name))
    return name if weight == as_expr(1) else Product((Group(weight) if weight.children else weight, name))
