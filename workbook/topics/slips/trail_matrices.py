"""The lines of a matrix expression as a student writes them, one operation to a line."""

from collections.abc import Sequence

from workbook.exercise.steps import phrase
from workbook.exercise.weights import free_name
from workbook.maths.expr import Expr, Name, transpose
from workbook.maths.rounding import write_exact
from workbook.maths.values import Array
from workbook.topics.matrices.keys import reworked, worked_out
from workbook.topics.matrices.operations import Node, Values
from workbook.topics.slips.trail import Trail

_A, _B = Name("A"), Name("B")
_FORMULAS: dict[str, Expr] = {
    "sum": _A + _B,
    "difference": _A - _B,
    "product": _A * _B,
    "scale": _A * _B,
    "transpose": transpose(_A),
    "inverse": _A**-1,
}


def operate(trail: Trail, nodes: Sequence[Node], values: Values) -> None:
    letter = free_name(None, "M", [name for node in nodes for name in node.tree.names()])
    found: dict[object, Array] = {}
    for step in (step for node in nodes for step in node.innermost_first()):
        if (step.tree, step.shape) in found:
            continue
        operands = [found[operand.tree, operand.shape] for operand in step.operands]
        found[step.tree, step.shape] = _line(trail, letter, step, operands) if operands else values.of(step)


def _line(trail: Trail, letter: Name, step: Node, arrays: Sequence[Array]) -> Array:
    formula, operands = _FORMULAS[step.operation], dict(zip((_A, _B), arrays, strict=False))
    if step.operation == "scale":
        formula = write_exact(operands.pop(_A).entries[0]) * _B

    def wrong(mistake: str) -> Array | None:
        [node], values = worked_out({name: array.rows for name, array in operands.items()}, formula)
        return reworked(node, values, mistake)

    about = phrase("trail.finding", what=step.tree)
    value = trail.let(about, letter.at(len(trail.lines) + 1), formula, operands, wrong=wrong)
    return value if isinstance(value, Array) else Array(((value,),))
