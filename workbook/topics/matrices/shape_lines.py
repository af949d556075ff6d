"""The calculation of an expression's shape: a line (rows, columns) for each operation, innermost first."""

from collections.abc import Mapping
from typing import Any

from workbook.exercise.answer_types import ShapeAnswer
from workbook.exercise.letters import free_name
from workbook.exercise.lines import Found, Given, Line, LinesTo
from workbook.exercise.steps import Link, phrase
from workbook.maths.compute import compute
from workbook.maths.expr import Expr, Name, Tuple, ungrouped
from workbook.maths.rounding import write_each
from workbook.maths.values import Value, vector
from workbook.topics.matrices.operations import Mismatch, Node, Planner, Shape

INNER_SIZES_KEPT, TRANSPOSE_IGNORED = "inner-sizes-kept", "transpose-ignored"
UNDEFINED = "undefined"
# Returns the name of the line that has the shape, or None if the expression is undefined.
_Steps = LinesTo[Name | None]


class ShapeLines:
    """Remembers the shapes that are found, so that (AB)C goes on from a student's own shape of AB."""

    def __init__(self, shapes: Mapping[Name, Shape]) -> None:
        self._planner, self._letter = Planner(shapes, strict=True), free_name(None, "S", shapes)
        self._names: dict[object, Name | None] = {}
        self._values: dict[Name, Value] = {}
        self._answered: set[Name] = set()
        self._count = 0

    def asked(self, tree: Expr, **options: Any) -> LinesTo[None]:
        plan = self._planner.plan(tree)
        name = yield from self._found(plan)
        if name is None or (isinstance(plan, Mismatch) and ungrouped(plan.tree) != ungrouped(tree)):
            # Almost any wrong shape makes what follows undefined, so that is no work to reward.
            steps = (step for operand in plan.operands for step in operand.innermost_first())
            trivial = any(self._names.get(step.key) in self._answered for step in steps)
            yield Found(Name(UNDEFINED), UNDEFINED, trivial=trivial, **options)
        elif name in self._answered or not plan.operands:
            yield Found(Name("copied"), self._values[name], trivial=True, **options)
        else:
            self._answered.add(name)
            self._values[name] = yield Found(name, self._values[name], **options)

    def _found(self, step: Node | Mismatch) -> _Steps:
        if (key := step.key if isinstance(step, Node) else step.tree) not in self._names:
            self._names[key] = yield from self._worked(step)
        return self._names[key]

    def _worked(self, step: Node | Mismatch) -> _Steps:
        if isinstance(step, Node) and not step.operands:
            name = Name("given").numbered(len(self._values))
            self._values[name] = yield Given(name, vector(step.shape))
            return name
        operands = []
        for operand in step.operands:
            if (found := (yield from self._found(operand))) is None:
                return None
            operands.append(found)
        self._count += 1
        name, (shape, wrong, must_agree) = self._letter.numbered(self._count), _rule(step.operation, operands)
        left, right = (write_each(compute(side, self._values)) for side in must_agree)
        if left != right:
            about = phrase("shapes.about-undefined", matrix=step.tree)
            yield Found(name, UNDEFINED, lead=left, sides=(Link("≠", right),), about=about)
            return None
        about = phrase("shapes.about-shape", matrix=step.tree)
        self._values[name] = yield Line(name, shape, wrong=wrong, about=about, type=ShapeAnswer())
        return name


def _rule(operation: str, operands: list[Name]) -> tuple[Expr, dict[str, Expr], tuple[Expr, Expr]]:
    """Returns the result's shape, what each mistake makes of it, and two sizes or shapes that must agree."""
    a, b = operands[0], operands[-1]
    match operation:
        case "product":
            return Tuple((a.at(1), b.at(2))), {INNER_SIZES_KEPT: Tuple((a.at(2), b.at(1)))}, (a.at(2), b.at(1))
        case "transpose":
            return Tuple((a.at(2), a.at(1))), {TRANSPOSE_IGNORED: a}, (a, a)
        case "inverse" | "square":
            return a, {}, (a.at(1), a.at(2))
        case "scale":
            return b, {}, (b, b)
    return a, {}, (a, b)
