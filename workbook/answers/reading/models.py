"""Reads a linear model's weights from its equation, as (−1, 2.5) from `y = 2.5x − 1`."""

import re
from collections.abc import Sequence
from contextlib import suppress
from fractions import Fraction

from workbook.answers.grid import Grid
from workbook.answers.handler import Unreadable
from workbook.answers.marking.unworked import has_arithmetic
from workbook.answers.reading.cells import RELATION, THOUSANDS, TIGHT_COMMA
from workbook.errors import InputError
from workbook.exercise.answer_types import WeightsAnswer
from workbook.maths.expr import Expr, Name, Product, as_expr, total, variables_of
from workbook.maths.failures import Undecidable
from workbook.maths.judge.arrays import scalar
from workbook.maths.judge.comparison import Judge
from workbook.maths.judge.evaluator import evaluate
from workbook.maths.notation.formula import read_formula
from workbook.maths.rounding import write_exact
from workbook.maths.scope import Scope
from workbook.maths.values import as_fraction

_X = Name("x")
_HEIGHT = re.compile(
    r"(?:[yŷ]\u0302?|y_?(?:hat|pred)|\\hat ?\{?y\}?|[fh](?:_?\S+?)?(?=\())(?:\([^()]*\))?", re.IGNORECASE
)
_HAS_X = re.compile(r"(?<![A-Za-z])[xX](?![A-Za-z])")
_DECIDED = re.compile(r"\\?(?:sign|sgn|sigmoid|sigma|σ) ?\((.*)\)")


def read_model(text: str, model: WeightsAnswer, count: int) -> Grid | None:
    """Returns None for a response that is not an equation in x."""
    *before, last = (side.strip() for side in RELATION.split(text))
    is_equation = count > 1 and len(before) == 1 and not re.search(r"[,;]|^[(\[\\]|\d -?\d", last)
    if is_equation and _HAS_X.search(before[0]) and not _HEIGHT.fullmatch(before[0]):
        # Only `= 0` tells the weights from their negatives.
        if not (model.classifies and last == "0"):
            raise Unreadable
        before, last = [], before[0]
    if model.classifies and (score := _DECIDED.fullmatch(last)):
        last = score[1]
    if not _HAS_X.search(last):
        is_level = count > 1 and model.intercept and len(before) == 1 and _HEIGHT.fullmatch(before[0])
        return _weights_in(last, model, count) if is_level else None
    is_named = not before or (
        len(before) == 1 and (_HEIGHT.fullmatch(before[0]) or (model.classifies and before[0] in ("z", "p")))
    )
    if is_named and not THOUSANDS.search(last) and (weights := _weights_in(TIGHT_COMMA.sub(".", last), model, count)):
        return weights
    raise Unreadable


def _weights_in(text: str, model: WeightsAnswer, count: int) -> Grid | None:
    """Returns None unless the text is such a model, worked out, with `count` weights."""
    slopes = count - model.intercept
    with suppress(InputError, Undecidable):
        tree = read_formula(text.replace("X", "x"))
        if slopes == model.degree:
            tree = tree.substitute({_X.at(1): _X})
            terms: list[Expr] = [_X**power for power in range(1, slopes + 1)]
            weights = _of_polynomial(tree, slopes)
        elif model.degree == 1:
            terms = [*(features := [_X.at(number) for number in range(1, slopes + 1)])]
            base = _at(tree, dict.fromkeys(features, 0))
            weights = [base, *(_at(tree, dict.fromkeys(features, 0) | {name: 1}) - base for name in features)]
        else:
            return None
        written = tuple(map(write_exact, weights[not model.intercept :]))
        pairs = zip(written, [as_expr(1), *terms][not model.intercept :], strict=True)
        if _is_worked(tree) and Judge().holds(tree, total(list(map(Product, pairs)))):
            return Grid((written,))
    return None


def _at(tree: Expr, point: dict[Name, int]) -> Fraction:
    return as_fraction(scalar(evaluate(tree, Scope(point))))


def _of_polynomial(tree: Expr, degree: int) -> Sequence[Fraction]:
    """Interpolates at 0, 1, 2 and so on, by Newton's divided differences."""
    values = [_at(tree, {_X: x}) for x in range(degree + 1)]
    for order in range(1, degree + 1):
        values[order:] = [(values[i] - values[i - 1]) / order for i in range(order, degree + 1)]
    for node in reversed(range(degree)):
        for i in range(node, degree):
            values[i] -= node * values[i + 1]
    return values


def _is_worked(tree: Expr) -> bool:
    if not variables_of(tree):
        return not has_arithmetic(Grid(((tree,),)))
    numbers = tuple(child for child in tree.children if not variables_of(child))
    is_pending = isinstance(tree, Product) and len(numbers) > 1
    return not is_pending and all(map(_is_worked, tree.children))
