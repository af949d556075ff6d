"""Breaks a matrix expression into single operations, and finds the shape of each."""

from collections.abc import Mapping
from typing import Literal

from workbook import limits
from workbook.errors import InputError
from workbook.exercise.readers import value_of_constant
from workbook.frozen import Frozen, replace
from workbook.maths.expr import (
    IDENTITY,
    TRANSPOSE,
    Call,
    Expr,
    Group,
    Name,
    Neg,
    Power,
    Product,
    Quotient,
    Sum,
    as_expr,
    product_of,
    total,
)
from workbook.maths.notation.plain import to_plain
from workbook.maths.values import Exact, Scalar, is_exact

Shape = tuple[int, int]
Operation = Literal[
    "name", "number", "identity", "sum", "difference", "scale", "product", "transpose", "inverse", "det", "tr", "dot"
]
# The shape of I, and of its multiples, until a neighbour fixes it.
ANY_SQUARE, SINGLE = (0, 0), (1, 1)


class Node(Frozen, eq=False):
    """One operation, which gives `tree`. A `scale` has its factor first, and a `number` has its value in `number`."""

    operation: Operation
    tree: Expr
    shape: Shape
    operands: tuple["Node", ...] = ()
    number: Exact = 0

    @property
    def key(self) -> tuple[Expr, Shape]:
        """Is the same wherever the operation is repeated. The tree alone does not tell the size of I."""
        return self.tree, self.shape

    def innermost_first(self) -> list["Node"]:
        """Returns the operations in the order that they are done, a repeated one only once."""
        found: dict[tuple[Expr, Shape], Node] = {}

        def visit(node: Node) -> None:
            if node.key not in found:
                for operand in node.operands:
                    visit(operand)
                found[node.key] = node

        visit(self)
        return list(found.values())


class Mismatch(Frozen):
    """An operation whose operands have the wrong shapes. The operations within them are sound."""

    operation: Literal["sum", "product", "square", "dot"]
    tree: Expr
    operands: tuple[Node, ...]

    @property
    def message(self) -> str:
        shapes = " and ".join(f"{to_plain(node.tree)} is {_shape_text(node.shape)}" for node in self.operands)
        rule = {
            "sum": "Only matrices of the same shape can be added or subtracted.",
            "product": "The left factor needs as many columns as the right factor has rows.",
            "dot": "A dot product needs two vectors with as many entries.",
            "square": "Only a square matrix has powers, an inverse, a determinant or a trace.",
        }[self.operation]
        return f"{to_plain(self.tree)} is undefined: {shapes}. {rule}"


class Planner(Frozen):
    """Unless `strict`, a 1 × 1 matrix such as uᵀv also serves as a number in a product."""

    shapes: Mapping[Name, Shape]
    strict: bool = False

    def plan(self, tree: Expr) -> Node | Mismatch:
        if not tree.names():
            return Node("number", tree, SINGLE, number=_number(tree))
        match tree:
            case Group(inner):
                return self.plan(inner)
            case Name() if tree in self.shapes:
                return Node("name", tree, self.shapes[tree])
            case Name() if tree == IDENTITY:
                return Node("identity", tree, ANY_SQUARE)
            case Name():
                known = ", ".join(map(to_plain, self.shapes))
                raise InputError(f"there is no matrix `{to_plain(tree)}`. Add it, or use only {known}.")
            case Neg(inner):
                return self._pair("product", tree, as_expr(-1), inner)
            case Quotient(top, bottom) if not bottom.names():
                return self._pair("product", tree, 1 / bottom, top)
            case Quotient(top, bottom) if not self.strict and self.shape(bottom) == SINGLE:
                return self._pair("product", tree, bottom**-1, top)
            case Call("det" | "tr" as function, (inner,)) if not self.strict:
                return self._of_a_square("det" if function == "det" else "tr", tree, inner)
            case Product((first, second), "·"):
                return self._pair("dot", tree, first, second)
            case Sum((*rest, last)):
                if isinstance(last, Neg):
                    return self._pair("difference", tree, total(rest), last.inner)
                return self._pair("sum", tree, total(rest), last)
            case Product((*rest, last)):
                return self._pair("product", tree, product_of(rest), last)
            case Power(base, exponent) if exponent == TRANSPOSE or not exponent.names():
                return self._power(tree, base, exponent)
        raise InputError(
            f"{to_plain(tree)[:80]} cannot be worked. Use sums, multiples, products, `^T`, whole powers and `^-1`."
            + " `det`, `tr` and `u·v` give numbers, and the kind `norm` finds lengths." * (not self.strict)
        )

    def shape(self, tree: Expr) -> Shape | None:
        return node.shape if isinstance(node := self.plan(tree), Node) else None

    def _of_a_square(self, operation: Operation, tree: Expr, inner: Expr) -> Node | Mismatch:
        if isinstance(node := self.plan(inner), Mismatch):
            return node
        if node.shape == ANY_SQUARE:
            raise InputError(f"the size of I in {to_plain(tree)} is not known. Give `I` among the matrices.")
        is_square = node.shape[0] == node.shape[1]
        return Node(operation, tree, SINGLE, (node,)) if is_square else Mismatch("square", tree, (node,))

    def _pair(self, operation: Operation, tree: Expr, first: Expr, second: Expr) -> Node | Mismatch:
        if isinstance(left := self.plan(first), Mismatch):
            return left
        if isinstance(right := self.plan(second), Mismatch):
            return right
        if operation == "dot":
            fits = left.shape == right.shape
            return Node("dot", tree, SINGLE, (left, right)) if fits else Mismatch("dot", tree, (left, right))
        if operation != "product":
            left, right = sized(left, right.shape[0]), sized(right, left.shape[0])
            fits = left.shape == right.shape
            return Node(operation, tree, left.shape, (left, right)) if fits else Mismatch("sum", tree, (left, right))
        for factor, other in ((left, right), (right, left)):
            if factor.operation == "number" or (factor.shape == SINGLE and not self.strict):
                return Node("scale", tree, other.shape, (factor, other))
        left, right = sized(left, right.shape[0]), sized(right, left.shape[1])
        if left.shape[1] != right.shape[0]:
            return Mismatch("product", tree, (left, right))
        return Node("product", tree, (left.shape[0], right.shape[1]), (left, right))

    def _power(self, tree: Expr, base: Expr, exponent: Expr) -> Node | Mismatch:
        if isinstance(inner := self.plan(base), Mismatch):
            return inner
        if exponent == TRANSPOSE:
            if not base.names():
                raise InputError(f"{to_plain(base)} is a number, so it has no transpose. Leave `^T` out.")
            return Node("transpose", tree, (inner.shape[1], inner.shape[0]), (inner,))
        count = _number(exponent)
        if count.denominator != 1 or abs(count.numerator) > limits.MATRIX_POWER:
            most = limits.MATRIX_POWER
            raise InputError(f"a matrix's power is a whole number from -{most} to {most}, not {to_plain(exponent)}.")
        if inner.shape[0] != inner.shape[1]:
            return Mismatch("square", tree, (inner,))
        if not count:
            return Node("identity", tree, inner.shape)
        if count < 0 and inner.shape == ANY_SQUARE:
            raise InputError(f"the size of I in {to_plain(tree)} is not known. Give `I` among the matrices.")
        sign = 1 if count > 0 else -1
        result = unit = inner if count > 0 else Node("inverse", base**-1, inner.shape, (inner,))
        for done in range(2, abs(count.numerator) + 1):
            result = Node("product", base ** (sign * done), inner.shape, (result, unit))
        return result


def sized(node: Node, size: int) -> Node:
    """Gives a size to an identity matrix that has none yet."""
    done: dict[Node, Node] = {}

    def visit(part: Node) -> Node:
        if part.shape == ANY_SQUARE and part not in done:
            done[part] = replace(part, shape=(size, size), operands=tuple(map(visit, part.operands)))
        return done.get(part, part)

    return visit(node)


def _number(tree: Expr) -> Exact:
    value: Scalar = value_of_constant(tree)
    if not is_exact(value):
        raise InputError(f"{to_plain(tree)[:80]} is not a whole number, a decimal or a fraction.")
    exact: Exact = value
    return exact


def _shape_text(shape: Shape) -> str:
    return "square" if shape == ANY_SQUARE else f"{shape[0]} × {shape[1]}"
