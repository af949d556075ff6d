"""The last lines of a derivative: from its gathered form to its simplest, each with a reason."""

from workbook.expr import Call, Expr, Name, Quotient, Sum, as_expr, call
from workbook.methods.symbolic import simplest, with_identities
from workbook.notation.vocabulary import HYPERBOLIC, TRIGONOMETRIC
from workbook.steps import Link, Phrase, listing, phrase
from workbook.working.record import Working


def gathering_reason(before: Expr, after: Expr) -> Phrase | None:
    """Mere arithmetic needs no reason. A sum that has gone from under a bar does."""
    return phrase("reasons.cancel") if len(_sums_below(after)) < len(_sums_below(before)) else None


def simplifying(working: Working, gathered: Expr, x: Name) -> list[Link]:
    links = []
    if (shorter := with_identities(gathered)) != gathered:
        identities = {
            frozenset({"sin", "cos"}): call("sin", x) ** 2 + call("cos", x) ** 2,
            frozenset({"sinh", "cosh"}): call("cosh", x) ** 2 - call("sinh", x) ** 2,
        }
        used = [working.claim(side, as_expr(1)) for pair, side in identities.items() if pair & _circular(gathered)]
        links.append(Link("=", shorter, phrase("reasons.identity", identity=listing(used))))
    if (last := simplest(shorter)) != shorter:
        has_fraction = any(isinstance(node, Quotient) for node in shorter.walk())
        reason = "identities" if _circular(last) != _circular(shorter) else "cancel" if has_fraction else "factor"
        links.append(Link("=", last, phrase(f"reasons.{reason}")))
    return links


def _circular(tree: Expr) -> set[str]:
    return {node.function for node in tree.walk() if isinstance(node, Call)} & (TRIGONOMETRIC | HYPERBOLIC)


def _sums_below(tree: Expr) -> set[Expr]:
    bottoms = (node.bottom for node in tree.walk() if isinstance(node, Quotient))
    return {node for bottom in bottoms for node in bottom.walk() if isinstance(node, Sum)}
