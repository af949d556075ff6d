"""Works a matrix expression as a student with one misconception would."""

from operator import mul

from workbook.errors import InputError
from workbook.maths.values import Array
from workbook.topics.matrices.arithmetic import DETERMINANT_FORGOTTEN, determinant, entrywise, scaled
from workbook.topics.matrices.operations import SINGLE, Node, Values, apply

ENTRYWISE_PRODUCT, REVERSED_PRODUCT = "entrywise-product", "reversed-product"
MATRIX_MISTAKES = (ENTRYWISE_PRODUCT, REVERSED_PRODUCT, DETERMINANT_FORGOTTEN)


def mistaken(node: Node, values: Values, mistake: str) -> Array | None:
    """Makes the mistake in every operation that invites it. Returns None if none does, or no answer comes of it."""
    steps = node.innermost_first()
    if not any(_invites(step, mistake) for step in steps):
        return None
    theirs: dict[object, Array] = {}
    for step in steps:
        operands = [theirs[operand.tree, operand.shape] for operand in step.operands]
        try:
            theirs[step.tree, step.shape] = _done(step, operands, mistake) if operands else values.of(step)
        except InputError:
            return None
    return theirs[node.tree, node.shape]


def hidden_mistakes(node: Node, values: Values) -> int:
    """Counts the mistakes that give the right answer with these entries."""
    return sum(mistaken(node, values, mistake) == values.of(node) for mistake in MATRIX_MISTAKES)


def _done(step: Node, operands: list[Array], mistake: str) -> Array:
    if not _invites(step, mistake):
        return apply(step, *operands)
    if mistake == ENTRYWISE_PRODUCT:
        return entrywise(mul, *operands)
    if mistake == REVERSED_PRODUCT:
        return apply(step, *reversed(operands))
    return scaled(determinant(*operands), apply(step, *operands))


def _invites(step: Node, mistake: str) -> bool:
    if step.shape == SINGLE:
        return False
    if step.operation == "inverse":
        return mistake == DETERMINANT_FORGOTTEN
    if step.operation != "product" or any(operand.shape != step.shape for operand in step.operands):
        return False
    return mistake == ENTRYWISE_PRODUCT or (mistake == REVERSED_PRODUCT and not _always_commute(step))


def _always_commute(product: Node) -> bool:
    """I commutes with any matrix, and so do the powers of one matrix with each other."""
    sides = [operand.innermost_first() for operand in product.operands]
    left, right = ({step.tree for step in side if step.operation in ("name", "transpose")} for side in sides)
    return not left or not right or len(left | right) == 1
