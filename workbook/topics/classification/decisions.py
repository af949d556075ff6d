"""Classes, and the comparisons by which one result is picked from several."""

from collections.abc import Sequence
from fractions import Fraction
from itertools import pairwise
from typing import Any

from workbook import limits
from workbook.errors import InputError
from workbook.exercise.answer_types import LabelAnswer
from workbook.exercise.keys import is_drawn
from workbook.exercise.labels import distinct
from workbook.exercise.lines import Found
from workbook.exercise.samples import sample_count
from workbook.exercise.steps import Chain, Link, Phrase, Relation
from workbook.exercise.working import Working
from workbook.frozen import replace
from workbook.maths.expr import Expr, Name, as_expr
from workbook.maths.values import Scalar, as_fraction, is_exact

Comparison = tuple[Expr, Relation, Expr]
_DIGITS = 25


def as_class(label: str) -> Phrase:
    """Words a class as its answer is worded, so that "yes" is in the sheet's language."""
    return Phrase(f"words.{label}")


def require_classes(asked: Any) -> None:
    """Its key `x` has the samples, and `y` their classes."""
    x, y = asked.x, asked.y
    if not is_drawn(x) and len(x) < 2:
        raise InputError("`x` has one row. Give a row for each of two samples or more.")
    if is_drawn(y):
        return
    sample_count(asked, "x", "y")
    if (count := len(distinct(y, "y"))) < 2:
        raise InputError(f"every sample in `y` is `{y[0]}`, so there is nothing to decide. Give two classes or more.")
    if count > limits.CATEGORIES:
        raise InputError(f"`y` has {count} classes, and the most is {limits.CATEGORIES}. Group them.")


def comparable(value: Scalar) -> Fraction:
    """Reals that are equal, but were reached by different sums, differ in their last digits."""
    return as_fraction(value) if is_exact(value) else round(as_fraction(value), _DIGITS)


def ranked(
    names: Sequence[Expr], values: Sequence[Scalar], relation: Relation
) -> tuple[list[int], tuple[Comparison, ...]]:
    """Returns the places in order by `<` or `>`, with the comparisons that prove it. The earlier place wins a tie."""
    sizes = list(map(comparable, values))
    order = sorted(range(len(sizes)), key=sizes.__getitem__, reverse=relation == ">")
    return order, tuple((names[a], "=" if sizes[a] == sizes[b] else relation, names[b]) for a, b in pairwise(order))


def is_tied(comparisons: Sequence[Comparison], place: int = 1) -> bool:
    """Whether the result at this place of a ranking equals the next."""
    return any(relation == "=" for _, relation, _ in comparisons[place - 1 : place])


def predicted(classes: Sequence[str], place: int, because: tuple[Comparison, ...], *, tied: bool) -> Found:
    """Returns the line that names a class. A tie of a student's own making earns nothing."""
    prompt, form = Phrase("categories.predicted"), LabelAnswer(tuple(classes))
    return Found(Name("label"), classes[place], because=because, answer="label", prompt=prompt, type=form, trivial=tied)


def in_one_line(working: Working, comparisons: Sequence[Comparison]) -> Chain:
    """Returns `d₂ < d₅ = d₆` for the comparisons of `ranked`."""
    return working.claim(comparisons[0][0], *(Link(relation, right) for _, relation, right in comparisons))


def compared(chain: Chain, relation: Relation, side: Expr | int) -> Chain:
    """Ends a line of exact values with a comparison, in place of its rounded result."""
    links = tuple(link for link in chain.links if link.relation != "≈")
    return replace(chain, links=(*links, Link(relation, as_expr(side))))
