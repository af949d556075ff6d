"""A matrix product and an inverse as lines of a calculation, with the mistakes that students make in them."""

from typing import Any

from workbook.exercise.lines import Line
from workbook.maths.expr import Expr, Name, total
from workbook.maths.matrix_arithmetic import determinant, inverse
from workbook.maths.rounding import write_exact
from workbook.maths.values import Array, Value, as_matrix
from workbook.topics.matrices.writing import (
    DIGITS_IN_A_ROW,
    columns_of,
    digits,
    fits_a_line,
    row_by_column,
    sum_of_products,
    sums_fit,
    write_cells,
    write_matrix,
)

ENTRYWISE_PRODUCT, REVERSED_PRODUCT = "entrywise-product", "reversed-product"
DETERMINANT_FORGOTTEN = "determinant-forgotten"
MISTAKEN_IN = {ENTRYWISE_PRODUCT: "product", REVERSED_PRODUCT: "product", DETERMINANT_FORGOTTEN: "inverse"}
MATRIX_MISTAKES = tuple(MISTAKEN_IN)
_TERMS_IN_A_ROW = 16


def product_line(
    name: Name, left: tuple[Expr, Value], right: tuple[Expr, Value], *, commutes: bool = False, **options: Any
) -> Line:
    """Each factor is a formula with its value. Where the product `commutes`, the order cannot be mistaken."""
    first, second = ((formula, as_matrix(value)) for formula, value in (left, right))
    a, b = first[1], second[1]

    def wrong(mistake: str) -> Expr | None:
        if a.shape != b.shape or len(a.rows) == 1:
            return None
        if mistake == ENTRYWISE_PRODUCT:
            pairs = (zip(*rows, strict=True) for rows in zip(a.rows, b.rows, strict=True))
            return write_cells([sum_of_products([x], [y]) for x, y in row] for row in pairs)
        return _multiplied(second, first) if mistake == REVERSED_PRODUCT and not commutes else None

    return Line(name, left[0] * right[0], wrong=wrong, spelled_out=lambda: _multiplied(first, second), **options)


def _multiplied(left: tuple[Expr, Array], right: tuple[Expr, Array]) -> Expr:
    """Writes as much of each entry's arithmetic as fits: 1 × 2 + 3 × 4, or 2 + 12, or only the two factors."""
    (first, a), (second, b) = left, right
    if sums_fit(a, b):
        return row_by_column(a, b)
    count, longest = len(b.entries), max(map(digits, a.entries)) + max(map(digits, b.entries))
    if len(b.rows) == 1 or count > _TERMS_IN_A_ROW or count * longest > DIGITS_IN_A_ROW * 2 // 3:
        return first * second
    return write_cells(
        [total([write_exact(x * y) for x, y in zip(row, column, strict=True)]) for column in columns_of(b)]
        for row in a.rows
    )


def inverse_line(name: Name, operand: Expr, value: Value, **options: Any) -> Line:
    """`value` is that of `operand`. Spelled out, the inverse is the adjugate over the determinant."""
    a = as_matrix(value)

    def adjugate() -> Array:
        divisor = determinant(a)
        return inverse(a).map(lambda entry: entry * divisor)

    def wrong(mistake: str) -> Expr | None:
        return write_matrix(adjugate()) if mistake == DETERMINANT_FORGOTTEN and len(a.rows) > 1 else None

    def spelled_out() -> Expr:
        if len(a.rows) == 1 or not (divisor := determinant(a)) or not fits_a_line(cofactors := adjugate()):
            return operand**-1
        return 1 / write_exact(divisor) * write_matrix(cofactors)

    return Line(name, operand**-1, wrong=wrong, spelled_out=spelled_out, **options)
