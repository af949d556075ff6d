"""Reads named matrices, and the expressions that use their names."""

import re
from collections.abc import Iterable, Mapping
from typing import TypeVar

from workbook import limits
from workbook.errors import InputError, errors_in
from workbook.exercise import readers
from workbook.exercise.keys import Reader
from workbook.maths.expr import CONSTANTS, TRANSPOSE, Expr, Name, Neg, Number, Power, Product, Sum
from workbook.maths.notation.calculator import to_calculator
from workbook.maths.notation.formula import read_formula
from workbook.maths.values import Exact
from workbook.topics.matrices.operations import (
    IDENTITY,
)

T = TypeVar("T")
Matrices = Mapping[Name, tuple[tuple[Exact, ...], ...]]
_NUMBERED = re.compile(r"([A-Za-z]+)(\d+)")
_RUN = re.compile(r"(?<![\\A-Za-z])[A-Za-z][A-Za-z0-9]*")
_DOT_PRODUCT = re.compile(r"(?<![A-Za-z^])([a-z]\w*) *(?:[·⋅∙•]|\\cdot\b) *([a-z]\w*)(?!\w|\^)")


def named(read: Reader[T]) -> Reader[dict[Name, T]]:
    """Reads a table whose keys are the names of matrices. `W1` is W₁."""

    @readers.reads(f"a table of up to {limits.MATRICES} names, each with {read.wanted}")
    def read_all(raw: object) -> dict[Name, T]:
        if not isinstance(raw, Mapping) or not 0 < len(raw) <= limits.MATRICES:
            raise InputError(f"a table of 1 to {limits.MATRICES} names is needed, such as {{ A = […], B = […] }}.")
        table: dict[Name, T] = {}
        for text, value in raw.items():
            spelled = _spelled(str(text))
            name = read_formula(spelled, frozenset([spelled.partition("_")[0]]))
            if not isinstance(name, Name) or name in CONSTANTS or name in table:
                raise InputError(f"`{text}` cannot name a matrix. Use a name of its own, such as A, u or W_1.")
            with errors_in(f"`{text}`"):
                table[name] = read(value)
        return table

    return read_all


read_matrices = named(readers.rows(limits.MATRIX_SIDE, limits.MATRIX_SIDE))


def expression_in(key: str, written: Expr | str, names: Iterable[Name] = ()) -> Expr:
    """Reads an expression, and names its `key` in any error."""
    with errors_in(f"`{key}`"):
        return expression(written, names)


def expression(written: Expr | str, names: Iterable[Name] = ()) -> Expr:
    """Reads an expression with its brackets. Letters are split into `names`, the longest first."""
    if isinstance(written, Expr):
        return written
    names = list(names)
    spellings = {"I", "T", *(to_calculator(name).replace("_", "") for name in names), *(name.text for name in names)}
    piece = re.compile("|".join(map(re.escape, sorted(spellings, key=len, reverse=True))) if names else "[A-Z]")

    def split(run: re.Match[str]) -> str:
        pieces = piece.findall(run[0])
        return " ".join(map(_spelled, pieces)) if "".join(pieces) == run[0] else run[0]

    if dotted := _DOT_PRODUCT.search(written):
        first, second = dotted.groups()
        raise InputError(f"write `{first}^T {second}` for a dot product, or `{first} {second}` for a multiple.")
    tree = read_formula(_RUN.sub(split, written), frozenset(name.text for name in names), keep_brackets=True)
    if sum(1 for _ in tree.walk()) > 3 * limits.MATRIX_OPERATIONS:
        raise InputError(f"the expression is too long. Split it into parts of {limits.MATRIX_OPERATIONS} operations.")
    return _signed_factor(_side_by_side(tree))


def names_in(*trees: Expr) -> list[Name]:
    """Returns the matrices that the expressions need."""

    def used(tree: Expr) -> list[Name]:
        if isinstance(tree, Name):
            return [tree] * (tree != IDENTITY)
        inner = (tree.base,) if isinstance(tree, Power) and tree.exponent == TRANSPOSE else tree.children
        return [name for child in inner for name in used(child)]

    return list(dict.fromkeys(name for tree in trees for name in used(tree)))


def names_to_draw(*trees: Expr) -> list[Name]:
    """Returns those names, if they are no more than a spec could give."""
    if len(names := names_in(*trees)) > limits.MATRICES:
        raise InputError(f"{len(names)} matrices are named, and the most is {limits.MATRICES}. Use fewer.")
    return names


def _spelled(name: str) -> str:
    return f"{found[1]}_{{{found[2]}}}" if (found := _NUMBERED.fullmatch(name)) else name


def _signed_factor(tree: Expr) -> Expr:
    """A leading `-3A` is one multiple, and not the negative of another."""
    match tree:
        case Neg(Product((Number() as size, *rest))):
            return Product((Neg(size), *rest))
        case Sum((first, *rest)):
            return Sum((_signed_factor(first), *rest))
    return tree


def _side_by_side(tree: Expr) -> Expr:
    """Drops the marks of products: between vectors they would mean the dot and cross products."""
    if not isinstance(tree, Product):
        return tree.map(_side_by_side)
    factors = map(_side_by_side, tree.factors)
    return Product(tuple(part for f in factors for part in (f.factors if isinstance(f, Product) else (f,))))
