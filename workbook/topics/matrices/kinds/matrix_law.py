"""Tests a law of matrix algebra by working out both of its sides."""

from __future__ import annotations

from dataclasses import dataclass
from random import Random

from workbook.errors import InputError
from workbook.exercise import readers
from workbook.exercise.answer_types import LabelAnswer
from workbook.exercise.keys import fill, is_drawn, key
from workbook.exercise.kind import Kind
from workbook.exercise.lines import Found, Lines
from workbook.exercise.settings import Settings
from workbook.exercise.steps import Link, Phrase, phrase
from workbook.exercise.worked_lines import WorkedLines
from workbook.exercise.working import Working
from workbook.frozen import replace
from workbook.maths.expr import IDENTITY, Expr, Group, Name, Product, transpose
from workbook.maths.rounding import write_exact
from workbook.maths.values import Array
from workbook.topics.matrices.draws import draw_matrices
from workbook.topics.matrices.expression_working import shape_phrase, show_expression, state_matrices, value_of
from workbook.topics.matrices.expressions import Expressions, Values
from workbook.topics.matrices.keys import Matrices, arithmetic_in, expression, read_matrices
from workbook.topics.matrices.laws import is_law, lone_matrix
from workbook.topics.matrices.operation_lines import MATRIX_MISTAKES

_LAWS = ("commutative", "associative", "identity", "transpose")
# With nothing to steer them, two students get about the same work, and cannot know the verdict beforehand.
_ALIKE = ("commutative", "transpose")
_EQUAL = Name("equal")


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
    sides = {"left": asked.left, "right": asked.right}
    left, right = (
        side if is_drawn(side) else arithmetic_in(name, side, asked.matrices) for name, side in sides.items()
    )
    if not any(map(is_drawn, (asked.matrices, left, right))):
        expressions = Expressions(asked.matrices, expression(left), expression(right))
        expressions.checked_values()
        nodes = expressions.nodes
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
        if not matrices:
            return None
        given = fill(given, matrices=matrices)
        # Two matrices that happen to commute would teach the wrong lesson.
        is_about_order = given.left == names[0] * names[1] and given.right == right
        return None if is_about_order and len(set(_both_sides(given).checked_values())) == 1 else given
    try:
        return settle(given)
    except InputError:
        if asked.law:
            raise
        return None


def _both_sides(given: Keys) -> Expressions:
    return Expressions(given.matrices, expression(given.left), expression(given.right))


def calculate(given: Keys, settings: Settings) -> Lines:
    expressions, done = _both_sides(given), Values()
    left, their_left = yield from expressions.asked(0, "left", done)
    right, their_right = yield from expressions.asked(1, "right", done)
    pairs = (left, their_left), (right, their_right)
    yield Found(
        _EQUAL,
        their_left == their_right,
        answer="equal",
        prompt=phrase("matrix-law.prompt"),
        type=LabelAnswer(("yes", "no"), given_away=left.shape != right.shape),
        # Zeros in place of a side are no attempt at it.
        trivial=any(any(side.entries) and not any(theirs.entries) for side, theirs in pairs),
    )
    return {"left": left.rows, "right": right.rows}


def write(given: Keys, working: Working, lines: WorkedLines) -> None:
    expressions, equal = _both_sides(given), lines[_EQUAL].value
    left, right = expressions.trees
    working.question.say("question", left=left, right=right)
    state_matrices(working, expressions)
    for place, side in enumerate(("left", "right")):
        working.steps.heading(side)
        if expressions.nodes[place].operation in ("name", "number"):
            working.steps.say("as-given", matrix=expressions.trees[place])
        lines.state(side, show_expression(working, place, expressions, lines))
    working.steps.heading("compare")
    working.steps.say(_comparison(working, *(value_of(node, expressions, lines) for node in expressions.nodes)))
    verdict = working.claim(left, Link("=" if equal else "≠", right))
    lines.state("equal", working.phrase("yes" if equal else "no", verdict=verdict))
    is_a_law = equal and is_law(*expressions.nodes)
    if is_a_law and (name := lone_matrix(expressions.nodes[0])) and name not in expressions.trees:
        working.remarks.say("unchanged", chain=working.claim(left, right, name), matrix=name)
    working.remarks.say("law" if is_a_law else "example" if equal else "counterexample")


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
    workload=lambda given: sum(
        isinstance(node, Product) for side in (given.left, given.right) for node in expression(side).walk()
    ),
    calculate=calculate,
    write=write,
    mistakes=MATRIX_MISTAKES,
)
