"""Compares two sides of a chain of antiderivatives by their slopes, so that constants play no part."""

from collections.abc import Iterator
from fractions import Fraction

from workbook.maths.expr import Derivative, Expr, Group, Integral, Name, Neg, Product, Sum, ungrouped, variables_of
from workbook.maths.judge.comparison import Judge, Verdict
from workbook.maths.scope import Meaning, Near, Scope
from workbook.proofread.claims import Claim

# Books drop the bars of |cos θ| and ln|x|, so an antiderivative need only be right on one of these stretches.
_STRETCHES = [Near(Fraction(centre), Fraction(1, 5)) for centre in ("0.3", "1.3", "3.5", "12", "-0.4")]
_MOST_SUBSTITUTIONS = 3


def slope(tree: Expr, variable: Name) -> Expr:
    """Returns the derivative, with each integral that is only added or scaled replaced by its integrand."""
    match tree:
        case Integral(body, own, ()):
            return body if own == variable else Product((body, Derivative(own, variable)))
        case Sum() | Neg() | Group():
            return tree.map(lambda child: slope(child, variable))
        case Product((*scale, last)) if variables_in(last) and not any(part.depends_on(variable) for part in scale):
            return Product((*scale, slope(last, variable)))
    return Derivative(tree, variable)


def variables_in(tree: Expr) -> list[Name]:
    """Returns the variable of each antiderivative."""
    return [node.variable for node in tree.walk() if isinstance(node, Integral) and not node.ends]


def verdict(left: Expr, right: Expr, variable: Name, scope: Scope) -> Verdict:
    slopes, found = (slope(left, variable), slope(right, variable)), Verdict.UNKNOWN
    for stretch in _STRETCHES:
        judged = Judge(scope.extended({variable: stretch}), positive=True).compare(*slopes)
        if judged.verdict is Verdict.HOLDS:
            return judged.verdict
        found = judged.verdict if judged.verdict is Verdict.WRONG and not judged.reason else found
    return found


def substitutions(claim: Claim, variables: list[Name]) -> Iterator[tuple[Name, dict[Name, Meaning]]]:
    """Yields each recent change of variable, such as u = x² or √x = t, with the variable that it is in terms of."""
    letters = {*variables, *claim.left.names(), *claim.right.names()}
    found: list[tuple[Name, Expr]] = []
    for earlier in reversed(claim.context.earlier):
        for name, formula in (earlier.trees[:2], earlier.trees[1::-1]) if len(earlier.trees) > 1 else ():
            if isinstance(name, Name) and name in letters and formula and not formula.depends_on(name):
                found += [(name, ungrouped(formula))] * (not letters.isdisjoint(variables_of(formula)))
    for name, formula in found[:_MOST_SUBSTITUTIONS]:
        for variable in variables_of(formula):
            if variable in variables or name in variables:
                yield variable, {name: formula}
                if variable in variables:
                    break
