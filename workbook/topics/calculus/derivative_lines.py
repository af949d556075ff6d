"""The lines that the calculations share: a function's derivatives, and their values at a point.

Each line's `working` is what a student writes on the way to it. Every line of that can be checked by itself.
"""

from collections.abc import Sequence
from decimal import Decimal
from fractions import Fraction
from functools import lru_cache
from typing import Any

from workbook.exercise.lines import Found, LinesTo
from workbook.exercise.steps import Answer, Phrase, phrase
from workbook.frozen import Frozen
from workbook.maths.expr import Expr, Name, Sum, as_expr, variables_of
from workbook.maths.failures import Undecidable
from workbook.maths.notation.outline import outline
from workbook.maths.rounding import write_exact
from workbook.maths.scope import Scope
from workbook.maths.spot_check import agree
from workbook.maths.symbolic.simplify import partial, tidy
from workbook.topics.calculus.derivative_mistakes import has_a_place, mistaken_derivatives, varied
from workbook.topics.calculus.derivative_rules import rewrite
from workbook.topics.calculus.derivative_table import Notation
from workbook.topics.calculus.differentiation import differentiate
from workbook.topics.calculus.points import Coordinate, Place, unsimplified_values, value_at
from workbook.topics.calculus.question import Posed

WORKED, DERIVATIVE, VALUE, _STEP = map(Name, ("worked", "derivative", "value", "step"))


class Formulas(Frozen):
    """The formulas that a calculation goes on with, which may be a student's or a book's, and the right ones."""

    posed: Posed
    sent: tuple[Expr, ...]
    right: tuple[Expr, ...]

    def at(self, place: Place, decimals: int, abouts: Sequence[Phrase], name: Name = VALUE, **options: Any) -> Found:
        """Returns the line of their values. `abouts` say what a student's line for each of them is about."""

        def working() -> LinesTo[Coordinate | list[Coordinate]]:
            found = []
            for formula, about in zip(self.sent, abouts, strict=True):
                [value], (numbers, *results) = value_at((formula,), place, decimals)
                results = [link for link in results if link.side != numbers.side]
                yield Found(_STEP, value, lead=numbers.side, sides=(numbers.side, *results), about=about)
                found.append(value)
            return self.posed.shaped(found)

        is_right = self.sent == self.right
        values, sides = (
            value_at(self.sent, place, decimals) if is_right else (unsimplified_values(self.sent, place), ())
        )
        value, trivial = self.posed.shaped(values), not is_right and _are_trivial(self)
        return Found(
            name, value, sides=sides, working=working, trivial=trivial, type=self.posed.type_of(value), **options
        )


@lru_cache(maxsize=256)
def _are_trivial(formulas: Formulas) -> bool:
    """Whether they are in other letters, or are only the function again or constants, unlike the right ones."""
    posed = formulas.posed

    def is_copied(formula: Expr) -> bool:
        return bool(agree(posed.f, formula))

    def is_constant(formula: Expr) -> bool:
        """Also knows a constant in disguise, such as x − x + 3."""
        moved = formula.substitute({x: x + as_expr(1) / (7 + place) for place, x in enumerate(posed.variables)})
        return moved == formula or bool(agree(formula, moved))

    return any(set(variables_of(formula)) - posed.letters for formula in formulas.sent) or any(
        all(map(test, formulas.sent)) and not all(map(test, formulas.right)) for test in (is_copied, is_constant)
    )


def derivatives(posed: Posed, *, names_mistakes: bool = True, **options: Any) -> LinesTo[Formulas]:
    """Yields the key's working as WORKED, and the derivative or the gradient as DERIVATIVE."""
    f, variables, order, domain = posed.f, posed.variables, posed.order, posed.domain()
    worked = yield Found(WORKED, differentiate(f, variables, order))
    right = tuple(one.result for one in worked[order - 1 :: order])

    def wrong(mistake: str) -> Coordinate | list[Coordinate] | None:
        formulas = mistaken_derivatives(f, variables, order, mistake) if names_mistakes else None
        return posed.shaped(list(map(tidy, formulas))) if formulas else None

    def working() -> LinesTo[Coordinate | list[Coordinate]]:
        found = []
        for x in variables:
            formula = f
            for _ in range(order):
                formula = yield from _by_hand(formula, x, Scope(domain, x), posed)
            found.append(formula)
        return posed.shaped(found)

    value = posed.shaped(right)
    answer = yield Found(DERIVATIVE, value, wrong=wrong, working=working, type=posed.type_of(value), **options)
    if len(sent := formulas_in(answer)) != len(right):
        raise Undecidable("it has another number of entries")
    return Formulas(posed, tuple(sent), right)


def _by_hand(f: Expr, x: Name, scope: Scope, posed: Posed) -> LinesTo[Expr]:
    """Yields a line for each piece and each rule that has a place for a mistake, and returns the derivative."""
    lead = Notation(x, any(name != x for name in variables_of(f)), frozenset()).of(f)
    about = phrase("calculus.about-derivative", x=x)
    if not has_a_place(f, x):
        result: Expr = yield Found(_STEP, partial(f, x), lead=lead, about=about, scope=scope)
        return result
    right, pieces = rewrite(f, x), {}
    for piece in right.pieces:
        pieces[piece] = yield from _by_hand(piece, x, scope, posed)
    result = right.filled(pieces.__getitem__)

    def wrong(mistake: str) -> Expr | None:
        side = other.filled(pieces.__getitem__) if (other := varied(right, x, mistake)) else None
        return side if side and agree(lead, side, scope.meanings) is False else None

    # A piece may be wrong by now, and the whole derivative would then be a second false line.
    is_assembled = any(has_a_place(piece, x) for piece in pieces)
    if not is_assembled:
        result = yield Found(
            _STEP, result, lead=lead, about=about, wrong=wrong, scope=scope, type=posed.type_of(result)
        )
    if is_assembled or not _only_reorders(result, tidy(result)):
        yield simplified(
            result, phrase("calculus.about-together" if is_assembled else "calculus.about-simplify"), scope
        )
    return tidy(result)


def simplified(formula: Expr, about: Phrase, scope: Scope) -> Found:
    """Returns the line from a formula to its tidy form. Where that only moves terms, the formula stands alone."""
    result = tidy(formula)
    side = formula if _only_reorders(formula, result) else result
    return Found(_STEP, result, lead=formula, sides=(side,), about=about, scope=scope)


def _only_reorders(first: Expr, second: Expr) -> bool:
    def terms(tree: Expr) -> list[str]:
        return [text for term in tree.terms for text in terms(term)] if isinstance(tree, Sum) else [outline(tree)]

    return sorted(terms(first)) == sorted(terms(second))


def formulas_in(answer: Answer) -> list[Expr]:
    """Returns the entries of an answer, row by row. A word has none."""
    if isinstance(answer, Expr):
        return [answer]
    if isinstance(answer, int | Fraction | Decimal):
        return [write_exact(Fraction(answer))]
    return [] if isinstance(answer, str) else [formula for item in answer for formula in formulas_in(item)]
