"""Writes matrices and their arithmetic as formulas, and says when they would fit on a page."""

from collections.abc import Iterable, Sequence

from workbook.maths.expr import Expr, Matrix, Product, total
from workbook.maths.rounding import write_each, write_exact, write_fraction
from workbook.maths.values import Array, Exact, bare

MOST_ROWS, MOST_COLUMNS, DIGITS_IN_A_ROW = 12, 8, 64
_PRODUCTS_IN_A_ROW = 6


def columns_of(a: Array) -> list[tuple[Exact, ...]]:
    return list(zip(*a.rows, strict=True))


def write_cells(rows: Iterable[Iterable[Expr]]) -> Expr:
    """Returns a matrix of formulas, or its one entry bare."""
    cells = Matrix(tuple(map(tuple, rows)))
    return cells if cells.children[1:] else cells.rows[0][0]


def row_by_column(left: Array, right: Array) -> Expr:
    """Writes a product with the arithmetic of each entry in its place."""
    return write_cells([sum_of_products(row, column) for column in columns_of(right)] for row in left.rows)


def times(factor: Exact, tree: Expr) -> Expr:
    """Writes a multiple of a tree, with no factor of 1."""
    if factor < 0:
        return -times(-factor, tree)
    return tree if factor == 1 else write_fraction(factor) * tree


def write_matrix(a: Array) -> Expr:
    """Writes a matrix, or its one entry bare. Decimals are used only if every entry is one."""
    decimal = all(10**12 % entry.denominator == 0 for entry in a.entries)
    return write_each(bare(a), write_exact if decimal else write_fraction)


def sum_of_products(left: Sequence[Exact], right: Sequence[Exact]) -> Expr:
    return total([Product((write_exact(a), write_exact(b)), "×") for a, b in zip(left, right, strict=True)])


def fits_a_line(a: Array) -> bool:
    """Whether the matrix can be printed whole, at a size that can be read."""
    widths = (max(map(digits, entries)) for entries in columns_of(a))
    return a.shape[0] <= MOST_ROWS and a.shape[1] <= MOST_COLUMNS and sum(widths) <= DIGITS_IN_A_ROW


def sums_fit(left: Array, right: Array) -> bool:
    inner, width = right.shape
    length = inner * width * (max(map(digits, left.entries)) + max(map(digits, right.entries)))
    return inner * width <= _PRODUCTS_IN_A_ROW and length <= DIGITS_IN_A_ROW * 2 // 3


def digits(value: Exact) -> int:
    """About how many digits the value takes across the page."""
    return max(abs(value.numerator), value.denominator).bit_length() * 3 // 10 + 1


def crosswise(square: Array) -> Expr:
    """Writes the arithmetic of a 2 × 2 determinant."""
    (a, b), (c, d) = square.rows
    return sum_of_products([a], [d]) - sum_of_products([b], [c])
