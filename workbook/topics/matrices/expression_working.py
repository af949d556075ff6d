"""Writes up a matrix expression one operation at a time, innermost first."""

from workbook.exercise.steps import Chain, Link, Phrase, phrase
from workbook.exercise.worked_lines import WorkedLines
from workbook.exercise.working import Working
from workbook.maths.expr import IDENTITY, Expr, Name, total, transpose
from workbook.maths.rounding import write_each, write_exact, write_significant
from workbook.maths.values import Array, as_matrix
from workbook.topics.matrices.determinants import show_determinant
from workbook.topics.matrices.expressions import Expressions
from workbook.topics.matrices.operations import SINGLE, Node, Shape
from workbook.topics.matrices.products import name_entries, show_inverse, show_product
from workbook.topics.matrices.writing import fits_a_line, sum_of_products, write_cells, write_matrix

# The most columns of which each entry's arithmetic is set inside the matrix.
_WIDEST_WORKED = 5


def shape_phrase(shape: Shape) -> Phrase:
    return phrase("matrix.shape", rows=shape[0], columns=shape[1])


def state_matrices(working: Working, expressions: Expressions) -> None:
    arrays = expressions.arrays
    # Beside larger matrices, one of a single entry is a number.
    is_mixed = any(a.shape != SINGLE for a in arrays.values())
    for name, a in arrays.items():
        working.mean(name, a.entries[0] if a.shape == SINGLE and is_mixed else a)
    working.question.show(*(working.claim(name, write_matrix(a)) for name, a in arrays.items()))
    if IDENTITY not in arrays and any(tree.depends_on(IDENTITY) for tree in expressions.trees):
        working.question.say("matrix.identity-is", I=IDENTITY)


def value_of(node: Node, expressions: Expressions, lines: WorkedLines) -> Array:
    return as_matrix(lines[expressions.name(node)].value)


def show_expression(working: Working, place: int, expressions: Expressions, lines: WorkedLines) -> Chain:
    """Adds each operation of one expression to the key, and returns the statement of its value."""
    tree, node = expressions.trees[place], expressions.nodes[place]
    for step in node.innermost_first():
        if step.operation not in ("name", "number"):
            result, *operands = (value_of(one, expressions, lines) for one in (step, *step.operands))
            working.steps.close()
            _show_operation(working, step, result, operands)
            if step.operation != "inverse" and fits_a_line(result):
                lines.written_up(lines.named(expressions.name(step))[0])
    result = value_of(node, expressions, lines)
    _show_wide_result(working, tree, result)
    return _stated(working, tree, result)


def _stated(working: Working, subject: Expr, a: Array) -> Chain:
    """Returns `subject = a`, rounded if the exact entries are too wide for the page."""
    if fits_a_line(a):
        return working.claim(subject, write_matrix(a))
    return working.claim(subject, Link("≈", write_each(a, lambda x: write_significant(x, working.settings.decimals))))


def _show_wide_result(working: Working, subject: Expr, a: Array) -> None:
    """Lists the exact entries of a result that is too wide to print as a matrix."""
    if fits_a_line(a):
        return
    letter, i, j = name_entries(working, a), Name("i"), Name("j")
    working.steps.say("matrix.wide", matrix=subject, entry=letter.at(i, j), i=i, j=j)
    for down, row in enumerate(a.rows, 1):
        names = (letter.at(down, across + 1) for across in range(len(row)))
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
                show_product(working, subject, operands[0], operands[1], result)
                return
        case "inverse":
            steps.say("matrix.inverse", matrix=trees[0])
            inverse = show_inverse(working, trees[0], operands[0], result)
            if inverse is None or inverse.factor == 1:
                return
            steps.say("matrix.multiply-in")
        case "det":
            show_determinant(working, trees[0], operands[0])
            return
        case "tr":
            steps.say("matrix.trace", matrix=trees[0])
            diagonal = [write_exact(row[i]) for i, row in enumerate(operands[0].rows)]
            steps.show(working.claim(subject, total(diagonal), write_matrix(result)))
            return
        case "dot":
            steps.say("matrix.dot", left=trees[0], right=trees[1])
            steps.show(working.claim(subject, sum_of_products(*(a.entries for a in operands)), write_matrix(result)))
            return
        case "identity":
            steps.say("matrix.identity", matrix=subject, shape=shape_phrase(result.shape))
        case "transpose":
            steps.say("matrix.transpose", matrix=trees[0])
            sides = [transpose(write_matrix(operands[0]))] * (result.shape != SINGLE)
        case "scale":
            factor, a = operands[0].entries[0], operands[1]
            steps.say(
                "matrix.scale-number" if a.shape == SINGLE else "matrix.scale",
                matrix=trees[1],
                factor=write_exact(factor),
            )
            sides = [write_cells([sum_of_products([factor], [x]) for x in row] for row in a.rows)]
        case _:
            steps.say(f"matrix.{node.operation}", left=trees[0], right=trees[1])
            combine = Expr.__add__ if node.operation == "sum" else Expr.__sub__
            rows = zip(operands[0].rows, operands[1].rows, strict=True)
            cells = write_cells(map(combine, map(write_exact, a), map(write_exact, b)) for a, b in rows)
            sides = [combine(*map(write_matrix, operands)), cells]
    shown = result.shape[1] <= _WIDEST_WORKED and all(map(fits_a_line, (*operands, result)))
    steps.show(working.claim(subject, *sides * shown, *_stated(working, subject, result).links))
