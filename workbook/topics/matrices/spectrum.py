"""Eigenvalues from the characteristic polynomial, and the eigenvectors that go with them."""

from collections import Counter
from collections.abc import Callable, Generator, Sequence
from fractions import Fraction
from functools import lru_cache
from itertools import combinations
from math import gcd, isqrt, lcm
from typing import Any

from workbook.errors import InputError
from workbook.exercise.grids import entry
from workbook.exercise.lines import Found, Line, LinesTo
from workbook.exercise.steps import Chain, Link, phrase
from workbook.maths.arithmetic import subtract
from workbook.maths.compute import compute
from workbook.maths.expr import IDENTITY, Expr, Matrix, Name, Tuple, as_expr, call, product_of, total
from workbook.maths.polynomials import polynomial
from workbook.maths.rounding import write_exact
from workbook.maths.scope import Scope
from workbook.maths.values import Array, Exact, Scalar, as_fraction, entries_of, is_exact, matrix, vector

LAMBDA, TRACE, MINORS, DETERMINANT = map(Name, ("lambda", *"tmd"))
CROSS_ADDED, ROOTS_NEGATED, VECTOR_SWAPPED = "cross-term-added", "eigenvalues-negated", "eigenvector-swapped"
SECOND_VECTOR = "smaller-eigenvalue"
_COMPLEX = "`matrix` has complex eigenvalues, and only real ones are worked. A symmetric matrix has only real ones."


def coefficient_lines(a: Name, size: int) -> Generator[Line, Any, None]:
    """Yields the lines of the trace, of a 3 × 3 matrix's principal minors, and of the determinant."""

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
    yield Line(TRACE, total([entry(a, i, i) for i in range(size)]), "eigen.trace", about=phrase("eigen.about-trace"))
    for name, of, say in formulas:
        yield Line(name, of(False), f"eigen.{say}", wrong={CROSS_ADDED: of(True)}, about=phrase(f"eigen.about-{say}"))


def quadratic_lines(a: Name, answer: str) -> LinesTo[Array]:
    """Finds the eigenvalues of a 2 × 2 matrix, the larger first."""
    yield from coefficient_lines(a, 2)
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
    about = phrase("eigen.about-vector", value=shift)

    def pair(row: int, shift: Name) -> tuple[Expr, ...]:
        return (entry(a, 0, 1), shift - entry(a, 0, 0)) if row == 1 else (shift - entry(a, 1, 1), entry(a, 1, 0))

    if not (q or r) and p == s == root:
        return Line(name, Tuple((as_expr(1 - place), as_expr(place))), "eigen.any-vector", about=about, **options)
    row = 1 if q or root != p else 2
    factor = _common_factor(p, q, root) if row == 1 else _common_factor(s, r, root)
    right, swapped, second = (
        Tuple(entries) if factor == 1 else 1 / write_exact(factor) * Tuple(entries)
        for entries in (pair(row, shift), pair(row, shift)[::-1], pair(row, LAMBDA.at(2)))
    )
    say = phrase("eigen.from-row" if factor == 1 else "eigen.from-row-divided", row=row, shifted=a - shift * IDENTITY)
    return Line(name, right, say, wrong={VECTOR_SWAPPED: swapped, SECOND_VECTOR: second}, about=about, **options)


def _common_factor(diagonal: Scalar, other: Scalar, root: Scalar) -> Fraction:
    """Returns what divides a row of A − λI into its least whole numbers, where those are small."""
    if not is_exact(root):
        return Fraction(1)
    x, y = Fraction(other), Fraction(root - diagonal)
    factor = Fraction(gcd(x.numerator, y.numerator), lcm(x.denominator, y.denominator))
    return factor if max(abs(x), abs(y)) < 100 * factor and 1000 % factor.denominator == 0 else Fraction(1)


def shifted(a: Array, root: Scalar) -> Array:
    return matrix((subtract(x, root) if i == j else x for j, x in enumerate(row)) for i, row in enumerate(a.rows))


def _coefficients(a: Array) -> list[Scalar]:
    """Those of det(λI − A), from the highest power."""
    name = Name("A")
    sums = [x for line in coefficient_lines(name, len(a.rows)) for x in entries_of(compute(line.formula, {name: a}))]
    return [1, *(value if place % 2 else -value for place, value in enumerate(sums))]


def characteristic(name: Name, a: Array) -> Chain:
    """Returns `det(λI − A) = …`, as a polynomial and, for a 3 × 3 matrix, in rational factors."""
    cells = (tuple(polynomial([int(i == j), -x], LAMBDA) for j, x in enumerate(row)) for i, row in enumerate(a.rows))
    sides = [call("det", Matrix(tuple(cells))), polynomial(_coefficients(a), LAMBDA)]
    if len(a.rows) == 3:
        factors = (polynomial(factor, LAMBDA) ** n if n > 1 else polynomial(factor, LAMBDA) for factor, n in _cubic(a))
        sides += [product_of(list(factors))] * any(_coefficients(a)[1:])
    return Chain(call("det", LAMBDA * IDENTITY - name), tuple(Link("=", side) for side in sides), Scope({name: a}))


def require_real(a: Array) -> None:
    if len(a.rows) == 3:
        _cubic(a)
    elif (c := _coefficients(a))[1] ** 2 < 4 * c[2]:
        raise InputError(_COMPLEX)


def repeated_root(a: Array) -> Exact | None:
    if len(a.rows) == 3:
        return next((-factor[1] for factor, count in _cubic(a) if count > 1), None)
    _, b, c = _coefficients(a)
    return Fraction(-b, 2) if b * b == 4 * c else None


def cubic_line(a: Array) -> Line | Found:
    """Returns the line of a 3 × 3 matrix's eigenvalues, from the largest."""
    part: dict[str, Any] = {"answer": "values", "prompt": phrase("eigen.prompt-values")}
    roots = [-factor[1] for factor, count in _cubic(a) if len(factor) == 2 for _ in range(count)]
    if len(roots) == 3:
        return Found(LAMBDA, vector(roots), wrong={ROOTS_NEGATED: vector(-x for x in reversed(roots))}, **part)
    (_, b, c), _ = _cubic(a)[-1]
    radical = call(
        "sqrt", write_exact(b) ** 2 - 4 * write_exact(c) if c > 0 else write_exact(b) ** 2 + 4 * write_exact(-c)
    )

    def formula(sign: int) -> Expr:
        each = [write_exact(sign * roots[0]), *((write_exact(-sign * b) + side) / 2 for side in (radical, -radical))]
        return Tuple(tuple(sorted(each, key=lambda root: -as_fraction(compute(root)))))

    about = phrase("eigen.about-values")
    return Line(LAMBDA, formula(1), "eigen.quadratic-factor", wrong={ROOTS_NEGATED: formula(-1)}, about=about, **part)


@lru_cache(maxsize=256)
def _cubic(a: Array) -> list[tuple[tuple[Exact, ...], int]]:
    """Returns the characteristic polynomial's rational factors, by their coefficients, and how often each occurs."""
    scale = lcm(*(x.denominator for x in a.entries))
    _, b, c, d = (int(x * scale**power) for power, x in enumerate(_coefficients(a)))
    if 18 * b * c * d - 4 * b**3 * d + b * b * c * c - 4 * c**3 - 27 * d * d < 0:
        raise InputError(_COMPLEX)
    # Rational roots are now whole. The two turning points part the line into stretches with a root in each.
    bound, turn = int(sum(map(abs, a.entries)) * scale) + 2, isqrt(b * b - 3 * c)
    low, high = (-b - turn) // 3, (-b + turn) // 3

    def height(x: int) -> int:
        return ((x + b) * x + c) * x + d

    near = [x + step for x in (low, high) for step in (-1, 0, 1)]
    near += [_crossing(height, *ends) for ends in ((-bound, low - 1), (low + 1, high), (high + 1, bound))]
    if (x := next((x for x in near if not height(x)), None)) is None:
        raise InputError("no eigenvalue of `matrix` is rational, so its cubic cannot be factorised by hand.")
    p, q = b + x, c + (b + x) * x
    if (gap := isqrt(p * p - 4 * q)) ** 2 != p * p - 4 * q:
        return [((1, Fraction(-x, scale)), 1), ((1, Fraction(p, scale), Fraction(q, scale**2)), 1)]
    return list(Counter((1, Fraction(-r, 2 * scale)) for r in sorted((2 * x, gap - p, -gap - p), reverse=True)).items())


def _crossing(height: Callable[[int], int], low: int, high: int) -> int:
    """Bisects a stretch where `height` only rises or only falls, and ends on its whole root if it has one."""
    while low < high and height(low):
        middle = (low + high + 1) // 2
        low, high = (middle, high) if height(middle) * height(low) >= 0 else (low, middle - 1)
    return low
