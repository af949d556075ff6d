"""Lines such as λ₁ = 2, which look like definitions but claim an eigenvalue of the matrix at hand."""

from collections.abc import Iterator

from workbook.maths.expr import Expr, Matrix, Name, Number
from workbook.maths.failures import Undecidable
from workbook.maths.judge.matrix_functions import rank
from workbook.maths.notation.calculator import to_calculator
from workbook.maths.notation.plain import to_plain
from workbook.maths.values import Array
from workbook.proofread.claims import Holds, Outcome, Slip
from workbook.proofread.context import Context
from workbook.proofread.lazy_regex import lazy
from workbook.proofread.subjects.linear_algebra import numbers
from workbook.proofread.subjects.linear_algebra.numbers import NOISE, Rows

_EIGEN = lazy(r"[Ee]igen|[Cc]haracteristic|特征")
_NEARBY, _SAME_LIST, _LARGEST = 1500, 120, 8


def eigenvalue(context: Context, place: int) -> Outcome | None:
    name, printed = context.trees[place : place + 2]
    if not isinstance(name, Name) or name.text != "lambda" or printed is None:
        return None
    start = context.statement.span[0]
    if not _EIGEN.search(context.text, max(0, start - _NEARBY), start + _SAME_LIST):
        return None
    try:
        value = numbers.number_of(printed, {})
    except Undecidable:
        return None
    if any(_is_eigenvalue(value, tree, context) for tree in _candidates(context)):
        return Holds()
    return _odd_one_out(context, name, printed, value) if len(context.trees) == 2 else None


def _candidates(context: Context) -> Iterator[Expr]:
    """Yields the names and the written matrices of the example."""
    yield from (name for name in context.ledger.entries if name.text[0].isupper())
    trees = (tree for earlier in context.earlier for tree in earlier.trees if tree)
    yield from (node for tree in trees for node in tree.walk() if isinstance(node, Matrix))


def _square(tree: Expr, context: Context, value: complex) -> Rows | None:
    names = {name: entry.meaning for name, entry in context.ledger.reached_by([tree]).items()}
    try:
        rows = numbers.rows_of(tree, names | {Name("lambda"): value})
    except Undecidable:
        return None
    return rows if 1 < len(rows) == len(rows[0]) <= _LARGEST else None


def _is_eigenvalue(value: complex, tree: Expr, context: Context) -> bool:
    """Whether the matrix less λI is singular. One that is written with λ has had that taken off already."""
    rows, shift = _square(tree, context, value), 0 if Name("lambda") in tree.names() else value
    shifted = [[x - shift * (i == j) for j, x in enumerate(row)] for i, row in enumerate(rows or [])]
    return bool(shifted) and rank(shifted, NOISE) < len(shifted)


def _odd_one_out(context: Context, name: Name, printed: Expr, value: complex) -> Outcome | None:
    """Faults one of a full list of eigenvalues, when the others are those of the example's only matrix."""
    entries = {key: entry for key, entry in context.ledger.entries.items() if isinstance(entry.meaning, Array)}
    squares = [(key, rows) for key in entries if (rows := _square(key, context, 0))]
    if len(squares) != 1 or numbers.rounding_of(printed) or not isinstance(name.sub, Number):
        return None
    ((matrix, rows),), start = squares, context.statement.span[0]
    near = [earlier.statement for earlier in context.earlier] + list(context.upcoming)
    listed = {s.sides[0].tree: s.sides[-1].tree for s in near if s.relations and abs(s.span[0] - start) < _SAME_LIST}
    others = [listed.get(name.at(place + 1)) for place in range(len(rows)) if name.at(place + 1) != name]
    try:
        values = [numbers.number_of(other, {}) for other in others if other]
    except Undecidable:
        return None
    missing = sum(row[place] for place, row in enumerate(rows)) - sum(values)
    # The powers and the inverse of a matrix share its eigenvalues 0 and ±1.
    if len(values) != len(rows) - 1 or all(other in (0, 1, -1) for other in values):
        return None
    is_sure = context.ledger.is_sure({matrix: entries[matrix]}, context.position)
    expected = numbers.written(missing)
    if not (is_sure and expected and all(_is_eigenvalue(x, matrix, context) for x in (*values, missing))):
        return None
    message = f"the remaining eigenvalue of {to_plain(matrix)} is {to_plain(expected)}, not {to_plain(printed)}"
    return numbers.fault(
        context, 0, Slip("wrong-result", printed.span, to_calculator(expected), message), missing, value
    )
