"""Reads and draws named matrices, and the expressions that use their names."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from fractions import Fraction
from functools import lru_cache
from itertools import islice, product
from random import Random
from typing import TypeVar

from workbook import limits
from workbook.errors import InputError
from workbook.exercise import readers
from workbook.exercise.answer_types import MatrixAnswer
from workbook.exercise.keys import Reader
from workbook.exercise.steps import Answer
from workbook.maths.expr import CONSTANTS, TRANSPOSE, Expr, Name, Neg, Number, Power, Product, Sum
from workbook.maths.notation.calculator import to_calculator
from workbook.maths.notation.formula import read_formula
from workbook.maths.notation.plain import to_plain
from workbook.maths.values import Array, Exact, matrix
from workbook.topics.matrices.arithmetic import determinant, plain
from workbook.topics.matrices.mistakes import hidden_mistakes, mistaken
from workbook.topics.matrices.operations import (
    ANY_SQUARE,
    IDENTITY,
    SINGLE,
    Misfit,
    Node,
    Planner,
    Shape,
    Values,
    sized,
)

T = TypeVar("T")
Matrices = Mapping[Name, tuple[tuple[Exact, ...], ...]]
_NUMBERED = re.compile(r"([A-Za-z]+)(\d+)")
_RUN = re.compile(r"(?<![\\A-Za-z])[A-Za-z][A-Za-z0-9]*")
_DOT_PRODUCT = re.compile(r"(?<![A-Za-z^])([a-z]\w*) *(?:[·⋅∙•]|\\cdot\b) *([a-z]\w*)(?!\w|\^)")
# Each gives an inverse in short decimals. With ±1 there would be nothing to divide.
_SMALL_DETERMINANTS = (2, 4, 5)
_REDRAWS, _LAYOUTS_TRIED, _USUAL_WORK = 20, 300, 10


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
            try:
                table[name] = read(value)
            except InputError as error:
                raise error.within(f"`{text}`") from None
        return table

    return read_all


read_matrices = named(readers.rows(limits.MATRIX_SIDE, limits.MATRIX_SIDE))


def expression_in(key: str, written: Expr | str, names: Iterable[Name] = ()) -> Expr:
    """Reads an expression, and names its `key` in any error."""
    try:
        return expression(written, names)
    except InputError as error:
        raise error.within(f"`{key}`") from None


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


def arrays_of(matrices: Matrices) -> dict[Name, Array]:
    return {name: matrix(rows).map(plain) for name, rows in matrices.items()}


def worked_out(matrices: Matrices, *trees: Expr) -> tuple[list[Node], Values]:
    """Plans and evaluates expressions, or raises InputError. A lone I takes its size from the others."""
    arrays, nodes = arrays_of(matrices), []
    for tree in trees:
        node = Planner({name: a.shape for name, a in arrays.items()}).plan(tree)
        if isinstance(node, Misfit):
            raise InputError(node.message)
        nodes.append(node)
    size, values = max(node.shape[0] for node in nodes), Values(arrays)
    nodes = [sized(node, size) for node in nodes]
    for node in nodes:
        steps = node.innermost_first()
        if len(steps) > limits.MATRIX_OPERATIONS + len(arrays):
            raise InputError(f"the expression takes more than {limits.MATRIX_OPERATIONS} operations. Split it up.")
        for step in steps:
            if step.operation == "identity" and step.shape in (ANY_SQUARE, SINGLE):
                raise InputError(f"{to_plain(step.tree)} needs a size of 2 or more. Use it with a larger matrix.")
            if step.operation == "transpose" and is_mixed(arrays) and _holds_only_numbers(step, arrays):
                raise InputError(f"{to_plain(step.operands[0].tree)} is a number. Leave its `^T` out.")
        values.of(node)
    return nodes, values


def is_mixed(arrays: Mapping[Name, Array]) -> bool:
    """Whether there are larger matrices, beside which one of a single entry is a number."""
    return any(a.shape != SINGLE for a in arrays.values())


def draw_matrices(trees: Sequence[Expr], size: int | None, random: Random) -> Matrices | None:
    """Draws small whole entries for which the expressions are defined. `size` is the rows of the first one's value."""
    if not (layouts := _even_layouts(tuple(trees), size)):
        return None
    shapes, inverts = random.choice(layouts)
    hiding: list[tuple[int, Matrices]] = []
    for _ in range(_REDRAWS):
        drawn = {name: _draw_entries(shape, random, invertible=inverts) for name, shape in shapes.items()}
        try:
            nodes, values = worked_out(drawn, *trees)
        except InputError:
            return None
        if not (hidden := sum(hidden_mistakes(node, values) for node in nodes)):
            return drawn
        hiding.append((hidden, drawn))
    # Some expressions, such as AB + BA, hide a mistake whatever their entries.
    return min(hiding, key=lambda pair: pair[0])[1]


@lru_cache(maxsize=256)
def _even_layouts(trees: tuple[Expr, ...], size: int | None) -> list[tuple[dict[Name, Shape], bool]]:
    """Returns shapes that fit the expressions and all take the same work, and whether that has an inverse in it."""
    names = names_to_draw(*trees)
    sides = [size] if size and len(names) == 1 else list(dict.fromkeys((size or 2, 2, 3)))
    options = [list(product(sides, [1] if name.text.islower() else sides)) for name in names]
    by_work = defaultdict(list)
    for chosen in islice(product(*options), _LAYOUTS_TRIED if names else 0):
        shapes = dict(zip(names, chosen, strict=True))
        nodes = [node for node in map(Planner(shapes).plan, trees) if isinstance(node, Node)]
        if len(nodes) < len(trees) or len({node.shape for node in nodes} - {ANY_SQUARE}) > 1:
            continue
        if not size or nodes[0].shape[0] in (size, 1):
            steps = [step for node in nodes for step in node.innermost_first()]
            by_work[sum(map(_work, steps))].append((shapes, any(step.operation == "inverse" for step in steps)))
    # The amount of work that the most shapes share gives the most variety.
    return by_work[min(by_work, key=lambda work: (-len(by_work[work]), abs(work - _USUAL_WORK)), default=0)]


def _work(step: Node) -> int:
    """About how many pairs of numbers an operation combines."""
    terms = step.operands[0].shape[1] if step.operation in ("product", "inverse") else bool(step.operands)
    return step.shape[0] * step.shape[1] * terms


def reworked(node: Node, values: Values, mistake: str | None) -> Array | None:
    """Returns the value that a student comes to, or None if their mistake would change nothing."""
    if mistake is None:
        return values.of(node)
    theirs = mistaken(node, values, mistake)
    return None if theirs == values.of(node) else theirs


def matrix_type(matrices: Mapping[Name, Sequence[Sequence[Exact]]]) -> MatrixAnswer:
    return MatrixAnswer(stated=tuple(tuple(str(entry) for row in rows for entry in row) for rows in matrices.values()))


def as_answer(a: Array) -> Answer:
    return a.entries if a.shape[1] == 1 else a.rows


def _draw_entries(shape: Shape, random: Random, *, invertible: bool) -> tuple[tuple[Exact, ...], ...]:
    height, width = shape
    if invertible and height == width > 2:
        return _draw_invertible(height, random)
    most = 9 if invertible or 1 in shape else 5
    entries = [entry for entry in range(-most, most + 1) if entry]
    while True:
        rows = tuple(tuple(random.choices(entries, k=width)) for _ in range(height))
        if not (invertible and height == width > 1) or abs(determinant(matrix(rows))) in _SMALL_DETERMINANTS:
            return tuple(tuple(map(Fraction, row)) for row in rows)


def _draw_invertible(size: int, random: Random) -> tuple[tuple[Exact, ...], ...]:
    """Undoes an elimination whose pivots are ±1, so that every stage of the working is in whole numbers."""
    choices = (-2, -1, 1, 2) if size == 3 else (-1, 0, 1)
    rows = [[0] * i + [random.choice((1, -1)), *random.choices(choices, k=size - i - 1)] for i in range(size)]
    for i in reversed(range(size)):
        for above in rows[:i]:
            multiple = random.choice(choices)
            rows[i] = [x + multiple * y for x, y in zip(rows[i], above, strict=True)]
    return tuple(tuple(map(Fraction, row)) for row in rows)


def _holds_only_numbers(node: Node, arrays: Mapping[Name, Array]) -> bool:
    return node.shape == SINGLE and all(arrays[name].shape == SINGLE for name in names_in(node.tree))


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
