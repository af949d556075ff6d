"""Eigenvalues from the characteristic polynomial, and the eigenvectors that go with them."""

from collections.abc import Generator, Sequence
from fractions import Fraction
from functools import lru_cache
from itertools import combinations
from math import isqrt, lcm
from typing import Any

from workbook.errors import InputError
from workbook.exercise.lines import Line
from workbook.exercise.steps import Chain, Link, phrase
from workbook.maths.compute import compute
from workbook.maths.expr import Expr, Matrix, Name, Product, Tuple, as_expr, call, total
from workbook.maths.polynomials import polynomial
from workbook.maths.scope import Scope
from workbook.maths.values import Array, Scalar, entries_of, matrix

LAMBDA, TRACE, MINORS, DETERMINANT, IDENTITY = map(Name, ("lambda", *"tmdI"))
CROSS_ADDED, ROOTS_NEGATED, VECTOR_SWAPPED = "cross-term-added", "eigenvalues-negated", "eigenvector-swapped"


def entry(a: Name, i: int, j: int) -> Name:
    """Rows and columns count from 0 here."""
    return a.at(Tuple((as_expr(i + 1), as_expr(j + 1))))


def coefficient_lines(a: Name, size: int) -> list[Line]:
    """Returns the lines of the trace, of a 3 × 3 matrix's principal minors, and of the determinant."""

    def minor(rows: Sequence[int], columns: Sequence[int], added: bool) -> Expr:
        (p, q), (r, s) = ([entry(a, i, j) for j in columns] for i in rows)
        return p * s + q * r if added else p * s - q * r

    def minors(added: bool) -> Expr:
        each = [minor(pair, pair, added) for pair in combinations(range(size), 2)]
        return total([term for one in each for term in one.children])

    def cofactors(added: bool) -> Expr:
        x, y, z = (entry(a, 0, j) * minor((1, 2), [k for k in range(3) if k != j], added) for j in range(3))
        return x - y + z

    formulas = [(DETERMINANT, minors, "determinant")]
    if size == 3:
        formulas = [(MINORS, minors, "minors"), (DETERMINANT, cofactors, "determinant")]
    trace = total([entry(a, i, i) for i in range(size)])
    return [Line(TRACE, trace, "eigen.trace", about=phrase("eigen.about-trace"))] + [
        Line(name, of(False), f"eigen.{say}", wrong={CROSS_ADDED: of(True)}, about=phrase(f"eigen.about-{say}"))
        for name, of, say in formulas
    ]


def quadratic_lines(a: Name, answer: str) -> Generator[Line, Any, Array]:
    """Finds the eigenvalues of a 2 × 2 matrix, the larger first."""
    for line in coefficient_lines(a, 2):  # noqa: UP028 (a list cannot be sent values)
        yield line
    root = call("sqrt", TRACE**2 - 4 * DETERMINANT)
    right, negated = (Tuple(((t + root) / 2, (t - root) / 2)) for t in (TRACE, -TRACE))
    about, prompt = phrase("eigen.about-values"), phrase(f"eigen.prompt-{answer}")
    values: Array = yield Line(
        LAMBDA, right, "eigen.quadratic", wrong={ROOTS_NEGATED: negated}, answer=answer, about=about, prompt=prompt
    )
    return values


def plane_vector(name: Name, a: Name, value: Array, place: int, root: Scalar, **options: Any) -> Line:
    """Returns the line of a 2 × 2 matrix's eigenvector, from the first row of A − λI that is not 0."""
    (p, q), (r, s), shift = *value.rows, LAMBDA.at(place + 1)
    pair: tuple[Expr, Expr]
    if q or root != p:
        row, pair = 1, (entry(a, 0, 1), shift - entry(a, 0, 0))
    elif r or root != s:
        row, pair = 2, (shift - entry(a, 1, 1), entry(a, 1, 0))
    else:
        return Line(name, Tuple((as_expr(1 - place), as_expr(place))), "eigen.any-vector", **options)
    say = phrase("eigen.from-row", row=row, shifted=a - shift * IDENTITY)
    about = phrase("eigen.about-vector", value=shift)
    return Line(name, Tuple(pair), say, wrong={VECTOR_SWAPPED: Tuple(pair[::-1])}, about=about, **options)


def shifted(a: Array, root: Scalar) -> Array:
    return matrix((x - root * (i == j) for j, x in enumerate(row)) for i, row in enumerate(a.rows))


def _coefficients(a: Array) -> list[Scalar]:
    """Those of det(λI − A), from the highest power."""
    name = Name("A")
    sums = [x for line in coefficient_lines(name, len(a.rows)) for x in entries_of(compute(line.formula, {name: a}))]
    return [1, *(value if place % 2 else -value for place, value in enumerate(sums))]


def characteristic(name: Name, a: Array) -> Chain:
    """Returns `det(λI − A) = …`, as a polynomial and, for a 3 × 3 matrix, in factors."""
    cells = (tuple(polynomial([int(i == j), -x], LAMBDA) for j, x in enumerate(row)) for i, row in enumerate(a.rows))
    sides = [call("det", Matrix(tuple(cells))), polynomial(_coefficients(a), LAMBDA)]
    if len(a.rows) == 3:
        sides.append(Product(tuple(polynomial([1, -root], LAMBDA) for root in cubic_roots(a))))
    return Chain(call("det", LAMBDA * IDENTITY - name), tuple(Link("=", side) for side in sides), Scope({name: a}))


def require_real(a: Array) -> None:
    if len(a.rows) == 3:
        cubic_roots(a)
    elif (c := _coefficients(a))[1] ** 2 < 4 * c[2]:
        raise InputError(_COMPLEX)


_COMPLEX = "`matrix` has complex eigenvalues, and only real ones are worked. A symmetric matrix always has those."


@lru_cache(maxsize=256)
def cubic_roots(a: Array) -> tuple[Fraction, ...]:
    """Returns a 3 × 3 matrix's eigenvalues from the largest, and refuses any that are not rational."""
    scale = lcm(*(x.denominator for x in a.entries))
    _, b, c, d = (int(x * scale**power) for power, x in enumerate(_coefficients(a)))
    if 18 * b * c * d - 4 * b**3 * d + b * b * c * c - 4 * c**3 - 27 * d * d < 0:
        raise InputError(_COMPLEX)
    # Rational roots are now whole. From above, Newton's method in whole steps stops at the largest or passes it.
    x = int(sum(map(abs, a.entries)) * scale)
    while (height := ((x + b) * x + c) * x + d) > 0 and (slope := (3 * x + 2 * b) * x + c) > 0:
        x -= max(1, height // slope)
    gap = isqrt(square := max(0, (b + x) ** 2 - 4 * (c + (b + x) * x)))
    if height or gap * gap != square:
        raise InputError("`matrix` has irrational eigenvalues, which are worked only for a 2 × 2 matrix.")
    return tuple(sorted((Fraction(r, 2 * scale) for r in (2 * x, gap - b - x, -gap - b - x)), reverse=True))
