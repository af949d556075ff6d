"""Draws matrices for which given expressions are defined, and tell the known mistakes from the right answer."""

from collections import defaultdict
from collections.abc import Sequence
from functools import lru_cache
from itertools import islice, product
from random import Random

from workbook.errors import InputError
from workbook.exercise.grids import as_rows
from workbook.maths.expr import Expr, Name
from workbook.maths.matrix_arithmetic import determinant
from workbook.maths.values import Exact, matrix
from workbook.topics.matrices.expressions import Expressions
from workbook.topics.matrices.keys import Matrices, names_to_draw
from workbook.topics.matrices.operation_lines import MATRIX_MISTAKES
from workbook.topics.matrices.operations import ANY_SQUARE, Node, Planner, Shape

# Each gives an inverse in short decimals. With ±1 there would be nothing to divide.
_SMALL_DETERMINANTS = (2, 4, 5)
_REDRAWS, _LAYOUTS_TRIED, _USUAL_WORK = 20, 300, 10


def draw_matrices(trees: Sequence[Expr], size: int | None, random: Random) -> Matrices | None:
    """Draws small whole entries for which the expressions are defined. `size` is the rows of the first one's value."""
    if not (layouts := _even_layouts(tuple(trees), size)):
        return None
    shapes, inverts = random.choice(layouts)
    hiding: list[tuple[int, Matrices]] = []
    for _ in range(_REDRAWS):
        drawn = {name: _draw_entries(shape, random, invertible=inverts) for name, shape in shapes.items()}
        try:
            hidden = _hidden_mistakes(Expressions(drawn, *trees))
        except InputError:
            return None
        if not hidden:
            return drawn
        hiding.append((hidden, drawn))
    # Some expressions, such as AB + BA, hide a mistake whatever their entries.
    return min(hiding, key=lambda pair: pair[0])[1]


def _hidden_mistakes(expressions: Expressions) -> int:
    """Counts the mistakes that give an expression's right value with these entries."""
    pairs = zip(expressions.nodes, expressions.checked_values(), strict=True)
    return sum(expressions.mistaken(node, mistake) == right for node, right in pairs for mistake in MATRIX_MISTAKES)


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


def _draw_entries(shape: Shape, random: Random, *, invertible: bool) -> tuple[tuple[Exact, ...], ...]:
    height, width = shape
    if invertible and height == width > 2:
        return draw_invertible(height, random)
    most = 9 if invertible or 1 in shape else 5
    entries = [entry for entry in range(-most, most + 1) if entry]
    while True:
        rows = tuple(tuple(random.choices(entries, k=width)) for _ in range(height))
        if not (invertible and height == width > 1) or abs(determinant(matrix(rows))) in _SMALL_DETERMINANTS:
            return as_rows(rows)


def draw_invertible(size: int, random: Random) -> tuple[tuple[Exact, ...], ...]:
    """Undoes an elimination whose pivots are ±1, so that every stage of the working is in whole numbers."""
    choices = (-2, -1, 1, 2) if size <= 3 else (-1, 0, 1)
    rows = [[0] * i + [random.choice((1, -1)), *random.choices(choices, k=size - i - 1)] for i in range(size)]
    for i in reversed(range(size)):
        for above in rows[:i]:
            multiple = random.choice(choices)
            rows[i] = [x + multiple * y for x, y in zip(rows[i], above, strict=True)]
    return as_rows(rows)
