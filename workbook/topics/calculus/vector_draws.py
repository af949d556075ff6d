"""Draws a quadratic function of a vector, and numbers for its letters."""

from fractions import Fraction
from random import Random

from workbook.exercise import readers
from workbook.maths.expr import Expr, Name
from workbook.topics.calculus.vector_shapes import Letters
from workbook.topics.matrices.keys import Matrices

_FORMS = (
    "x^T A x + b^T x",
    "1/2 x^T A x - b^T x",
    "(A x - b)^T (A x - b)",
    "(A x - b)^T (A x - b) + 2 x^T x",
    "(x - m)^T A (x - m)",
)
_ENTRIES = tuple(map(Fraction, (-3, -2, -1, 1, 2, 3, 4)))


def draw_function(x: Name, random: Random) -> Expr:
    f = readers.formula(random.choice(_FORMS))
    return f.substitute({x: Name("c"), Name("x"): x})


def draw_values(letters: Letters, known: Matrices, random: Random) -> Matrices | None:
    """Returns a value for each letter. A matrix is symmetric only if it is said to be, or 2Ax would seem right."""
    counts, values = letters.counts(known), dict(known)
    for name, shape in letters.shapes:
        if name in known:
            continue
        height, width = (counts.get(size, 2) for size in shape)
        rows = [random.choices(_ENTRIES if shape[0] else _ENTRIES[4:], k=width) for _ in range(height)]
        if name in letters.symmetric:
            rows = [[rows[min(i, j)][max(i, j)] for j in range(width)] for i in range(height)]
        values[name] = tuple(map(tuple, rows))
        if shape[1] and name not in letters.symmetric and values[name] == tuple(zip(*rows, strict=True)):
            return None
    return values
