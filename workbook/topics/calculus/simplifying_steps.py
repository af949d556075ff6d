"""The last lines of a derivative: from its gathered form to its simplest, each with a reason."""

from collections import Counter
from collections.abc import Iterator

from workbook.exercise.steps import Link, Phrase, listing, phrase
from workbook.exercise.working import Working
from workbook.maths.expr import Call, Expr, Name, Neg, Power, Product, Quotient, Sum, as_expr, call, size_of
from workbook.maths.notation.vocabulary import HYPERBOLIC, RATIOS, TRIGONOMETRIC
from workbook.maths.symbolic.simplify import gathered, with_radicands_factored

_LONGEST_ANGLE = 6


def gathering_reason(before: Expr, after: Expr) -> Phrase | None:
    """Mere arithmetic needs no reason. A sum that has gone from under a bar does, and so do fractions in a top."""
    is_cleared = isinstance(before, Quotient) and isinstance(before.top, Sum) and _bars(after) < _bars(before)
    if is_cleared or len(_sums_below(after)) < len(_sums_below(before)):
        return phrase("reasons.cancel")
    return phrase("reasons.factor") if _has_a_bracket_taken_out(before, after) else None


def _has_a_bracket_taken_out(before: Expr, after: Expr) -> bool:
    match before, after.inner if isinstance(after, Neg) else after:
        case Quotient(Sum()), Quotient(Product(factors)):
            return sum(isinstance(one.base if isinstance(one, Power) else one, Sum) for one in factors) > 1
    return False


def simplifying(working: Working, tree: Expr, shorter: Expr, last: Expr, x: Name) -> list[Link]:
    """Returns the links from a gathered formula, through what identities make of it, to its simplest form."""
    links = []
    if shorter != tree:
        used = (working.claim(side, as_expr(1)) for side in dict.fromkeys(_identities(tree, shorter, x)))
        links.append(Link("=", shorter, phrase("reasons.identity", identity=listing(used))))
    if opening := _opening(working, shorter, last, x):
        links.append(opening)
        # Where squares are left, the next line may need an identity, and keeps that as its reason.
        if opening.side == last or not any(_is_a_square(node) for node in opening.side.walk()):
            shorter = opening.side
    if last != shorter:
        if not opening and (squares := with_radicands_factored(shorter, last)) not in (shorter, last):
            links.append(Link("=", squares, phrase("reasons.radicand")))
        links.append(Link("=", last, phrase(f"reasons.{_last_reason(shorter, last)}")))
    return links


def _opening(working: Working, before: Expr, after: Expr, x: Name) -> Link | None:
    """Returns the line that writes tan and its like in sines and cosines, if one of them is gone from `after`."""
    calls = dict.fromkeys(node for node in before.walk() if isinstance(node, Call))
    ratios = [node for node in calls if node.function in RATIOS]
    if not (lost := [ratio for ratio in ratios if ratio not in after.walk()]):
        return None
    opened = lost if gathered(_opened(before, lost)) == after else ratios
    briefs = dict.fromkeys(_brief(ratio, x) for ratio in opened)
    meanings = listing(working.claim(brief, _opened(brief, [brief])) for brief in briefs)
    return Link("=", gathered(_opened(before, opened)), phrase("reasons.identity", identity=meanings))


def _is_a_square(node: Expr) -> bool:
    return isinstance(node, Power) and isinstance(node.base, Call)


def _opened(tree: Expr, ratios: list[Call]) -> Expr:
    """Writes each of `ratios` as its fraction: sin x/cos x for tan x."""
    inside = tree.map(lambda child: _opened(child, ratios))
    if not (isinstance(tree, Call) and tree in ratios):
        return inside
    top, bottom = (call(name, *inside.children) if name else as_expr(1) for name in RATIOS[tree.function])
    return Quotient(top, bottom)


def _brief(function: Call, x: Name) -> Call:
    """Returns the function at its own angle if that is short, and else at `x`."""
    return function if size_of(function) <= _LONGEST_ANGLE else Call(function.function, (x,))


def _identities(before: Expr, after: Expr, x: Name) -> Iterator[Expr]:
    """Yields the side that equals 1 for each function that was traded."""
    earlier, later = (Counter(node for node in tree.walk() if isinstance(node, Call)) for tree in (before, after))
    for changed in (node for node in earlier if earlier[node] != later[node]):
        angle = _brief(changed, x).arguments[0]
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
