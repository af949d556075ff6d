"""The last lines of a derivative: from its gathered form to its simplest, each with a reason."""

from collections import Counter
from collections.abc import Iterator

from workbook.expr import Call, Expr, Name, Power, Quotient, Sum, as_expr, call
from workbook.methods.symbolic import simplest, with_identities, with_radicands_factored
from workbook.notation.vocabulary import HYPERBOLIC, TRIGONOMETRIC
from workbook.steps import Link, Phrase, listing, phrase
from workbook.working.record import Working

_LONGEST_ANGLE = 6


def gathering_reason(before: Expr, after: Expr) -> Phrase | None:
    """Mere arithmetic needs no reason. A sum that has gone from under a bar does, and so do fractions in a top."""
    is_cleared = isinstance(before, Quotient) and isinstance(before.top, Sum) and _bars(after) < _bars(before)
    return phrase("reasons.cancel") if is_cleared or len(_sums_below(after)) < len(_sums_below(before)) else None


def simplifying(working: Working, gathered: Expr, x: Name) -> list[Link]:
    links = []
    if (shorter := with_identities(gathered)) != gathered:
        used = (working.claim(side, as_expr(1)) for side in dict.fromkeys(_identities(gathered, shorter, x)))
        links.append(Link("=", shorter, phrase("reasons.identity", identity=listing(used))))
    if (last := simplest(shorter)) != shorter:
        if (squares := with_radicands_factored(shorter, last)) not in (shorter, last):
            links.append(Link("=", squares, phrase("reasons.radicand")))
        links.append(Link("=", last, phrase(f"reasons.{_last_reason(shorter, last)}")))
    return links


def _identities(before: Expr, after: Expr, x: Name) -> Iterator[Expr]:
    """Yields the side that equals 1 for each function that was traded, at its own angle if that is short."""
    earlier, later = (Counter(node for node in tree.walk() if isinstance(node, Call)) for tree in (before, after))
    for changed in (node for node in earlier if earlier[node] != later[node]):
        angle = changed.arguments[0] if len(list(changed.walk())) <= _LONGEST_ANGLE else x
        if changed.function in ("sin", "cos"):
            yield call("sin", angle) ** 2 + call("cos", angle) ** 2
        elif changed.function in ("sinh", "cosh"):
            yield call("cosh", angle) ** 2 - call("sinh", angle) ** 2


def _last_reason(before: Expr, after: Expr) -> str:
    earlier, later = ({node.function for node in tree.walk() if isinstance(node, Call)} for tree in (before, after))
    for reason, functions in (("trigonometric", TRIGONOMETRIC), ("hyperbolic", HYPERBOLIC)):
        if (earlier ^ later) & functions:
            return reason
    return "square-root" if "abs" in later - earlier else "cancel" if _is_over_a_bar(before) else "factor"


def _is_over_a_bar(tree: Expr) -> bool:
    return isinstance(tree, Quotient) or (
        not isinstance(tree, Power | Call) and any(map(_is_over_a_bar, tree.children))
    )


def _bars(tree: Expr) -> int:
    return sum(isinstance(node, Quotient) for node in tree.walk())


def _sums_below(tree: Expr) -> set[Expr]:
    bottoms = (node.bottom for node in tree.walk() if isinstance(node, Quotient))
    return {node for bottom in bottoms for node in bottom.walk() if isinstance(node, Sum)}
