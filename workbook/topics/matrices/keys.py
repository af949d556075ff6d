"""Reads named matrices, and the expressions that use their names."""

import re
from collections.abc import Iterable, Mapping
from functools import reduce
from typing import TypeVar

from workbook import limits
from workbook.errors import InputError, errors_in
from workbook.exercise import readers
from workbook.exercise.keys import Reader, is_drawn
from workbook.maths.expr import (
    CONSTANTS,
    IDENTITY,
    TRANSPOSE,
    Call,
    Derivative,
    Expr,
    Group,
    Name,
    Neg,
    Number,
    Power,
    Product,
    Sum,
    size_of,
    transpose,
)
from workbook.maths.notation.calculator import to_calculator
from workbook.maths.notation.formula import read_formula
from workbook.maths.values import Exact
from workbook.topics.matrices.operations import Planner

T = TypeVar("T")
Matrices = Mapping[Name, tuple[tuple[Exact, ...], ...]]
_NUMBERED = re.compile(r"([A-Za-z]+)(\d+)")
_RUN = re.compile(r"(?<![\\A-Za-z])[A-Za-z][A-Za-z0-9]*")
_DOT_PRODUCT = re.compile(r"(?<![A-Za-z^])([a-z]\w*) *(?:[·⋅∙•]|\\cdot\b) *([a-z]\w*)(?!\w|\^)")

_OPERAND = r"((?:[^(),]|\((?:[^()]|\([^()]*\))*\))*)"
_AS_IN_CODE = {
    r"(?:\\(?:operatorname|mathrm)\{tr\}|[Tt]race|Tr|tr) *\(": "tr(",
    r"[Tt]r +([A-Z])(?![\w^'′])": r"tr(\1)",
    r"inv\(([A-Za-z])\)": r"\1^{-1} ",
    rf"inv\({_OPERAND}\)": r"(\1)^{-1} ",
    r"dot\(([A-Za-z]), *([A-Za-z])\)": r"(\1·\2)",
    rf"dot\({_OPERAND},{_OPERAND}\)": r"((\1)·(\2))",
}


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


def arithmetic_in(key: str, written: Expr | str, matrices: Matrices) -> Expr:
    """Reads an expression in matrices whose entries are given or drawn, so that it may have a dot product or |A|."""
    if isinstance(written, Expr):
        return written
    with errors_in(f"`{key}`"):
        tree = _read(written, [] if is_drawn(matrices) else list(matrices))
    if is_drawn(matrices):
        shapes = {name: (3, 1 if name.text.islower() else 3) for name in names_in(tree)}
    else:
        shapes = {name: (len(rows), len(rows[0])) for name, rows in matrices.items()}
    return _signed_factor(_side_by_side(tree, Planner(shapes)))


def expression(written: Expr | str, names: Iterable[Name] = ()) -> Expr:
    """Reads an expression with its brackets. Letters are split into `names`, the longest first."""
    if isinstance(written, Expr):
        return written
    if dotted := _DOT_PRODUCT.search(written):
        first, second = dotted.groups()
        raise InputError(f"write `{first}^T {second}` for a dot product, or `{first} {second}` for a multiple.")
    return _signed_factor(_side_by_side(_read(written, list(names))))


def _read(written: str, names: list[Name]) -> Expr:
    spellings = {"I", "T", *(to_calculator(name).replace("_", "") for name in names), *(name.text for name in names)}
    piece = re.compile("|".join(map(re.escape, sorted(spellings, key=len, reverse=True))) if names else "[A-Z]")

    def split(run: re.Match[str]) -> str:
        pieces = piece.findall(run[0])
        return " ".join(map(_spelled, pieces)) if "".join(pieces) == run[0] != "tr" else run[0]

    for call, spelled in _AS_IN_CODE.items():
        while (respelled := re.sub(rf"(?<![A-Za-z]){call}", spelled, written)) != written:
            written = respelled
    if "⊙" in written or r"\odot" in written:
        raise InputError("a product entry by entry is not worked here. Use the kind `custom`.")
    words, calls = frozenset(name.text for name in names), frozenset(["tr"] * ("tr(" in written))
    tree = read_formula(_RUN.sub(split, written), words, keep_brackets=True, calls=calls)
    if size_of(tree) > 3 * limits.MATRIX_OPERATIONS:
        raise InputError(f"the expression is too long. Split it into parts of {limits.MATRIX_OPERATIONS} operations.")
    return _with_transposes(tree)


def _with_transposes(tree: Expr) -> Expr:
    """Reads A′ as Aᵀ."""
    if isinstance(tree, Derivative) and not tree.variable:
        return reduce(lambda inner, _: transpose(inner), range(tree.order), _with_transposes(tree.body))
    return tree.map(_with_transposes)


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
        case Neg(Product((Number() as size, *rest), "")):
            return Product((Neg(size), *rest))
        case Sum((first, *rest)):
            return Sum((_signed_factor(first), *rest))
    return tree


def _side_by_side(tree: Expr, planner: Planner | None = None) -> Expr:
    """Drops the marks of products, but for a dot between two columns. Reads |A| as a determinant."""
    tree = tree.map(lambda child: _side_by_side(child, planner))

    def is_column(part: Expr) -> bool:
        return bool(planner and (shape := planner.shape(part)) and shape[0] > shape[1] == 1)

    def joined(left: Expr, right: Expr) -> Expr:
        if isinstance(tree, Product) and tree.mark == "·" and is_column(left) and is_column(right):
            return Product(tuple(Group(side) if isinstance(side, Product) else side for side in (left, right)), "·")
        *rest, last = _factors(left)
        # det A · B could be read as det(AB).
        is_open = isinstance(last, Call) and last.function == "det"
        return Product((*rest, Group(last) if is_open else last, *_factors(right)))

    match tree:
        case Product(factors):
            return reduce(joined, factors)
        case Call("abs", (inner,)) if planner and (shape := planner.shape(inner)) and shape[0] == shape[1] > 1:
            return Call("det", (inner,))
    return tree


def _factors(tree: Expr) -> tuple[Expr, ...]:
    if not isinstance(tree, Product):
        return (tree,)
    return (Group(tree),) if tree.mark else tree.factors
