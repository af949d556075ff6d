"""The lines of a derivative as a student writes them: each piece, each rule, and the value at a point."""

from collections.abc import Mapping

from workbook.exercise.steps import Phrase, phrase
from workbook.maths.expr import Expr, Name, Sum, variables_of
from workbook.maths.notation.outline import outline
from workbook.maths.symbolic.simplify import partial, tidy
from workbook.topics.calculus.derivative_mistakes import MISTAKES, derivative, varied
from workbook.topics.calculus.derivative_rules import is_standard, rewrite
from workbook.topics.calculus.derivative_table import Notation
from workbook.topics.calculus.points import Coordinate, value_at
from workbook.topics.slips.trail import Trail


def differentiate(trail: Trail, f: Expr, x: Name) -> Expr:
    """Returns the derivative that the lines come to. Every line can be checked with no other at hand."""
    trail.working.differentiate_by(x)
    lead = Notation(x, any(name != x for name in variables_of(f)), frozenset()).of(f)
    if is_standard(f, x) or not _invites_a_mistake(f, x):
        return trail.equate(phrase("trail.derivative", x=x), lead, partial(f, x))
    right = rewrite(f, x)
    pieces = {piece: differentiate(trail, piece, x) for piece in right.pieces}
    result = right.filled(pieces.__getitem__)
    about = phrase("trail.together")
    # A piece may be wrong by now, and the whole derivative would then be a second false line.
    is_assembled = any(_invites_a_mistake(piece, x) for piece in pieces)
    if not is_assembled:

        def wrong(mistake: str) -> Expr | None:
            other = varied(right, x, mistake)
            return other.filled(pieces.__getitem__) if other else None

        result = trail.equate(phrase("trail.derivative", x=x), lead, result, wrong)
        about = phrase("trail.simplify")
    simplified = tidy(result)
    if not only_reorders(result, simplified):
        trail.state(about, trail.working.claim(result, simplified))
    elif is_assembled:
        trail.state(about, trail.working.claim(result))
    return simplified


def only_reorders(first: Expr, second: Expr) -> bool:
    """Whether the two have the same terms, so that a line from one to the other would say nothing."""

    def terms(tree: Expr) -> list[str]:
        return [text for term in tree.terms for text in terms(term)] if isinstance(tree, Sum) else [outline(tree)]

    return sorted(terms(first)) == sorted(terms(second))


def substitute(trail: Trail, about: Phrase, formula: Expr, place: Mapping[Name, Coordinate]) -> Coordinate:
    value = value_at(trail.working, formula, [formula], place)
    numbers, *results = value.line.links
    results = [link for link in results if link.side != numbers.side]
    trail.state(about, trail.working.claim(numbers.side, *results))
    return value.answers[0]


def _invites_a_mistake(f: Expr, x: Name) -> bool:
    return any(derivative(f, x, 1, mistake) is not None for mistake in MISTAKES)
