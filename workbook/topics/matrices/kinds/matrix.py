"""Works an expression of sums, multiples, products, transposes, powers and inverses of matrices."""

from __future__ import annotations

from dataclasses import dataclass
from random import Random

from workbook import limits
from workbook.errors import InputError
from workbook.exercise import readers
from workbook.exercise.keys import fill, is_drawn, key
from workbook.exercise.kind import Answers, Attempt, Kind
from workbook.exercise.steps import Answer, Figure
from workbook.exercise.working import Working
from workbook.frozen import replace
from workbook.maths.expr import Expr, Name, transpose
from workbook.topics.matrices.arrows import ORIGIN, arrows_figure
from workbook.topics.matrices.expression_working import show_operations, show_wide_result, state_matrices, stated
from workbook.topics.matrices.keys import (
    Matrices,
    as_answer,
    draw_matrices,
    expression,
    expression_in,
    matrix_type,
    read_matrices,
    reworked,
    worked_out,
)
from workbook.topics.matrices.mistakes import MATRIX_MISTAKES
from workbook.topics.matrices.operations import Node, Values

_OPERATIONS = ("sum", "difference", "scale", "transpose", "product", "inverse")
# With nothing to steer them, two students get about the same work.
_ALIKE = ("product", "inverse")


@dataclass(frozen=True, kw_only=True)
class Keys:
    matrices: Matrices = key(read_matrices, "A table of names, each with its rows. A flat list is a column vector.")
    find: Expr | str = key(readers.text, "What to work out, such as `AB`, `3u - v`, `(AB)^T` or `A^-1`.")
    operation: str | None = key(
        readers.one_of(*_OPERATIONS),
        f"What a drawn `find` does: {', '.join(_OPERATIONS)}. Else one of the last two.",
        None,
        steers=True,
    )
    size: int | None = key(readers.whole(2, limits.MATRIX_SIDE), "The rows of a drawn result.", None, steers=True)


def settle(asked: Keys) -> Keys:
    if is_drawn(asked.find):
        return asked
    if is_drawn(asked.matrices):
        return replace(asked, find=expression_in("find", asked.find))
    find = expression_in("find", asked.find, asked.matrices)
    [node], _ = worked_out(asked.matrices, find)
    if not node.operands:
        raise InputError("`find` leaves nothing to work out. Give an operation, such as `2A` or `A^T`.")
    return replace(asked, find=find)


def draw(asked: Keys, random: Random) -> Keys | None:
    if not is_drawn(asked.find):
        find = expression(asked.find)
    else:
        names = [Name("A"), Name("B")] if is_drawn(asked.matrices) else list(asked.matrices)
        a, b = names[0], names[1 % len(names)]
        forms = (a + b, a - b, random.choice((-3, -2, 2, 3, 4, 5)) * a, transpose(a), a * b, a**-1)
        find = forms[
            _OPERATIONS.index(asked.operation or random.choice(_ALIKE if is_drawn(asked.matrices) else _OPERATIONS))
        ]
    if is_drawn(asked.matrices):
        matrices = draw_matrices([find], asked.size, random)
        if not matrices or any(find == transpose(name) and _is_symmetric(rows) for name, rows in matrices.items()):
            return None
        return fill(asked, find=find, matrices=matrices)
    try:
        return settle(fill(asked, find=find))
    except InputError:
        if asked.operation:
            raise
        return None


def _is_symmetric(rows: tuple[tuple[object, ...], ...]) -> bool:
    """Such a matrix's transpose could be copied from the question."""
    return len(rows) > 1 and rows == tuple(zip(*rows, strict=True))


def work(given: Keys, working: Working) -> Answers:
    find = expression(given.find)
    [node], values = worked_out(given.matrices, find)
    result = values.of(node)
    working.question.say("question", find=find)
    state_matrices(working, given.matrices, find)
    show_operations(working, node.innermost_first(), values)
    show_wide_result(working, find, result)
    if node.shape == (2, 1) and node.operation in ("sum", "difference"):
        working.figure(working.steps, lambda: _tip_to_tail(working, node, values))
    working.part("result", find, stated(working, find, result), as_answer(result), matrix_type(given.matrices))
    return {"result": result.rows}


def rework(given: Keys, attempt: Attempt) -> Answer | None:
    [node], values = worked_out(given.matrices, expression(given.find))
    result = reworked(node, values, attempt.mistake)
    return as_answer(result) if result else None


def _tip_to_tail(working: Working, node: Node, values: Values) -> Figure | None:
    first, second = node.operands
    corner, end = values.of(first).entries, values.of(node).entries
    added = second.tree if node.operation == "sum" else -second.tree
    arrows = [(first.tree, ORIGIN, corner), (added, corner, end), (node.tree, ORIGIN, end)]
    return arrows_figure(arrows, working.phrase("figure"))


KIND = Kind(
    name="matrix",
    summary="Work out sums, multiples, products, transposes, powers and inverses of matrices.",
    example='matrices = { A = [[1, 2], [3, 4]], B = [[0, 1], [1, 0]] }\nfind = "(AB)^T - 2I"',
    keys=Keys,
    settle=settle,
    draw=draw,
    work=work,
    rework=rework,
    mistakes=MATRIX_MISTAKES,
)
