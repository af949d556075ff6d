"""Integrals, limits, series and partial derivatives."""

from workbook.maths.expr import Apply, Derivative, Evaluated, Expr, Integral, Limit, Name, Series
from workbook.proofread.claims import Claim, Holds, Outcome, Undecided
from workbook.proofread.names.ledger import Ledger
from workbook.proofread.statements import Statement
from workbook.proofread.subjects.calculus.meanings import with_derivatives, with_variables


def with_meanings(trees: list[Expr | None], statement: Statement, ledger: Ledger) -> list[Expr | None]:
    marks = {token.text for side in statement.sides for token in side.tokens}
    if ledger.entries and not marks.isdisjoint("_^"):
        nodes = (node for tree in trees if tree for node in tree.walk())
        names = (getattr(node, "function", node) for node in nodes)
        if any(type(n) is Name and (n.sub or n.upper) and Name(n.text) in ledger.entries for n in names):
            trees = [tree and with_derivatives(tree, ledger) for tree in trees]
    if marks.isdisjoint("⎸]"):
        return trees
    integrated = [node.variable for tree in trees if tree for node in tree.walk() if isinstance(node, Integral)]
    return [tree and with_variables(tree, integrated[::-1]) for tree in trees]


def link(claim: Claim) -> Outcome | None:
    context, place, left = claim.context, claim.first, claim.left
    if (name := _partial_of(left)) and isinstance(left, Derivative) and not left.names():
        stated = [earlier for earlier in context.earlier if earlier.held and _partial_of(earlier.trees[0]) == name]
        if not all(all(earlier.held) for earlier in stated[-2:]):
            return Undecided("a name in it may mean something else by now")
    chain = [tree for tree in context.trees[max(0, place - 8) : place + 2] if tree]
    if not any(tree.has(Integral, Evaluated, Limit, Series) for tree in chain) or claim.is_definition:
        return None
    from workbook.proofread.subjects.calculus import antiderivatives, links

    own = [node for node in claim.nodes if links.is_calculus(node)]
    if variables := [name for tree in chain for name in antiderivatives.variables_in(tree)]:
        outcome = links.decide_indefinite(claim, list(dict.fromkeys(variables)))
    elif own:
        outcome = links.decide_definite(claim)
    else:
        return None
    sided = [node for node in own if isinstance(node, Limit) and node.side]
    if any("[" in context.text[slice(*node.span)] or node.has(Apply) for node in sided):
        # In a one-sided limit, [x] may be the whole part of x, and f may have a formula for each side.
        return outcome
    # The general rules take a limit to many more digits, and know when it is safe to fault one.
    return outcome if isinstance(outcome, Holds) or any(type(node) is not Limit for node in own) else None


def _partial_of(tree: Expr | None) -> Name | None:
    """Returns the f of f_x(a, b). If a recent partial of it did not hold, the text may have gone on to another f."""
    if not (isinstance(tree, Derivative) and tree.partial):
        return None
    return tree.body.function if isinstance(tree.body, Apply) else _partial_of(tree.body)
