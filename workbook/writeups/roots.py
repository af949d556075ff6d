"""Writes a root exactly, and the value that ends its line."""

from workbook.expr import Expr, call
from workbook.judge.evaluator import evaluate
from workbook.rounding import write_exact
from workbook.steps import Answer, Link
from workbook.values import Scalar, is_exact
from workbook.working.quantity import Quantity


def root(radicand: Expr, degree: int) -> Expr:
    return radicand if degree == 1 else call("sqrt", radicand) if degree == 2 else call("root", radicand, degree)


def concluded(exact: Expr, places: int) -> tuple[list[Link], Answer]:
    """Returns the links `= √14 ≈ 3.7417` or `= 5`, and the exact answer."""
    value: Scalar = evaluate(exact)
    quantity = Quantity(value, places)
    links = [Link("=", write_exact(value) if is_exact(value) else exact)]
    if not quantity.fits_places:
        links.append(Link("≈", quantity.result()))
    return links, value if is_exact(value) else exact
