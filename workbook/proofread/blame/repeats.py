"""Knows a slip again when a later line repeats it or goes on from it."""

from collections.abc import Callable, Iterator
from weakref import WeakKeyDictionary

from workbook.maths.expr import Apply, Derivative, Expr, Matrix, Number
from workbook.proofread.blame.edits import replaced
from workbook.proofread.blame.evidence import TELLING_FIGURES
from workbook.proofread.claims import Claim, Mend
from workbook.proofread.context import Context
from workbook.proofread.names.ledger import names_in

_MENDS: WeakKeyDictionary[Context, list[Mend]] = WeakKeyDictionary()


def remember(context: Context, mend: Mend) -> None:
    """Notes a reported slip. Later lines may use a mended definition, or the one that is written."""
    _MENDS.setdefault(context, []).append(mend)
    if mend.name and (entry := context.ledger.entries.get(mend.name)):
        context.ledger.entries[mend.name] = entry._replace(others=(*entry.others, mend.meaning))


def is_repeat(claim: Claim, holds: Callable[[Claim], bool]) -> bool:
    """Whether a slip that is reported accounts for this failure too. A copy of a whole line is a slip of its own."""
    context = claim.context
    for earlier in (*context.earlier, context):
        for mend in _MENDS.get(earlier, ()) if earlier is context or earlier.trees != context.trees else ():
            for old, new in _telling_changes(mend.side, mend.mended):
                again = claim._replace(left=replaced(claim.left, old, new), right=replaced(claim.right, old, new))
                if (again.left, again.right) != claim.sides and holds(again):
                    return True
            is_next = _is_next_derivative(earlier.trees[0], claim.left)
            if is_next and holds(claim._replace(left=Derivative(mend.side))):
                return True
    return False


def _telling_changes(old: Expr, new: Expr) -> Iterator[tuple[Expr, Expr]]:
    """Yields the changed parts that no other line has by chance: a long number, a matrix or a long formula."""
    is_long = len(old.digits) >= TELLING_FIGURES if isinstance(old, Number) else len(old.walk()) > 4
    if old != new and (is_long or isinstance(old, Matrix)):
        yield old, new
    if type(old) is type(new) and len(old.children) == len(new.children):
        for pair in zip(old.children, new.children, strict=True):
            yield from _telling_changes(*pair)


def _is_next_derivative(earlier: Expr | None, later: Expr) -> bool:
    def order(tree: Expr) -> int:
        if isinstance(tree, Derivative):
            return tree.order + order(tree.body)
        return tree.primes if isinstance(tree, Apply) else 0

    return earlier is not None and 1 < order(later) == order(earlier) + 1 and names_in(earlier) == names_in(later)
