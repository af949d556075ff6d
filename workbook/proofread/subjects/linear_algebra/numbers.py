"""Values as complex floats. The judge's numbers are real, and these claims need few digits."""

import cmath
from collections.abc import Callable, Mapping
from fractions import Fraction
from functools import partial
from typing import Any

from workbook.maths.expr import (
    PI,
    TRANSPOSE,
    Apply,
    E,
    Expr,
    Group,
    Matrix,
    Name,
    Neg,
    Number,
    Power,
    Product,
    Quotient,
    Sum,
    Tuple,
)
from workbook.maths.failures import Undecidable
from workbook.maths.judge.floats import Arithmetic, Formula, compiled, constant
from workbook.maths.rounding import write_fraction
from workbook.maths.values import Array, matrix
from workbook.proofread.claims import Claim, Fails, Outcome, Slip, Undecided
from workbook.proofread.context import Context
from workbook.proofread.excuses.search import find_excuse

Rows = list[list[complex]]
NOISE = 1e-9
UNIT = Name("i")
_LARGEST_BOTTOM = 10_000
_CONSTANTS: dict[Name, Any] = {UNIT: 1j, E: cmath.e, PI: cmath.pi}


def rows_of(tree: Expr, names: Mapping[Name, Any]) -> Rows:
    """Returns a value as a matrix, of one entry if it is a number. `names` stand for numbers, arrays or trees."""
    try:
        rows = _rows(tree, _CONSTANTS | dict(names))
    except (ArithmeticError, ValueError, TypeError, LookupError, RecursionError):
        rows = [[cmath.nan]]
    if not all(cmath.isfinite(entry) for row in rows for entry in row):
        raise Undecidable("it has no value in complex numbers")
    return rows


def number_of(tree: Expr, names: Mapping[Name, Any]) -> complex:
    (first, *others), *more = rows_of(tree, names)
    if others or more:
        raise Undecidable("a number is needed, not a matrix")
    return first


def _rows(tree: Expr, names: dict[Name, Any]) -> Rows:
    def special(node: Expr) -> Formula | None:
        match node:
            case Name() if node in names:
                if isinstance(names[node], Expr):
                    # A formula is worked out once, and has no value while that goes on.
                    names[node] = matrix(_rows(names.pop(node), names))
                rows = names[node].rows if isinstance(names[node], Array) else [[names[node]]]
                return constant([list(map(complex, row)) for row in rows])
            case Name(text, sub, None, "bar"):
                return constant([[_number(_rows(Name(text, sub), names)).conjugate()]])
            case Apply(name, (inner,), 0) if isinstance(names.get(name), complex | float | int | Fraction):
                return constant(_rows(name * inner, names))
            case Power(base, exponent) if exponent == TRANSPOSE:
                return constant(transposed(_rows(base, names)))
            case Matrix() | Tuple():
                lines = node.rows if isinstance(node, Matrix) else zip(node.items)
                return constant([[_number(_rows(entry, names)) for entry in line] for line in lines])
        return None

    return compiled(tree, special, _COMPLEX)()  # type: ignore[no-any-return]


def _number(rows: Rows) -> complex:
    ((entry,),) = rows
    # Adding 0 drops the sign of a zero, which would choose the other root.
    return entry + 0j


def _of_numbers(function: Callable[..., complex]) -> Callable[..., Rows]:
    return lambda *values: [[complex(function(*map(_number, values)))]]


def _of_entries(function: Callable[..., complex], *values: Rows) -> Rows:
    return [[complex(function(*each)) for each in zip(*line, strict=True)] for line in zip(*values, strict=True)]


def _times(a: Rows, b: Rows) -> Rows:
    for number, other in ((a, b), (b, a)):
        if len(number) == len(number[0]) == 1:
            return [[number[0][0] * entry for entry in row] for row in other]
    return [[sum(x * y for x, y in zip(row, column, strict=True)) for column in transposed(b)] for row in a]


_COMPLEX: Arithmetic = {
    Number: lambda value: [[complex(value)]],
    Group: list,
    Neg: partial(_times, [[-1 + 0j]]),
    Sum: partial(_of_entries, complex.__add__),
    Product: _times,
    Quotient: lambda top, bottom: _times([[1 / _number(bottom)]], top),
    Power: _of_numbers(pow),
    **{name: _of_numbers(getattr(cmath, name)) for name in ("sqrt", "exp", "sin", "cos", "sinh", "cosh")},
    "abs": _of_numbers(abs),
    "conj": partial(_of_entries, complex.conjugate),
    "Re": partial(_of_entries, lambda z: z.real),
    "Im": partial(_of_entries, lambda z: z.imag),
}


def transposed(rows: Rows) -> Rows:
    return [list(column) for column in zip(*rows, strict=True)]


def differences(a: Rows, b: Rows, slack: float = 0) -> list[tuple[int, int]]:
    """Returns the row and column of each entry in which two matrices of one shape differ."""
    pairs = ((i, j, x, b[i][j]) for i, row in enumerate(a) for j, x in enumerate(row))
    return [(i, j) for i, j, x, y in pairs if not cmath.isclose(x, y, rel_tol=NOISE / 1000, abs_tol=slack + NOISE)]


def shape(rows: Rows) -> tuple[int, int]:
    return len(rows), len(rows[0])


def rounding_of(*trees: Expr) -> float:
    """Returns the unit of the finest decimal that is printed, or 0 if there is none."""
    numbers = (node for tree in trees for node in tree.walk() if isinstance(node, Number))
    return min((10.0 ** -max(0, number.places) for number in numbers if "." in number.digits), default=0)


def any_values(*trees: Expr) -> dict[Name, complex]:
    """Gives each letter a real value with nothing special about it."""
    names = dict.fromkeys(name for tree in trees for name in tree.names() if name not in _CONSTANTS)
    return {name: 0.3 + (place + 2) ** 0.53 % 1.7 for place, name in enumerate(names)}


def written(value: complex) -> Expr | None:
    """Writes a value whose parts are plain fractions."""
    real, imaginary = (Fraction(part).limit_denominator(_LARGEST_BOTTOM) for part in (value.real, value.imag))
    if abs(complex(real, imaginary) - value) > NOISE / 100:
        return None
    if not imaginary:
        return write_fraction(real)
    size = UNIT if abs(imaginary) == 1 else Product((write_fraction(abs(imaginary)), UNIT))
    term = size if imaginary > 0 else Neg(size)
    return Sum((write_fraction(real), term)) if real else term


def fault(context: Context, place: int, slip: Slip, expected: complex, found: complex) -> Outcome:
    """Reports a slip, unless the prose excuses it. The excuses know real numbers, so they see one part of each."""
    is_real = abs((expected - found).real) > NOISE
    left, right = (written(complex(z.real if is_real else z.imag)) for z in (expected, found))
    sides = context.statement.sides[place : place + 2]
    if left is None or right is None or not all(side.tokens for side in sides):
        return Undecided("its sides differ, for no plain reason")
    excuse = find_excuse(Claim(context, place, place + 1, left, right), lambda _: Undecided(""))
    return excuse or Fails(lambda: slip, str)
