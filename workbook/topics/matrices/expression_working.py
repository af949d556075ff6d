"""Writes up a matrix expression one operation at a time, innermost first."""

from collections.abc import Iterable

from workbook.exercise.steps import Chain, Link, Phrase, phrase
from workbook.exercise.working import Working
from workbook.maths.expr import Expr, Matrix, Name, Tuple, as_expr, transpose
from workbook.maths.rounding import write_each, write_exact, write_significant
from workbook.maths.values import Array
from workbook.topics.matrices.keys import Matrices, arrays_of, is_mixed
from workbook.topics.matrices.operations import IDENTITY, SINGLE, Node, Shape, Values
from workbook.topics.matrices.working import (
    fits_a_line,
    name_entries,
    show_inverse,
    show_product,
    sum_of_products,
    write_matrix,
)

# The most columns of which each entry's arithmetic is set inside the matrix.
_WIDEST_WORKED = 5


def shape_phrase(shape: Shape) -> Phrase:
    return phrase("matrix.shape", rows=shape[0], columns=shape[1])


def state_matrices(working: Working, matrices: Matrices, *trees: Expr) -> None:
    arrays = arrays_of(matrices)
    for name, a in arrays.items():
        working.mean(name, a.entries[0] if a.shape == SINGLE and is_mixed(arrays) else a)
    working.question.show(*(working.claim(name, write_matrix(a)) for name, a in arrays.items()))
    if IDENTITY not in arrays and any(tree.depends_on(IDENTITY) for tree in trees):
        working.question.say("matrix.identity-is", I=IDENTITY)


def stated(working: Working, subject: Expr, a: Array) -> Chain:
    """Returns `subject = a`, rounded if the exact entries are too wide for the page."""
    if fits_a_line(a):
        return working.claim(subject, write_matrix(a))
    return working.claim(subject, Link("≈", write_each(a, lambda x: write_significant(x, working.settings.decimals))))


def show_operations(working: Working, nodes: Iterable[Node], values: Values) -> None:
    for node in nodes:
        if node.operation not in ("name", "number"):
            working.steps.close()
            _show_operation(working, node, values.of(node), [values.of(operand) for operand in node.operands])


def show_wide_result(working: Working, subject: Expr, a: Array) -> None:
    """Lists the exact entries of a result that is too wide to print as a matrix."""
    if fits_a_line(a):
        return
    letter, i, j = name_entries(working, a), Name("i"), Name("j")
    working.steps.say("matrix.wide", matrix=subject, entry=letter.at(Tuple((i, j))), i=i, j=j)
    for down, row in enumerate(a.rows, 1):
        names = (letter.at(Tuple((as_expr(down), as_expr(across + 1)))) for across in range(len(row)))
        working.steps.show(*(working.claim(name, write_exact(x)) for name, x in zip(names, row, strict=True)))
        working.steps.close()


def _show_operation(working: Working, node: Node, result: Array, operands: list[Array]) -> None:
    steps, subject, trees = working.steps, node.tree, [operand.tree for operand in node.operands]
    sides: list[Expr] = []
    match node.operation:
        case "product":
            left, right = (shape_phrase(a.shape) for a in operands)
            shapes = {"left_shape": left, "right_shape": right, "shape": shape_phrase(result.shape)}
            steps.say("matrix.product", left=trees[0], right=trees[1], product=subject, **shapes)
            if fits_a_line(result):
                show_product(working, subject, *operands)
                return
        case "inverse":
            steps.say("matrix.inverse", matrix=trees[0])
            inverse = show_inverse(working, trees[0], operands[0])
            if inverse is None or inverse.factor == 1:
                return
            steps.say("matrix.multiply-in")
        case "identity":
            steps.say("matrix.identity", matrix=subject, shape=shape_phrase(result.shape))
        case "transpose":
            steps.say("matrix.transpose", matrix=trees[0])
            sides = [transpose(write_matrix(operands[0]))] * (result.shape != SINGLE)
        case "scale":
            factor, a = operands[0].entries[0], operands[1]
            steps.say("matrix.scale", matrix=trees[1], factor=write_exact(factor))
            sides = [_cells([sum_of_products([factor], [x]) for x in row] for row in a.rows)]
        case _:
            steps.say(f"matrix.{node.operation}", left=trees[0], right=trees[1])
            combine = Expr.__add__ if node.operation == "sum" else Expr.__sub__
            rows = zip(operands[0].rows, operands[1].rows, strict=True)
            cells = _cells(map(combine, map(write_exact, a), map(write_exact, b)) for a, b in rows)
            sides = [combine(*map(write_matrix, operands)), cells]
    shown = result.shape[1] <= _WIDEST_WORKED and all(map(fits_a_line, (*operands, result)))
    steps.show(working.claim(subject, *sides * shown, *stated(working, subject, result).links))


def _cells(rows: Iterable[Iterable[Expr]]) -> Expr:
    cells = Matrix(tuple(map(tuple, rows)))
    return cells if cells.children[1:] else cells.rows[0][0]
