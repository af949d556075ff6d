"""Decides an equality with ± in it, by taking each sign in turn."""

from workbook.maths.expr import Apply, Expr, Group, Neg, Sum, Tuple, terms_of, total, variables_of
from workbook.proofread.claims import Claim, Fails, Holds, Outcome, Undecided
from workbook.proofread.excuses.search import find_excuse
from workbook.proofread.notation.plus_minus import PLUS_MINUS
from workbook.proofread.numerals import numeral
from workbook.proofread.rules import decide

_FULL_FIGURES = 3


def plus_minus(whole: Claim) -> Outcome | None:
    context, place, (left, right) = whole.context, whole.first, whole.sides
    if not (has_choice(left) or has_choice(right)) or whole.is_definition:
        return None

    def claim(first: Expr, second: Expr) -> Claim:
        return whole._replace(left=first, right=second)

    # In 72 ± 3.9 the centre and the margin are each rounded by themselves.
    if (first := _centre_and_margin(left)) and (second := _centre_and_margin(right)):
        parts = [claim(*pair) for pair in zip(first, second, strict=True)]
        outcomes = [decide(part) for part in parts]
        wrong = [(part, found) for part, found in zip(parts, outcomes, strict=True) if not isinstance(found, Holds)]
        if not wrong:
            return Holds(rounded=any(isinstance(found, Holds) and found.rounded for found in outcomes))
        has_units = any(side.units for side in context.statement.sides[place : place + 2])
        (part, outcome), *more = wrong
        # A short margin is often rounded up, to be safe.
        is_a_bound = part is parts[1] and (margin := numeral(part.right)) and margin.figures < _FULL_FIGURES
        if isinstance(outcome, Fails) and not (
            more or has_units or is_a_bound or variables_of(left) or variables_of(right)
        ):
            return find_excuse(part, decide) or outcome
    lefts, rights = choices(left), choices(right)
    for order in (rights, rights[::-1]):
        if all(isinstance(decide(claim(*pair)), Holds) for pair in zip(lefts, order, strict=True)):
            return Holds()
    # The other value of `2 ± 3 = 5 or −1` is a statement of its own.
    if rights[0] is rights[1] and any(isinstance(decide(claim(one, right)), Holds) for one in lefts):
        return Holds()
    return Undecided("its ± may give an error or a choice of sign")


def has_choice(tree: Expr) -> bool:
    return PLUS_MINUS in [node.function for node in tree.walk() if type(node) is Apply]


def choices(tree: Expr) -> tuple[Expr, Expr]:
    """Returns a side with the upper signs and with the lower, or the two ends of an interval."""
    if has_choice(tree):
        return _signed(tree, upper=True), _signed(tree, upper=False)
    return (tree.items[0], tree.items[1]) if isinstance(tree, Tuple) and len(tree.items) == 2 else (tree, tree)


def _signed(tree: Expr, *, upper: bool) -> Expr:
    tree = tree.map(lambda child: _signed(child, upper=upper))
    if isinstance(tree, Apply) and tree.function == PLUS_MINUS:
        return tree.arguments[0] if upper else Neg(tree.arguments[0], place=tree.place)
    return tree


def _centre_and_margin(tree: Expr) -> tuple[Expr, Expr] | None:
    *centre, last = terms_of(tree.inner if isinstance(tree, Group) else tree)
    if not (centre and isinstance(last, Apply) and last.function == PLUS_MINUS):
        return None
    is_single = not has_choice(Sum((*centre, *last.arguments)))
    return (total(centre), last.arguments[0]) if is_single else None
