"""Writes up a matrix product entry by entry, and an inverse by formula or by row operations."""

from collections.abc import Sequence
from fractions import Fraction
from itertools import chain, count
from math import lcm

from workbook.exercise.steps import Chain, Link
from workbook.exercise.working import Working
from workbook.frozen import Frozen
from workbook.maths.elimination import Stage, beside_identity, eliminate
from workbook.maths.expr import Dots, Expr, Matrix, Name, call
from workbook.maths.linear_equations import determinant
from workbook.maths.rounding import write_exact, write_fraction
from workbook.maths.scope import EMPTY
from workbook.maths.values import Array, Exact, matrix
from workbook.topics.matrices.row_operations import AUGMENTED, ROW, product_of_pivots, show_row_operations
from workbook.topics.matrices.writing import (
    DIGITS_IN_A_ROW,
    MOST_COLUMNS,
    MOST_ROWS,
    crosswise,
    digits,
    fits_a_line,
    row_by_column,
    sum_of_products,
    sums_fit,
    times,
    write_matrix,
)

# How much arithmetic is spelled out: terms in one sum, sums in all, and rows of an elimination.
_TERMS, _SUMS, _LARGEST_ELIMINATED = 12, 16, 4
_ENTRY_LETTERS = "stpqgh"


class Scaled(Frozen):
    """A matrix with a factor left outside, so that fractions are put off until the end."""

    factor: Exact
    inner: Array

    @property
    def tree(self) -> Expr:
        return times(self.factor, write_matrix(self.inner))


def stated_matrix(working: Working, subject: Expr, a: Array) -> Chain:
    """Returns `subject = a`. A matrix with many rows or columns has dots in its middle."""
    rows, columns = _kept(a.shape[0], MOST_ROWS), _kept(a.shape[1], MOST_COLUMNS)
    if None not in (*rows, *columns):
        return working.claim(subject, write_matrix(a))
    cells = ((Dots() if i is None or j is None else write_exact(a.rows[i][j]) for j in columns) for i in rows)
    return working.notation(subject, "=", Matrix(tuple(map(tuple, cells))))


def product_sides(left: Array, right: Array, result: Array) -> list[Expr]:
    """Returns the two matrices side by side, the matrix of their sums of products if it fits, and the result."""
    if not (fits_a_line(left) and fits_a_line(right)):
        return [write_matrix(result)]
    arithmetic = [row_by_column(left, right)] if sums_fit(left, right) else []
    factors = [] if right.shape[0] == 1 and 1 in result.shape else [write_matrix(left) * write_matrix(right)]
    return [*factors, *arithmetic, write_matrix(result)]


def show_product(
    working: Working, subject: Expr, left: Array, right: Array, result: Array, *, symmetric: bool = False
) -> None:
    """Shows how `subject`, `left` times `right`, comes to `result`: only in one triangle if it is `symmetric`."""
    steps = working.steps
    if right.shape[0] > _TERMS or not fits_a_line(result):
        steps.show(stated_matrix(working, subject, result))
    elif fits_a_line(left) and fits_a_line(right) and sums_fit(left, right):
        steps.show(working.claim(subject, *product_sides(left, right, result)))
    else:
        height, width = result.shape
        places = [(i, j) for i in range(height) for j in range(i if symmetric else 0, width)]
        i, j, letter = Name("i"), Name("j"), name_entries(working, result)
        steps.say("matrices.entries", entry=letter.at(i, j), i=i, j=j)
        if symmetric:
            steps.say("matrices.symmetric")
        steps.show(*(_entry(letter, left, right, result, *place) for place in places[:_SUMS]))
        steps.say("matrices.likewise" if len(places) > _SUMS else "matrices.together")
        steps.show(working.claim(subject, *product_sides(left, right, result)))


def show_inverse(working: Working, subject: Expr, a: Array, entries: Array) -> Scaled | None:
    """Shows the determinant of `subject`, whose value is `a`, and how its inverse comes to `entries`.

    Returns None, having said so, when the inverse is too long to print.
    """
    size = len(a.rows)
    denominator = lcm(*(entry.denominator for entry in entries.entries))
    inverse = Scaled(Fraction(1, denominator), entries.map(lambda entry: entry * denominator))
    if not fits_a_line(inverse.inner) or digits(denominator) > DIGITS_IN_A_ROW // 2:
        working.steps.say("matrices.inverse-too-long", matrix=subject)
        return None
    if size == 1:
        working.steps.say("matrices.reciprocal", matrix=subject)
        working.steps.show(working.claim(subject**-1, write_fraction(entries.rows[0][0])))
        return Scaled(1, entries)
    if size == 2:
        return _by_formula(working, subject, a)
    stages = list(eliminate(beside_identity(a))) if size <= _LARGEST_ELIMINATED else []
    if stages and all(fits_a_line(stage.result) for stage in stages):
        _by_row_operations(working, subject, a, stages)
    else:
        working.steps.say("matrices.row-operations-left-out", matrix=subject)
        working.steps.show(working.claim(call("det", subject), write_exact(determinant(a))))
    working.steps.show(working.claim(subject**-1, inverse.tree))
    if denominator not in (1, abs(determinant(a))):
        working.steps.say("matrices.common-denominator")
    return inverse


def name_entries(working: Working, a: Array) -> Name:
    """Returns a letter for the entries of `a` that the exercise has not used."""
    taken = working.scope.meanings
    texts = {name.text for name in taken}
    plain = (Name(letter) for letter in _ENTRY_LETTERS if letter not in texts)
    numbered = (Name(_ENTRY_LETTERS[0]).numbered(number) for number in count(2))
    letter = next(name for name in chain(plain, numbered) if name not in taken)
    working.mean(letter, a)
    return letter


def _entry(letter: Name, left: Array, right: Array, result: Array, i: int, j: int) -> Chain:
    name, value = letter.at(i + 1, j + 1), result.rows[i][j]
    arithmetic = sum_of_products(left.rows[i], [row[j] for row in right.rows])
    return Chain(name, (Link("=", arithmetic), Link("=", write_exact(value))), EMPTY.extended({name: value}))


def _by_formula(working: Working, subject: Expr, square: Array) -> Scaled:
    a, b, c, d = map(Name, "abcd")
    formula = 1 / (a * d - b * c) * Matrix(((d, -b), (-c, a)))
    working.steps.say("matrices.two-by-two", determinant=a * d - b * c)
    working.steps.show(Chain(Matrix(((a, b), (c, d))) ** -1, (Link("=", formula),)))
    (p, q), (r, s) = square.rows
    divisor = determinant(square)
    inverse = Scaled(1 / Fraction(divisor), matrix(((s, -q), (-r, p))))
    working.steps.say("matrices.here")
    working.steps.show(
        working.claim(call("det", subject), crosswise(square), write_exact(divisor)),
        working.claim(subject**-1, inverse.tree),
    )
    return inverse


def _by_row_operations(working: Working, subject: Expr, a: Array, stages: Sequence[Stage]) -> None:
    steps = working.steps
    steps.say("matrices.row-operations", matrix=subject, R=ROW.at(Name("i")), i=Name("i"), first=AUGMENTED.at(0))
    show_row_operations(working, beside_identity(a), stages, bar=len(a.rows))
    swapped = any(stage.found != stage.column for stage in stages)
    steps.say("matrices.read-off-swapped" if swapped else "matrices.read-off")
    steps.show(product_of_pivots(working, subject, stages))


def _kept(size: int, most: int) -> list[int | None]:
    return [*range(size)] if size <= most else [0, 1, 2, None, size - 1]
