"""Works an expression of sums, multiples, products, transposes, powers and inverses of matrices."""

from __future__ import annotations

from dataclasses import dataclass
from random import Random

from workbook import limits
from workbook.errors import InputError
from workbook.exercise import readers
from workbook.exercise.keys import fill, is_drawn, key
from workbook.exercise.kind import Kind
from workbook.exercise.lines import Lines
from workbook.exercise.settings import Settings
from workbook.exercise.worked_lines import WorkedLines
from workbook.exercise.working import Working
from workbook.frozen import replace
from workbook.maths.expr import Expr, Name, transpose
from workbook.topics.matrices.arrows import ORIGIN, arrows_figure
from workbook.topics.matrices.draws import draw_matrices
from workbook.topics.matrices.expression_working import show_expression, state_matrices, value_of
from workbook.topics.matrices.expressions import Expressions
from workbook.topics.matrices.keys import Matrices, arithmetic_in, expression, read_matrices
from workbook.topics.matrices.operation_lines import MATRIX_MISTAKES

_OPERATIONS = ("sum", "difference", "scale", "transpose", "product", "inverse")
# With nothing to steer them, two students get about the same work.
_ALIKE = ("product", "inverse")
_FOR_A_SLIP = ("AB + BC", "(A + B)C - AB", "A^-1 B + C", "(AB)^T C", "C - AB^-1", "2AB - CA")


@dataclass(frozen=True, kw_only=True)
class Keys:
    matrices: Matrices = key(read_matrices, "A table of names, each with its rows. A flat list is a column vector.")
    find: Expr | str = key(
        readers.text, "What to work out, such as `AB`, `3u - v`, `(AB)^T`, `A'`, `A^-1`, `det(A)`, `tr(A)` or `u·v`."
    )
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
    find = arithmetic_in("find", asked.find, asked.matrices)
    if is_drawn(asked.matrices):
        return replace(asked, find=find)
    expressions = Expressions(asked.matrices, find)
    expressions.checked_values()
    if not expressions.nodes[0].operands:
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


def for_a_slip(asked: Keys, random: Random) -> Keys:
    if not is_drawn(asked.matrices) or asked.operation:
        return asked
    return fill(replace(asked, size=asked.size or 2), find=random.choice(_FOR_A_SLIP))


def calculate(given: Keys, settings: Settings) -> Lines:
    result, _ = yield from Expressions(given.matrices, expression(given.find)).asked(0, "result", {})
    return {"result": result.rows}


def write(given: Keys, working: Working, lines: WorkedLines) -> None:
    find = expression(given.find)
    expressions = Expressions(given.matrices, find)
    [node] = expressions.nodes
    working.question.say("question", find=find)
    state_matrices(working, expressions)
    lines.state("result", show_expression(working, 0, expressions, lines))
    if node.shape == (2, 1) and node.operation in ("sum", "difference"):
        first, second = node.operands
        corner, end = (value_of(one, expressions, lines).entries for one in (first, node))
        added = second.tree if node.operation == "sum" else -second.tree
        arrows = [(first.tree, ORIGIN, corner), (added, corner, end), (node.tree, ORIGIN, end)]
        working.figure(working.steps, lambda: arrows_figure(arrows, working.phrase("figure")))


KIND = Kind(
    name="matrix",
    summary="Work out sums, multiples, products, transposes, powers, inverses, determinants and traces of matrices.",
    example='matrices = { A = [[1, 2], [3, 4]], B = [[0, 1], [1, 0]] }\nfind = "(AB)^T - 2I"',
    keys=Keys,
    settle=settle,
    draw=draw,
    workload=lambda given: given.find,
    calculate=calculate,
    write=write,
    mistakes=MATRIX_MISTAKES,
    for_a_slip=for_a_slip,
)
