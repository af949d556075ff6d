"""Points that are few and short enough to be worked with by hand, for the kinds that separate or cluster them."""

from collections.abc import Iterable, Sequence
from fractions import Fraction
from math import lcm

from workbook import limits
from workbook.errors import InputError
from workbook.exercise import readers
from workbook.exercise.steps import Chain, Inline, Link, Relation
from workbook.exercise.working import Working
from workbook.frozen import replace
from workbook.maths.expr import Expr, Name, as_expr
from workbook.maths.rounding import write_exact
from workbook.maths.values import Exact

Rows = tuple[tuple[Fraction, ...], ...]
X, J = Name("x"), Name("j")
_TABLE = readers.rows(limits.POINTS_BY_HAND, limits.COORDINATES_BY_HAND)


@readers.reads(_TABLE)
def points(raw: object) -> Rows:
    rows = _TABLE(raw)
    values = [value for row in rows for value in row]
    largest = max(Fraction(1), *values, -min(values))
    if largest * lcm(*(value.denominator for value in values)) >= 10**limits.POINT_DIGITS:
        raise InputError(f"the points need more than {limits.POINT_DIGITS} digits. Round or rescale them.")
    return rows


def as_rows(rows: Iterable[Iterable[int | Fraction]]) -> Rows:
    return tuple(tuple(map(Fraction, row)) for row in rows)


def coordinates(rows: Sequence[Sequence[object]]) -> list[Name]:
    return [X.at(k) for k in range(1, len(rows[0]) + 1)]


def ask_table(working: Working, header: Iterable[Inline], rows: Iterable[Iterable[Exact]]) -> None:
    """Sets the rows out with their numbers."""
    working.question.table(header, ([as_expr(j), *map(write_exact, row)] for j, row in enumerate(rows, 1)))


def compared(chain: Chain, relation: Relation, side: Expr | int) -> Chain:
    """Ends a line of exact values with a comparison, in place of its rounded result."""
    links = tuple(link for link in chain.links if link.relation != "≈")
    return replace(chain, links=(*links, Link(relation, as_expr(side))))
