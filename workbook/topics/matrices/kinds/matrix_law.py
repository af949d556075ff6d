"""Tests a law of matrix algebra by working out both of its sides."""

from __future__ import annotations

from dataclasses import dataclass
from random import Random

from workbook.errors import InputError
from workbook.exercise import readers
from workbook.exercise.answer_types import LabelAnswer
from workbook.exercise.earlier_answers import their_numbers
from workbook.exercise.keys import fill, is_drawn, key
from workbook.exercise.kind import Answers, Attempt, Kind
from workbook.exercise.steps import Answer, Link, Phrase
from workbook.exercise.working import Working
from workbook.frozen import replace
from workbook.maths.expr import Expr, Group, Name, transpose
from workbook.maths.rounding import write_exact
from workbook.maths.values import Array
from workbook.topics.matrices.expression_working import (
    shape_phrase,
    show_operations,
    show_wide_result,
    state_matrices,
    stated,
)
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
from workbook.topics.matrices.operations import IDENTITY

_LAWS = ("commutative", "associative", "identity", "transpose")
# With nothing to steer them, two students get about the same work, and cannot know the verdict beforehand.
_ALIKE = ("commutative", "transpose")


@dataclass(frozen=True, kw_only=True)
class Keys:
    matrices: Matrices = key(read_matrices, "A table of names, each with its rows. A flat list is a column vector.")
    left: Expr | str = key(readers.text, "One side, such as `(AB)^T`.")
    right: Expr | str = key(readers.text, "The other side, such as `B^T A^T`.")
    law: str | None = key(
        readers.one_of(*_LAWS),
        f"The law that is drawn: {', '.join(_LAWS)}. Else the first or the last.",
        None,
        steers=True,
    )


def settle(asked: Keys) -> Keys:
    names = () if is_drawn(asked.matrices) else asked.matrices
    sides = {"left": asked.left, "right": asked.right}
    left, right = (side if is_drawn(side) else expression_in(name, side, names) for name, side in sides.items())
    if not any(map(is_drawn, (asked.matrices, left, right))):
        nodes, _ = worked_out(asked.matrices, expression(left), expression(right))
        if nodes[0].shape != nodes[1].shape and any(node.operation == "number" and not node.number for node in nodes):
            raise InputError(
                "0 is a number, and the other side is not. Add a zero matrix O to `matrices`, and use that."
            )
        if left == right:
            raise InputError("`left` and `right` are the same expression. Change one of them.")
    return replace(asked, left=left, right=right)


def _sides(law: str, a: Name, b: Name, c: Name) -> tuple[Expr, Expr]:
    return {
        "commutative": (a * b, b * a),
        "associative": (Group(a * b) * c, a * Group(b * c)),
        "identity": (a * IDENTITY, IDENTITY * a),
        "transpose": (transpose(Group(a * b)), transpose(b) * transpose(a)),
    }[law]


def draw(asked: Keys, random: Random) -> Keys | None:
    names = list(map(Name, "ABC") if is_drawn(asked.matrices) else asked.matrices)
    is_open = all(map(is_drawn, (asked.matrices, asked.left, asked.right)))
    left, right = _sides(asked.law or random.choice(_ALIKE if is_open else _LAWS), *(names * 3)[:3])
    if is_drawn(asked.left) != is_drawn(asked.right):
        if asked.left == right or asked.right == left:
            left, right = right, left
        if asked.left != left and asked.right != right:
            return None
    given = fill(asked, left=left, right=right)
    if is_drawn(asked.matrices):
        matrices = draw_matrices([expression(given.left), expression(given.right)], 2, random)
        # Two matrices that happen to commute would teach the wrong lesson.
        if not matrices or (given.left == names[0] * names[1] and _agree(matrices, given) and given.right == right):
            return None
        return fill(given, matrices=matrices)
    try:
        return settle(given)
    except InputError:
        if asked.law:
            raise
        return None


def _agree(matrices: Matrices, given: Keys) -> bool:
    (left, right), values = worked_out(matrices, expression(given.left), expression(given.right))
    return values.of(left) == values.of(right)


def work(given: Keys, working: Working) -> Answers:
    left, right = trees = expression(given.left), expression(given.right)
    nodes, values = worked_out(given.matrices, *trees)
    working.question.say("question", left=left, right=right)
    state_matrices(working, given.matrices, *trees)
    for side, tree, node in zip(("left", "right"), trees, nodes, strict=True):
        result = values.of(node)
        working.steps.heading(side)
        if node.operation in ("name", "number"):
            working.steps.say("as-given", matrix=tree)
        show_operations(working, node.innermost_first(), values)
        show_wide_result(working, tree, result)
        working.part(side, tree, stated(working, tree, result), as_answer(result), matrix_type(given.matrices))
    first, second = map(values.of, nodes)
    equal = first == second
    working.steps.heading("compare")
    comparison = _comparison(working, first, second)
    working.steps.say(comparison.key, **comparison.arguments)
    verdict = working.claim(left, Link("=" if equal else "≠", right))
    statement = working.phrase("yes" if equal else "no", verdict=verdict)
    yes_or_no = LabelAnswer(("yes", "no"), given_away=first.shape != second.shape)
    working.part("equal", working.phrase("prompt"), statement, equal, yes_or_no)
    working.remarks.say("example" if equal else "counterexample")
    return {"left": first.rows, "right": second.rows, "equal": equal}


def rework(given: Keys, attempt: Attempt) -> Answer | None:
    nodes, values = worked_out(given.matrices, expression(given.left), expression(given.right))
    results = [reworked(node, values, attempt.mistake) for node in nodes]
    if attempt.part < len(nodes):
        return as_answer(result) if (result := results[attempt.part]) else None
    sides = []
    for part, node in enumerate(nodes):
        theirs = their_numbers(attempt, part)
        if theirs and not any(theirs) and any(values.of(node).entries):
            return None
        sides.append((node.shape, theirs or (results[part] or values.of(node)).entries))
    equal = sides[0] == sides[1]
    # A mistake is made in working out a side, and only shows here if it turns the verdict on sides left blank.
    if attempt.mistake and equal == rework(given, replace(attempt, mistake=None)):
        return None
    return equal


def _comparison(working: Working, first: Array, second: Array) -> Phrase:
    if first.shape != second.shape:
        return working.phrase("shapes-differ", left=shape_phrase(first.shape), right=shape_phrase(second.shape))
    for place, (a, b) in enumerate(zip(first.entries, second.entries, strict=True)):
        if a != b:
            row, column = divmod(place, first.shape[1])
            return working.phrase("differ", row=row + 1, column=column + 1, left=write_exact(a), right=write_exact(b))
    return working.phrase("agree")


KIND = Kind(
    name="matrix-law",
    summary="Work out both sides of a matrix law, and say whether they are equal.",
    example='matrices = { A = [[1, 2], [3, 4]], B = [[0, 1], [1, 0]] }\nleft = "AB"\nright = "BA"',
    keys=Keys,
    settle=settle,
    draw=draw,
    work=work,
    rework=rework,
    mistakes=MATRIX_MISTAKES,
)
