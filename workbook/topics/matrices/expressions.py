"""The calculation of matrix expressions: a line for each operation, innermost first."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from functools import lru_cache, partial
from typing import Any

from workbook import limits
from workbook.errors import InputError
from workbook.exercise.answer_types import MatrixAnswer
from workbook.exercise.calculation import Run
from workbook.exercise.letters import free_name
from workbook.exercise.lines import Found, Given, Line, LinesTo
from workbook.exercise.steps import Answer, phrase
from workbook.maths.expr import Expr, Name, call, transpose
from workbook.maths.failures import Undecidable, Undefined
from workbook.maths.linear_equations import in_whole_numbers
from workbook.maths.matrix_arithmetic import diagonal
from workbook.maths.notation.plain import to_plain
from workbook.maths.values import Array, Value, as_matrix, matrix, plain
from workbook.topics.matrices.keys import Matrices, names_in
from workbook.topics.matrices.operation_lines import MISTAKEN_IN, inverse_line, product_line
from workbook.topics.matrices.operations import ANY_SQUARE, SINGLE, Mismatch, Node, Planner, Shape, sized
from workbook.topics.matrices.writing import row_by_column

_LARGEST = 10**limits.NUMBER_DIGITS
Values = dict[Name, Value]


class Expressions:
    """Expressions in given matrices, with a node for each. Raises InputError unless their shapes fit.

    In the lines, a 1 × 1 matrix is a number. An operation that two expressions share is done once.
    """

    def __init__(self, matrices: Matrices, *trees: Expr) -> None:
        self.arrays = {name: matrix(rows).map(plain) for name, rows in matrices.items()}
        self.trees = trees
        self.nodes, self._names = _planned(tuple((name, a.shape) for name, a in self.arrays.items()), trees)
        self._type = MatrixAnswer(stated=tuple(tuple(map(str, a.entries)) for a in self.arrays.values()))

    def name(self, node: Node) -> Name:
        return self._names[node.key]

    def _lines(self, node: Node, done: Values) -> LinesTo[Array]:
        """Yields the lines that are not yet `done`, adds their values to it, and returns the node's."""
        for step in node.innermost_first():
            if (name := self.name(step)) not in done:
                done[name] = yield self._line(step, done)
        return as_matrix(done[self.name(node)])

    def asked(self, place: int, answer: str, done: Values) -> LinesTo[tuple[Array, Array]]:
        """Works one expression and asks for it. Returns its value, and the one that later operations go on from."""
        node = self.nodes[place]
        # A value that is copied, from the question or an earlier part, is no work to build on or to reward.
        is_copied = not node.operands or self.name(node) in done
        value = yield from self._lines(node, done)
        name = Name(answer) if is_copied else self.name(node)
        done[name] = yield Found(
            name,
            done[self.name(node)],
            answer=answer,
            prompt=self.trees[place],
            type=self._type,
            as_answer=_as_answer,
            trivial=is_copied or None,
        )
        return value, as_matrix(done[name])

    def checked_values(self) -> list[Array]:
        """Returns the value of each expression, or raises InputError at an operation that cannot be worked by hand."""
        found: dict[Name, Array] = {}
        for node in self.nodes:
            run = Run(self._lines(node, {}))
            for step in node.innermost_first():
                if step.operation in ("inverse", "det"):
                    _require_short_inverse(step, found[self.name(step.operands[0])])
                try:
                    value = found[self.name(step)] = as_matrix(next(run).value)
                except Undefined:
                    if step.shape == SINGLE:
                        raise InputError(
                            f"{to_plain(step.operands[0].tree)} is 0, which is singular. Change an entry."
                        ) from None
                    raise InputError(
                        f"{to_plain(step.operands[0].tree)} is singular: its determinant is 0, so it has no inverse. "
                        "Change an entry, so that no row is a combination of the others."
                    ) from None
                except Undecidable:
                    raise _too_many_digits(step) from None
                if step.operation != "name" and any(
                    max(abs(x.numerator), x.denominator) >= _LARGEST for x in value.entries
                ):
                    raise _too_many_digits(step)
        return [found[self.name(node)] for node in self.nodes]

    def mistaken(self, node: Node, mistake: str) -> Array | None:
        """Returns what a mistake leads to, or None if it has no place or leads to a singular matrix."""
        if all(step.operation != MISTAKEN_IN[mistake] for step in node.innermost_first()):
            return None
        with suppress(Undecidable):
            results = list(Run(self._lines(node, {}), mistake=mistake))
            if any(result.mistake for result in results):
                return as_matrix(results[-1].value)
        return None

    def _line(self, step: Node, done: Values) -> Given | Line:
        name, operands = self.name(step), list(map(self.name, step.operands))
        options: dict[str, Any] = {"about": phrase("find-the-slip.finding", what=step.tree), "type": self._type}
        match step.operation, operands:
            case "name", _:
                assert isinstance(step.tree, Name)
                array = self.arrays[step.tree]
                return Given(name, array.entries[0] if step.shape == SINGLE else array)
            case "number", _:
                return Given(name, step.number)
            case "identity", _:
                return Given(name, diagonal(*[1] * step.shape[0]))
            case "product", [a, b]:
                return product_line(name, (a, done[a]), (b, done[b]), commutes=_commutes(step), **options)
            case "inverse", [a]:
                return inverse_line(name, a, done[a], **options)
            case "det" | "tr", [a]:
                return Line(name, a if step.operands[0].shape == SINGLE else call(step.operation, a), **options)
            case "dot", [a, b]:
                sums = partial(row_by_column, matrix([as_matrix(done[a]).entries]), as_matrix(done[b]))
                return Line(name, transpose(a) * b, spelled_out=sums, **options)
            case "transpose", [a]:
                return Line(name, a if step.shape == SINGLE else transpose(a), **options)
        a, b = operands
        return Line(name, {"sum": a + b, "difference": a - b, "scale": a * b}[step.operation], **options)


@lru_cache(maxsize=256)
def _planned(
    named: tuple[tuple[Name, Shape], ...], trees: tuple[Expr, ...]
) -> tuple[Sequence[Node], Mapping[tuple[Expr, Shape], Name]]:
    """Returns the nodes, and the name of each operation's line. A lone I takes its size from the other expressions."""
    shapes, nodes = dict(named), []
    for plan in map(Planner(shapes).plan, trees):
        if isinstance(plan, Mismatch):
            raise InputError(plan.message)
        nodes.append(plan)
    nodes = [sized(node, max(other.shape[0] for other in nodes)) for node in nodes]
    numbers = {name for name, shape in named if shape == SINGLE}
    for steps in map(Node.innermost_first, nodes):
        if len(steps) > limits.MATRIX_OPERATIONS + len(shapes):
            raise InputError(f"the expression takes more than {limits.MATRIX_OPERATIONS} operations. Split it up.")
        for step in steps:
            if step.operation == "identity" and step.shape in (ANY_SQUARE, SINGLE):
                raise InputError(f"{to_plain(step.tree)} needs a size of 2 or more. Use it with a larger matrix.")
            is_number = step.shape == SINGLE and len(numbers) < len(shapes) and numbers.issuperset(names_in(step.tree))
            if step.operation == "transpose" and is_number:
                raise InputError(f"{to_plain(step.operands[0].tree)} is a number. Leave its `^T` out.")
    steps = list({step.key: step for node in nodes for step in node.innermost_first()}.values())
    letter = free_name(None, "M", [name for tree in trees for name in tree.names()])
    names = {step.key: Name("given").at(place) for place, step in enumerate(steps)}
    worked = (step for step in steps if step.operands)
    return nodes, names | {step.key: letter.at(number) for number, step in enumerate(worked, 1)}


@lru_cache(maxsize=256)
def _commutes(product: Node) -> bool:
    """I commutes with any matrix, and so do the powers of one matrix with each other."""
    sides = [operand.innermost_first() for operand in product.operands]
    left, right = ({step.tree for step in side if step.operation in ("name", "transpose")} for side in sides)
    return not left or not right or len(left | right) == 1


def _require_short_inverse(step: Node, a: Array) -> None:
    """The inverse has about as many digits as all the rows together, and finding that out would take long."""
    if 4 * sum(max(map(abs, in_whole_numbers(row)[0])).bit_length() for row in a.rows) > limits.JUDGE_BITS:
        raise _too_many_digits(step)


def _too_many_digits(step: Node) -> InputError:
    return InputError(f"{to_plain(step.tree)[:80]} has too many digits to work by hand. Round the entries.")


def _as_answer(value: Value) -> Answer:
    a = as_matrix(value)
    return a.entries if a.shape[1] == 1 else a.rows
